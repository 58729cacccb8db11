// rocThrust includes libcu++ if it can find it, which would give that to code that never asked.
#pragma once

#include <thrust/detail/config/preprocessor.h>

#pragma push_macro("THRUST_HAS_INCLUDE")
#undef THRUST_HAS_INCLUDE
#define THRUST_HAS_INCLUDE(header) 0
#include <hipbuild/rocm-include/thrust/detail/config/libcxx.h>
#pragma pop_macro("THRUST_HAS_INCLUDE")
