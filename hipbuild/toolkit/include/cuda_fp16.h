// CUDA's half-precision types, for the device and for any host compiler.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include <hipbuild/dialect/setup.h>

#ifndef __cplusplus
typedef struct __align__(2) {
  unsigned short x;
}
__half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
}
__half2_raw;
#else
extern "C++" {

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <hipbuild/float16/formats.h>

#define __CUDA_FP16_TYPES_EXIST__

// Braces hold the bits in CUDA and a _Float16 in HIP, so the argument's type has to decide.
struct __half_raw {
  union {
    unsigned short x;
#ifdef __HIP__
    _Float16 data;
#endif
  };

  __half_raw() = default;

  template <class Bits, hipbuild::If<std::is_integral<Bits>::value> = 0>
  HIPBUILD_INLINE constexpr __half_raw(Bits bits) : x(bits) {}

#ifdef __HIP__
  template <class Native, hipbuild::IfSame<Native, _Float16> = 0>
  HIPBUILD_INLINE constexpr __half_raw(Native native) : data(native) {}
#endif
};

struct alignas(4) __half2_raw {
  unsigned short x, y;

#ifdef __HIP__
  HIPBUILD_INLINE _Float16_2 __get() const { return hipbuild::bit_cast<_Float16_2>(*this); }
  HIPBUILD_INLINE void __put(_Float16_2 native) { *this = hipbuild::bit_cast<__half2_raw>(native); }
  __declspec(property(get = __get, put = __put)) _Float16_2 data;
#endif
};

#define HIPBUILD_T __half
#define HIPBUILD_T2 __half2
#define HIPBUILD_RAW __half_raw
#define HIPBUILD_RAW2 __half2_raw
#define HIPBUILD_FORMAT hipbuild::Half
#define HIPBUILD_NAMED(before, after) before##half##after
#ifdef __HIP__
#define HIPBUILD_NATIVE2 _Float16_2
#endif

#if defined(__CUDA_NO_HALF_CONVERSIONS__) || defined(__HIP_NO_HALF_CONVERSIONS__)
#define HIPBUILD_EXPLICIT explicit
#else
#define HIPBUILD_EXPLICIT
#endif
#define HIPBUILD_EXPLICIT_FLOAT HIPBUILD_EXPLICIT
#if !defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define HIPBUILD_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define HIPBUILD_OPERATORS2
#endif

#include <hipbuild/float16/api.inc>

HIPBUILD_FALLBACK HIPBUILD_INLINE __half2 __half2half2(__half x) { return {x, x}; }

#ifdef __HIP__
// HIP's own, for code written for it.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE float amd_mixed_dot(__half2 a, __half2 b, float c,
                                                             bool saturate) {
  return __ockl_fdot2(a.data, b.data, c, saturate);
}
#endif

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#if !defined(CUDA_NO_HALF) && !defined(HIP_NO_HALF)
typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

}  // extern "C++"
#endif
#endif
