// CUDA's 4-bit floating-point types, for the device and for any host compiler.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include <cuda_fp6.h>

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
extern "C++" {

#define __CUDA_FP4_TYPES_EXIST__

#define HIPBUILD_TO_FP4(name, Scalar, Pair, value)                                    \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp4_storage_t __nv_cvt_##name##_to_fp4(      \
      Scalar x, __nv_fp4_interpretation_t, cudaRoundMode mode) {                      \
    return hipbuild::E2M1::encode(value, mode);                                       \
  }                                                                                   \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp4x2_storage_t __nv_cvt_##name##2_to_fp4x2( \
      Pair v, __nv_fp4_interpretation_t format, cudaRoundMode mode) {                 \
    return __nv_cvt_##name##_to_fp4(Scalar{v.x}, format, mode) |                      \
           __nv_cvt_##name##_to_fp4(Scalar{v.y}, format, mode) << 4;                  \
  }

HIPBUILD_TO_FP4(float, float, float2, x)
HIPBUILD_TO_FP4(double, double, double2, x)
HIPBUILD_TO_FP4(halfraw, __half_raw, __half2_raw, __half2float(x))
HIPBUILD_TO_FP4(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(x))

#undef HIPBUILD_TO_FP4

HIPBUILD_FALLBACK HIPBUILD_INLINE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x,
                                                                     __nv_fp4_interpretation_t) {
  return hipbuild::E2M1::to_half(x);
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __half2_raw
__nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t x, __nv_fp4_interpretation_t format) {
  return {__nv_cvt_fp4_to_halfraw(x, format).x, __nv_cvt_fp4_to_halfraw(x >> 4, format).x};
}

#ifdef __CUDA_NO_FP4_CONVERSIONS__
#define HIPBUILD_NO_CONSTRUCTORS
#endif
#if defined(__CUDA_NO_FP4_CONVERSIONS__) || defined(__CUDA_NO_FP4_CONVERSION_OPERATORS__)
#define HIPBUILD_NO_OPERATORS
#endif

#define HIPBUILD_FORMAT hipbuild::E2M1
#define HIPBUILD_T __nv_fp4_e2m1
#define HIPBUILD_T2 __nv_fp4x2_e2m1
#define HIPBUILD_T4 __nv_fp4x4_e2m1
#include <hipbuild/float16/small_types.inc>

#undef HIPBUILD_NO_CONSTRUCTORS
#undef HIPBUILD_NO_OPERATORS

}  // extern "C++"
#endif
#endif
