// torch's opportunistic_fastAtomicAdd merges the additions of a wave. It counts on 64 lanes in a
// block of one dimension, and on GPUs without packed atomics it adds nothing at all.
#pragma once
#pragma GCC system_header

#ifndef HIPBUILD_CUDACC
#include_next <ATen/native/hip/KernelUtils.cuh>
#else

// clang-format off
#include <ATen/hip/Atomic.cuh>
#include <hipbuild/torch/wave_wide_names.inc>
#include_next <ATen/native/hip/KernelUtils.cuh>
#include <hipbuild/torch/wave_wide_names.inc>
// clang-format on

namespace at::native {

template <class Scalar, class Index>
HIPBUILD_DEVICE_INLINE void opportunistic_fastAtomicAdd(Scalar* values, Index index,
                                                        const Index count, Scalar value) {
  fastAtomicAdd(values, index, count, value, true);
}

}  // namespace at::native

#endif
