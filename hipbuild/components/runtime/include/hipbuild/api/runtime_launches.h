// Each of the runtime API's ways to launch a kernel, held to the limits of runtime_limits.h.
#pragma once

#include <hipbuild/api/runtime_attributes.h>

static inline hipError_t hipbuild_launch(struct hipbuild_site site, int is_cooperative, dim3 grid,
                                         dim3 block, void** arguments, size_t shared,
                                         hipStream_t stream) {
  hipError_t status = hipErrorInvalidValue;
  // HIP cuts the size to 32 bits.
  if (hipbuild_can_dispatch(grid, block) && shared <= UINT32_MAX) {
    status = is_cooperative ? hipLaunchCooperativeKernel(site.kernel, grid, block, arguments,
                                                         (unsigned)shared, stream)
                            : hipLaunchKernel(site.kernel, grid, block, arguments, shared, stream);
  }
  return status == hipSuccess ? status : hipbuild_launch_failed(site, grid, block, shared, status);
}

static inline hipError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                          void** arguments, size_t shared HIPBUILD_DEFAULT(0),
                                          hipStream_t stream HIPBUILD_DEFAULT(0)) {
  return hipbuild_launch(hipbuild_kernel_site(kernel, NULL, 0), 0, grid, block, arguments, shared,
                         stream);
}

static inline hipError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                     void** arguments,
                                                     size_t shared HIPBUILD_DEFAULT(0),
                                                     hipStream_t stream HIPBUILD_DEFAULT(0)) {
  return hipbuild_launch(hipbuild_kernel_site(kernel, NULL, 0), 1, grid, block, arguments, shared,
                         stream);
}

#ifdef __cplusplus

template <class Kernel>
static hipError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                   size_t shared = 0, hipStream_t stream = 0, HIPBUILD_CALLER) {
  return hipbuild_launch(hipbuild_kernel_site((const void*)kernel, file, line), 0, grid, block,
                         arguments, shared, stream);
}

template <class Kernel>
static hipError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,
                                              void** arguments, size_t shared = 0,
                                              hipStream_t stream = 0, HIPBUILD_CALLER) {
  return hipbuild_launch(hipbuild_kernel_site((const void*)kernel, file, line), 1, grid, block,
                         arguments, shared, stream);
}

#endif

static inline hipError_t hipbuild_launch_configured(struct hipbuild_site site,
                                                    const cudaLaunchConfig_t* config,
                                                    void** arguments) {
  if (!config) return hipbuild_keep_error(hipErrorInvalidValue);
  HIPBUILD_LAUNCH_AS_CONFIGURED(
      config, val, config->stream,
      hipbuild_launch(site, is_cooperative, config->gridDim, config->blockDim, arguments,
                      config->dynamicSmemBytes, config->stream));
}

static inline hipError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                             void** arguments) {
  return hipbuild_launch_configured(hipbuild_kernel_site(kernel, NULL, 0), config, arguments);
}

#if defined(__cplusplus) && __cplusplus >= 201103L
namespace hipbuild {

// No default argument can follow a pack, so the first parameter brings the caller's place.
struct located_config {
  located_config(const cudaLaunchConfig_t* given, HIPBUILD_CALLER)
      : config(given), caller{file, line, nullptr, nullptr} {}
  const cudaLaunchConfig_t* config;
  hipbuild_site caller;
};

}  // namespace hipbuild

template <class... Parameters, class... Arguments>
static hipError_t cudaLaunchKernelEx(hipbuild::located_config call, void (*kernel)(Parameters...),
                                     Arguments&&... arguments) {
  call.caller.kernel = (const void*)kernel;
  return [&](Parameters... values) {
    void* addresses[] = {(void*)__builtin_addressof(values)..., nullptr};
    return hipbuild_launch_configured(call.caller, call.config, addresses);
  }(static_cast<Arguments&&>(arguments)...);
}
#endif

#ifdef __HIP__
namespace hipbuild {

// The stub that clang makes for a kernel drops the status of the launch. A temporary of this type
// lives to the end of the launch's statement, and asks then.
struct launch_watch {
  __host__ ~launch_watch() {
    const hipError_t status = (hipPeekAtLastError)();
    if (status != hipSuccess || is_doubtful) {
      hipbuild_launch_failed(site, grid, block, shared, hipbuild_last_error(status, 0));
    }
  }

  hipbuild_site site;
  dim3 grid, block;
  size_t shared;
  bool is_doubtful;
};

}  // namespace hipbuild

// clang turns `<<<>>>` into a call of the last function that was declared under this name. That
// serves launches in macros and in libraries' headers too, with no change to their text.
static inline hipError_t __hipPushCallConfiguration(
    dim3 grid, dim3 block, size_t shared = 0, hipStream_t stream = 0, HIPBUILD_CALLER,
    hipbuild::launch_watch&& watch = hipbuild::launch_watch()) {
  const bool fits = hipbuild_can_dispatch(grid, block) && shared <= UINT32_MAX;
  watch.site = hipbuild_kernel_site(nullptr, file, line);
  watch.grid = grid;
  watch.block = block;
  watch.shared = shared;
  watch.is_doubtful = !fits || shared > hipbuild_least_shared_limit;
  hipError_t (*const push)(dim3, dim3, size_t, hipStream_t) = __hipPushCallConfiguration;
  // Returning an error would skip the kernel's arguments, which CUDA evaluates. So HIP gets a block
  // that it refuses.
  return fits ? push(grid, block, shared, stream) : push(dim3(1), dim3(2048), 0, stream);
}
#endif
