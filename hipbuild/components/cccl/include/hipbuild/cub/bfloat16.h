// CUB's traits for __nv_bfloat16, which also make it a key for radix sorts. ROCm has them only for
// its older type hip_bfloat16.
#pragma once

#include <cuda_bf16.h>
#include <hipbuild/cub/wave_wide.h>

#if HIP_VERSION_MAJOR >= 7
template <>
struct rocprim::traits::define<__nv_bfloat16> : rocprim::traits::define<rocprim::bfloat16> {};
#endif

BEGIN_HIPCUB_NAMESPACE

template <>
struct FpLimits<__nv_bfloat16> {
  static HIPBUILD_INLINE __nv_bfloat16 Max() { return __ushort_as_bfloat16(0x7f7f); }
  static HIPBUILD_INLINE __nv_bfloat16 Lowest() { return __ushort_as_bfloat16(0xff7f); }
};

template <>
struct NumericTraits<__nv_bfloat16>
    : BaseTraits<FLOATING_POINT, true, false, unsigned short, __nv_bfloat16> {};

END_HIPCUB_NAMESPACE
