// Calls that take a kernel. In C++, CUDA accepts one without a cast.
#pragma once

#include <hipbuild/api/runtime_attributes.h>

static inline hipError_t cudaFuncGetAttributes(struct cudaFuncAttributes* answer,
                                               const void* kernel) {
  hipFuncAttributes hip;
  const hipError_t status = hipFuncGetAttributes(answer ? &hip : NULL, kernel);
  if (status != hipSuccess) return status;
  memset(answer, 0, sizeof *answer);
  answer->sharedSizeBytes = hip.sharedSizeBytes;
  answer->constSizeBytes = hip.constSizeBytes;
  answer->localSizeBytes = hip.localSizeBytes;
  answer->maxThreadsPerBlock = hip.maxThreadsPerBlock;
  answer->numRegs = hip.numRegs;
  answer->cacheModeCA = hip.cacheModeCA;
  answer->maxDynamicSharedSizeBytes = hip.maxDynamicSharedSizeBytes;
  answer->preferredShmemCarveout = hip.preferredShmemCarveout;
  // Libraries read these to learn which __CUDA_ARCH__ a kernel was compiled with.
  answer->ptxVersion = answer->binaryVersion = HIPBUILD_COMPUTE_CAPABILITY / 10;
  return hipSuccess;
}

static inline hipError_t hipbuild_kernel_name(const char** name, const void* kernel) {
  if (name && kernel && (*name = hipKernelNameRefByPtr(kernel, NULL))) return hipSuccess;
  return hipbuild_keep_error(name && kernel ? hipErrorInvalidDeviceFunction : hipErrorInvalidValue);
}

static inline hipError_t hipbuild_set_attribute(struct hipbuild_site site,
                                                hipFuncAttribute attribute, int value) {
  if ((int)attribute >= hipbuild_first_cluster_attribute)
    return hipbuild_set_cluster_attribute(attribute, value);
  const hipError_t status = hipFuncSetAttribute(site.kernel, attribute, value);
  // Not every release of HIP checks the size. A kernel has at most 48 KiB of static shared memory.
  if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize &&
      value > (status == hipSuccess ? hipbuild_least_shared_limit - 48 * 1024 : 0)) {
    hipFuncAttributes attributes;
    if (hipFuncGetAttributes(&attributes, site.kernel) == hipSuccess &&
        hipbuild_opt_in(site, attributes.sharedSizeBytes, (size_t)value) != hipSuccess)
      return hipErrorInvalidValue;
  }
  return status == hipSuccess ? status : hipbuild_keep_error(status);
}

static inline hipError_t cudaFuncSetAttribute(const void* kernel, hipFuncAttribute attribute,
                                              int value) {
  return hipbuild_set_attribute(hipbuild_kernel_site(kernel, NULL, 0), attribute, value);
}

static inline hipError_t cudaFuncSetCacheConfig(const void* kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig(kernel, config);
}

static inline hipError_t cudaFuncSetSharedMemConfig(const void* kernel, hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig(kernel, config);
}

#ifdef __cplusplus

template <class Kernel>
static hipError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <class Kernel>
static hipError_t cudaFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value,
                                       HIPBUILD_CALLER) {
  return hipbuild_set_attribute(hipbuild_kernel_site((const void*)kernel, file, line), attribute,
                                value);
}

template <class Kernel>
static hipError_t cudaFuncSetCacheConfig(Kernel* kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig((const void*)kernel, config);
}

template <class Kernel>
static hipError_t cudaFuncSetSharedMemConfig(Kernel* kernel, hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig((const void*)kernel, config);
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
