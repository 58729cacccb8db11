// The driver API's launches, held to the limits of runtime_limits.h.
#pragma once

static inline struct hipbuild_site hipbuild_function_site(hipFunction_t function) {
  const struct hipbuild_site site = {NULL, 0, NULL, function};
  return site;
}

// This API has no status for a configuration.
static inline CUresult hipbuild_driver_launched(hipFunction_t function, dim3 grid, dim3 block,
                                                size_t shared, hipError_t status) {
  if (status == hipSuccess) return CUDA_SUCCESS;
  if (!function) return CUDA_ERROR_INVALID_HANDLE;
  status = hipbuild_launch_failed(hipbuild_function_site(function), grid, block, shared, status);
  return status == hipErrorInvalidConfiguration ? CUDA_ERROR_INVALID_VALUE : (CUresult)status;
}

// A kernel may use all shared memory without asking, so only a request for more can fail.
static inline CUresult cuFuncSetAttribute(hipFunction_t function, hipFunction_attribute attribute,
                                          int value) {
  int fixed;
  if (!function) return CUDA_ERROR_INVALID_HANDLE;
  if (attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return CUDA_SUCCESS;
  if ((int)attribute >= hipbuild_first_cluster_attribute)
    return (CUresult)hipbuild_set_cluster_attribute(attribute, value);
  if (attribute != HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0)
    return CUDA_ERROR_INVALID_VALUE;
  const hipError_t status =
      hipFuncGetAttribute(&fixed, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  if (status != hipSuccess) return (CUresult)status;
  return (CUresult)hipbuild_opt_in(hipbuild_function_site(function), (size_t)fixed, (size_t)value);
}

static inline hipError_t hipbuild_function_attribute(int* value, hipFunction_attribute attribute,
                                                     hipFunction_t function) {
  if (!value || !function) return hipErrorInvalidValue;
  if ((int)attribute >= hipbuild_first_cluster_attribute) return *value = 0, hipSuccess;
  if (attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION || attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION)
    return *value = hipbuild_device_capability() / 10, hipSuccess;
  return hipFuncGetAttribute(value, attribute, function);
}

static inline CUresult cuLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned shared, hipStream_t stream,
                                      void** arguments, void** extra) {
  const dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
  const hipError_t status =
      hipbuild_can_dispatch(grid, block)
          ? hipModuleLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                  shared, stream, arguments, extra)
          : hipErrorInvalidValue;
  return hipbuild_driver_launched(function, grid, block, shared, status);
}

static inline CUresult cuLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x,
                                                 unsigned grid_y, unsigned grid_z, unsigned block_x,
                                                 unsigned block_y, unsigned block_z,
                                                 unsigned shared, hipStream_t stream,
                                                 void** arguments) {
#if HIP_VERSION_MAJOR >= 6
  const dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
  const hipError_t status =
      hipbuild_can_dispatch(grid, block)
          ? hipModuleLaunchCooperativeKernel(function, grid_x, grid_y, grid_z, block_x, block_y,
                                             block_z, shared, stream, arguments)
          : hipErrorInvalidValue;
  return hipbuild_driver_launched(function, grid, block, shared, status);
#else
  return (CUresult)hipbuild_not_supported("a module's cooperative launch needs ROCm 6");
#endif
}

static inline hipError_t hipbuild_launch_function(const CUlaunchConfig* config,
                                                  hipFunction_t function, void** arguments,
                                                  void** extra) {
  HIPBUILD_LAUNCH_AS_CONFIGURED(
      config, value, config->hStream,
      is_cooperative
          ? cuLaunchCooperativeKernel(function, config->gridDimX, config->gridDimY,
                                      config->gridDimZ, config->blockDimX, config->blockDimY,
                                      config->blockDimZ, config->sharedMemBytes, config->hStream,
                                      arguments)
          : cuLaunchKernel(function, config->gridDimX, config->gridDimY, config->gridDimZ,
                           config->blockDimX, config->blockDimY, config->blockDimZ,
                           config->sharedMemBytes, config->hStream, arguments, extra));
}

static inline CUresult cuLaunchKernelEx(const CUlaunchConfig* config, hipFunction_t function,
                                        void** arguments, void** extra) {
  if (!config) return CUDA_ERROR_INVALID_VALUE;
  return (CUresult)hipbuild_launch_function(config, function, arguments, extra);
}
