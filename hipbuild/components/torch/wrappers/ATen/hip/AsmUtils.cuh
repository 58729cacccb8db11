// torch's lane numbers and masks, for the warp that .cu files see.
#pragma once
#pragma GCC system_header

#ifndef HIPBUILD_CUDACC
#include_next <ATen/hip/AsmUtils.cuh>
#else

// clang-format off
#include <hipbuild/torch/wave_wide_names.inc>
#include_next <ATen/hip/AsmUtils.cuh>
#include <hipbuild/torch/wave_wide_names.inc>
// clang-format on

namespace at::cuda {

HIPBUILD_DEVICE_INLINE int getLaneId() { return hipbuild::lane_id(); }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask getLaneMaskLt() { return hipbuild::lanes_below(); }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask getLaneMaskLe() { return 2 * getLaneMaskLt() + 1; }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask getLaneMaskGe() {
  return hipbuild::first_lanes(hipbuild::warp_size) & ~getLaneMaskLt();
}
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask getLaneMaskGt() {
  return getLaneMaskGe() & ~getLaneMaskLe();
}

}  // namespace at::cuda

#endif
