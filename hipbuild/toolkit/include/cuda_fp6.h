// CUDA's 6-bit floating-point types, for the device and for any host compiler.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include <cuda_fp8.h>

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
extern "C++" {

#define __CUDA_FP6_TYPES_EXIST__

#define HIPBUILD_TO_FP6(name, Scalar, Pair, value)                                    \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp6_storage_t __nv_cvt_##name##_to_fp6(      \
      Scalar x, __nv_fp6_interpretation_t format, cudaRoundMode mode) {               \
    return format == __NV_E2M3 ? hipbuild::E2M3::encode(value, mode)                  \
                               : hipbuild::E3M2::encode(value, mode);                 \
  }                                                                                   \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp6x2_storage_t __nv_cvt_##name##2_to_fp6x2( \
      Pair v, __nv_fp6_interpretation_t format, cudaRoundMode mode) {                 \
    return __nv_cvt_##name##_to_fp6(Scalar{v.x}, format, mode) |                      \
           __nv_cvt_##name##_to_fp6(Scalar{v.y}, format, mode) << 8;                  \
  }

HIPBUILD_TO_FP6(float, float, float2, x)
HIPBUILD_TO_FP6(double, double, double2, x)
HIPBUILD_TO_FP6(halfraw, __half_raw, __half2_raw, __half2float(x))
HIPBUILD_TO_FP6(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(x))

#undef HIPBUILD_TO_FP6

HIPBUILD_FALLBACK HIPBUILD_INLINE __half_raw
__nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x, __nv_fp6_interpretation_t format) {
  return format == __NV_E2M3 ? hipbuild::E2M3::to_half(x) : hipbuild::E3M2::to_half(x);
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __half2_raw
__nv_cvt_fp6x2_to_halfraw2(__nv_fp6x2_storage_t x, __nv_fp6_interpretation_t format) {
  return {__nv_cvt_fp6_to_halfraw(x, format).x, __nv_cvt_fp6_to_halfraw(x >> 8, format).x};
}

#ifdef __CUDA_NO_FP6_CONVERSIONS__
#define HIPBUILD_NO_CONSTRUCTORS
#endif
#if defined(__CUDA_NO_FP6_CONVERSIONS__) || defined(__CUDA_NO_FP6_CONVERSION_OPERATORS__)
#define HIPBUILD_NO_OPERATORS
#endif

#define HIPBUILD_FORMAT hipbuild::E2M3
#define HIPBUILD_T __nv_fp6_e2m3
#define HIPBUILD_T2 __nv_fp6x2_e2m3
#define HIPBUILD_T4 __nv_fp6x4_e2m3
#include <hipbuild/float16/small_types.inc>

#define HIPBUILD_FORMAT hipbuild::E3M2
#define HIPBUILD_T __nv_fp6_e3m2
#define HIPBUILD_T2 __nv_fp6x2_e3m2
#define HIPBUILD_T4 __nv_fp6x4_e3m2
#include <hipbuild/float16/small_types.inc>

#undef HIPBUILD_NO_CONSTRUCTORS
#undef HIPBUILD_NO_OPERATORS

}  // extern "C++"
#endif
#endif
