// __launch_bounds__ with CUDA's meaning. HIP reads the second argument as waves per SIMD unit where
// CUDA means blocks per multiprocessor, and has no third one.
#pragma once

#include <hipbuild/capabilities.h>

namespace hipbuild {

constexpr unsigned bound_threads(long threads, long = 0, long = 0) {
  return threads < 1 || threads > 1024 ? 1024 : threads;
}

// The blocks spread over four SIMD units. Asking for any number, even 1, tells ir/registers.py that
// the kernel has bounds.
constexpr unsigned bound_waves(long threads, long blocks = 0, long = 0) {
  return threads * blocks < 8 * HIPBUILD_GPU_WAVE_SIZE
             ? 1
             : threads * blocks / (4 * HIPBUILD_GPU_WAVE_SIZE);
}

// The largest block of NVIDIA's whose threads have that many registers.
constexpr long threads_with(long registers) { return 64 / ((registers + 7) / 8) * 128; }

}  // namespace hipbuild

#undef __launch_bounds__
#define __launch_bounds__(...)                                                           \
  __attribute__((amdgpu_flat_work_group_size(1, ::hipbuild::bound_threads(__VA_ARGS__)), \
                 amdgpu_waves_per_eu(::hipbuild::bound_waves(__VA_ARGS__))))

#define __maxnreg__(count) __launch_bounds__(::hipbuild::threads_with(count))

#define __cluster_dims__(...) \
  _Pragma("GCC error \"AMD GPUs have no thread block clusters. Launch plain blocks instead.\"")
