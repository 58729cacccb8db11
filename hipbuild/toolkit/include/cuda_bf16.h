// CUDA's bfloat16 types, for the device and for any host compiler.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include <cuda_fp16.h>

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
}
__nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
}
__nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {

#define __CUDA_BF16_TYPES_EXIST__

#define HIPBUILD_T __nv_bfloat16
#define HIPBUILD_T2 __nv_bfloat162
#define HIPBUILD_RAW __nv_bfloat16_raw
#define HIPBUILD_RAW2 __nv_bfloat162_raw
#define HIPBUILD_FORMAT hipbuild::BFloat16
#define HIPBUILD_NAMED(before, after) before##bfloat16##after
#if defined(__HIP__) && __clang_major__ >= 17
typedef __bf16 __bf16_2 __attribute__((ext_vector_type(2)));
#define HIPBUILD_NATIVE2 __bf16_2
#endif

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define HIPBUILD_EXPLICIT explicit
#else
#define HIPBUILD_EXPLICIT
#endif
// ROCm has no such switch for bfloat16, and its headers convert to float implicitly.
#define HIPBUILD_EXPLICIT_FLOAT
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define HIPBUILD_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define HIPBUILD_OPERATORS2
#endif

#include <hipbuild/float16/api.inc>

HIPBUILD_FALLBACK HIPBUILD_INLINE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) {
  return {x, x};
}

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

}  // extern "C++"
#endif
#endif
