// ROCm's version of this has the guard and the macros of libcu++'s, but not all of them.
#pragma once

#ifdef HIPBUILD_WITH_LIBCU
#include <nv/target>
#else
#include <hipbuild/rocm-include/thrust/system/hip/detail/nv/target.h>
#endif
