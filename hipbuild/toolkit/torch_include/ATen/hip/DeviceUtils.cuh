// torch's warp helpers span the hardware's wave, and torch's other headers count on that. In users'
// files their names are translated to those below, which follow the warp mode.
#pragma once
#pragma GCC system_header
#include_next <ATen/hip/DeviceUtils.cuh>

#ifdef HIPBUILD_CUDACC
#define HIPBUILD_TORCH_SHUFFLE(name, shuffle)                                       \
  template <class T>                                                                \
  HIPBUILD_DEVICE_INLINE T name(T value, int lane, int width = hipbuild::warp_size, \
                                unsigned mask = 0xffffffff) {                       \
    return shuffle(mask, value, lane, width);                                       \
  }

HIPBUILD_TORCH_SHUFFLE(hipbuild_WARP_SHFL, __shfl_sync)
HIPBUILD_TORCH_SHUFFLE(hipbuild_WARP_SHFL_UP, __shfl_up_sync)
HIPBUILD_TORCH_SHUFFLE(hipbuild_WARP_SHFL_DOWN, __shfl_down_sync)
HIPBUILD_TORCH_SHUFFLE(hipbuild_WARP_SHFL_XOR, __shfl_xor_sync)

#undef HIPBUILD_TORCH_SHUFFLE

HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_WARP_BALLOT(int predicate,
                                                                unsigned mask = 0xffffffff) {
  return __ballot_sync(mask, predicate);
}
#endif
