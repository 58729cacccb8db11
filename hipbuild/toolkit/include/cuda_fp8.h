// CUDA's 8-bit floating-point types, for the device and for any host compiler.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <hipbuild/api/round_mode.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {

#include <hipbuild/float16/small_formats.h>

#define __CUDA_FP8_TYPES_EXIST__

#define HIPBUILD_TO_FP8(name, Scalar, Pair, value)                                         \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(           \
      Scalar x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {          \
    return hipbuild::encode_fp8(value, saturation == __NV_SATFINITE, format == __NV_E5M2); \
  }                                                                                        \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(      \
      Pair v, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {            \
    return __nv_cvt_##name##_to_fp8(Scalar{v.x}, saturation, format) |                     \
           __nv_cvt_##name##_to_fp8(Scalar{v.y}, saturation, format) << 8;                 \
  }

HIPBUILD_TO_FP8(float, float, float2, x)
HIPBUILD_TO_FP8(double, double, double2, x)
HIPBUILD_TO_FP8(halfraw, __half_raw, __half2_raw, __half2float(x))
HIPBUILD_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(x))

#undef HIPBUILD_TO_FP8

HIPBUILD_FALLBACK HIPBUILD_INLINE __half_raw
__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
  return {hipbuild::decode_fp8(x, format == __NV_E5M2)};
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __half2_raw
__nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(x, format).x, __nv_cvt_fp8_to_halfraw(x >> 8, format).x};
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_bfloat16_raw
__nv_cvt_fp8_to_bf16raw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
  return __float2bfloat16_rz(__half2float(__nv_cvt_fp8_to_halfraw(x, format)));
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_bfloat162_raw
__nv_cvt_fp8x2_to_bf162raw(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_bf16raw(x, format).x, __nv_cvt_fp8_to_bf16raw(x >> 8, format).x};
}

#define HIPBUILD_TO_E8M0(name, pair_name, Scalar, Pair, value)                             \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(          \
      Scalar x, __nv_saturation_t saturation, cudaRoundMode mode) {                        \
    return hipbuild::E8M0::encode(value, saturation == __NV_SATFINITE, mode);              \
  }                                                                                        \
  HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_e8m0x2( \
      Pair v, __nv_saturation_t saturation, cudaRoundMode mode) {                          \
    return __nv_cvt_##name##_to_e8m0(Scalar{v.x}, saturation, mode) |                      \
           __nv_cvt_##name##_to_e8m0(Scalar{v.y}, saturation, mode) << 8;                  \
  }

HIPBUILD_TO_E8M0(float, float2, float, float2, x)
HIPBUILD_TO_E8M0(double, double2, double, double2, x)
HIPBUILD_TO_E8M0(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw,
                 __bfloat162float(x))

#undef HIPBUILD_TO_E8M0

HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {hipbuild::E8M0::to_bfloat16(x)};
}

HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_bfloat162_raw
__nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {hipbuild::E8M0::to_bfloat16(x), hipbuild::E8M0::to_bfloat16(x >> 8)};
}

#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define HIPBUILD_NO_CONSTRUCTORS
#endif
#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define HIPBUILD_NO_OPERATORS
#endif

#define HIPBUILD_FORMAT hipbuild::Fp8<false>
#define HIPBUILD_T __nv_fp8_e4m3
#define HIPBUILD_T2 __nv_fp8x2_e4m3
#define HIPBUILD_T4 __nv_fp8x4_e4m3
#include <hipbuild/float16/small_types.inc>

#define HIPBUILD_FORMAT hipbuild::Fp8<true>
#define HIPBUILD_T __nv_fp8_e5m2
#define HIPBUILD_T2 __nv_fp8x2_e5m2
#define HIPBUILD_T4 __nv_fp8x4_e5m2
#include <hipbuild/float16/small_types.inc>

// Projects define these for the releases that lack them.
#if HIPBUILD_CUDA_VERSION >= 12080
#define HIPBUILD_FORMAT hipbuild::E8M0
#define HIPBUILD_T __nv_fp8_e8m0
#define HIPBUILD_T2 __nv_fp8x2_e8m0
#define HIPBUILD_T4 __nv_fp8x4_e8m0
#include <hipbuild/float16/small_types.inc>
#endif

#undef HIPBUILD_NO_CONSTRUCTORS
#undef HIPBUILD_NO_OPERATORS

}  // extern "C++"
#endif
#endif
