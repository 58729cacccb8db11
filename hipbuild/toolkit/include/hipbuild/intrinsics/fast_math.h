// The fast maths intrinsics, where HIP's have other limits than CUDA's.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

// HIP's are bare instructions, which flush subnormal numbers. These are too under -ftz=true.
HIPBUILD_OVERRIDE float __expf(float x) { return exp2f(x * float(M_LOG2E)); }
HIPBUILD_OVERRIDE float __exp10f(float x) { return exp2f(x * float(M_LN10 / M_LN2)); }
HIPBUILD_OVERRIDE float __log2f(float x) { return log2f(x); }

// A negative base gives NaN, whatever the exponent.
HIPBUILD_OVERRIDE float __powf(float x, float y) { return exp2f(y * log2f(x)); }

// CUDA multiplies by a reciprocal, which is zero if it would be subnormal.
HIPBUILD_OVERRIDE float __fdividef(float x, float y) {
  const float scale = fabsf(y) < __FLT_MIN__ ? 16777216 : 1;
  return x * scale * __builtin_amdgcn_rcpf(y * scale);
}
