// torch's warp helpers span the hardware's wave. In .cu files they give way to these, which follow
// the warp mode. Users' files are translated to the prefixed names; torch's use the plain ones.
#pragma once
#pragma GCC system_header

#ifndef HIPBUILD_CUDACC
#include_next <ATen/hip/DeviceUtils.cuh>
#else

// clang-format off
#include <hipbuild/torch/wave_wide_names.inc>
#include_next <ATen/hip/DeviceUtils.cuh>
#include <hipbuild/torch/wave_wide_names.inc>
// clang-format on

#define HIPBUILD_TORCH_SHUFFLE(name, shuffle)                                                  \
  template <class T>                                                                           \
  HIPBUILD_DEVICE_INLINE T hipbuild_##name(T value, int lane, int width = hipbuild::warp_size, \
                                           unsigned mask = 0xffffffff) {                       \
    return shuffle(mask, value, lane, width);                                                  \
  }                                                                                            \
  template <class T>                                                                           \
  HIPBUILD_DEVICE_INLINE T name(T value, int lane, int width = hipbuild::warp_size,            \
                                unsigned mask = 0xffffffff) {                                  \
    return hipbuild_##name(value, lane, width, mask);                                          \
  }

HIPBUILD_TORCH_SHUFFLE(WARP_SHFL, __shfl_sync)
HIPBUILD_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
HIPBUILD_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
HIPBUILD_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)

#undef HIPBUILD_TORCH_SHUFFLE

HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_WARP_BALLOT(int predicate,
                                                                unsigned mask = 0xffffffff) {
  return __ballot_sync(mask, predicate);
}

// torch's code for ROCm gives no mask, and means the lanes that are active.
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask WARP_BALLOT(int predicate, unsigned mask = 0xffffffff) {
  return hipbuild::ballot(predicate) & hipbuild::members(mask);
}

HIPBUILD_DEVICE_INLINE void WARP_SYNC(unsigned mask = 0xffffffff) { __syncwarp(mask); }

// The shuffles' masks have 32 bits, which on a wider warp speak for both halves.
HIPBUILD_DEVICE_INLINE unsigned ACTIVE_MASK() {
  return hipbuild::warp_size == 32 ? __activemask() : 0xffffffff;
}

#endif
