// The device functions that nvcc declares in every .cu file, where HIP lacks them or computes
// something else.
#pragma once

#include <hip/hip_runtime.h>
#include <hipbuild/intrinsics/atomics.h>
#include <hipbuild/intrinsics/control.h>
#include <hipbuild/intrinsics/conversions.h>
#include <hipbuild/intrinsics/dpx.h>
#include <hipbuild/intrinsics/fast_math.h>
#include <hipbuild/intrinsics/integer.h>
#include <hipbuild/intrinsics/memory.h>
#include <hipbuild/intrinsics/ordered_atomics.h>
#include <hipbuild/intrinsics/rounding.h>
#include <hipbuild/intrinsics/shorthands.h>
#include <hipbuild/intrinsics/simd.h>
