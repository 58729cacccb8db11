// Calls that take a kernel. In C++, CUDA accepts one without a cast.
#pragma once

static inline hipError_t cudaFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  const hipError_t status = hipFuncGetAttributes(attributes, kernel);
  // Libraries read these to learn which __CUDA_ARCH__ a kernel was compiled with.
  if (status == hipSuccess)
    attributes->ptxVersion = attributes->binaryVersion = HIPBUILD_COMPUTE_CAPABILITY / 10;
  return status;
}

static inline hipError_t cudaFuncSetAttribute(const void* kernel, hipFuncAttribute attribute,
                                              int value) {
  return hipFuncSetAttribute(kernel, attribute, value);
}

static inline hipError_t cudaFuncSetCacheConfig(const void* kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig(kernel, config);
}

static inline hipError_t cudaFuncSetSharedMemConfig(const void* kernel, hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig(kernel, config);
}

static inline hipError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                          void** arguments, size_t shared HIPBUILD_DEFAULT(0),
                                          hipStream_t stream HIPBUILD_DEFAULT(0)) {
  return hipLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

static inline hipError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                     void** arguments,
                                                     size_t shared HIPBUILD_DEFAULT(0),
                                                     hipStream_t stream HIPBUILD_DEFAULT(0)) {
  return hipLaunchCooperativeKernel(kernel, grid, block, arguments, (unsigned)shared, stream);
}

#ifdef __cplusplus

template <class Kernel>
static hipError_t cudaFuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class Kernel>
static hipError_t cudaFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class Kernel>
static hipError_t cudaFuncSetCacheConfig(Kernel* kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig((const void*)kernel, config);
}

template <class Kernel>
static hipError_t cudaFuncSetSharedMemConfig(Kernel* kernel, hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig((const void*)kernel, config);
}

template <class Kernel>
static hipError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                   size_t shared = 0, hipStream_t stream = 0) {
  return hipLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream);
}

template <class Kernel>
static hipError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,
                                              void** arguments, size_t shared = 0,
                                              hipStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared, stream);
}

// HIP's template is missing for host compilers, and never returns if the limit is unsigned.
template <class Kernel>
static hipError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel,
                                                     size_t shared = 0, int limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(grid, block, (const void*)kernel, shared, limit);
}

// The only flag concerns a cache mode that AMD GPUs lack.
template <class Kernel>
static hipError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, Kernel kernel,
                                                              size_t shared = 0, int limit = 0,
                                                              unsigned = 0) {
  return cudaOccupancyMaxPotentialBlockSize(grid, block, kernel, shared, limit);
}

#endif
