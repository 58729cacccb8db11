// Devices, described as the kernels were compiled to see them.
//
// The compute capability is the one behind __CUDA_ARCH__. HIP's own (9.4 for gfx942) would send
// host code to kernels whose bodies were left out.
#pragma once

#define HIPBUILD_DEVICE_MAJOR (HIPBUILD_COMPUTE_CAPABILITY / 100)
#define HIPBUILD_DEVICE_MINOR (HIPBUILD_COMPUTE_CAPABILITY % 100 / 10)

static inline hipError_t cudaGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status != hipSuccess) return status;
#if HIP_VERSION_MAJOR >= 6
  // Some versions of ROCm leave these at zero. AMD GPUs grant all shared memory without asking.
  if (!properties->sharedMemPerBlockOptin)
    properties->sharedMemPerBlockOptin = properties->sharedMemPerBlock;
  if (!properties->sharedMemPerMultiprocessor)
    properties->sharedMemPerMultiprocessor = properties->maxSharedMemoryPerMultiProcessor;
  if (!properties->regsPerMultiprocessor)
    properties->regsPerMultiprocessor = properties->regsPerBlock;
  if (!properties->maxBlocksPerMultiProcessor)
    properties->maxBlocksPerMultiProcessor =
        properties->maxThreadsPerMultiProcessor / properties->warpSize;
#endif
  properties->major = HIPBUILD_DEVICE_MAJOR;
  properties->minor = HIPBUILD_DEVICE_MINOR;
  if (!HIPBUILD_WARP_NATIVE) properties->warpSize = 32;
  return hipSuccess;
}

static inline hipError_t cudaDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute,
                                                int device) {
  if (attribute == hipDeviceAttributeSharedMemPerBlockOptin)
    attribute = hipDeviceAttributeMaxSharedMemoryPerBlock;
#if HIP_VERSION_MAJOR >= 6
  // ROCm has names for these attributes, but not every version answers them.
  if (attribute == hipDeviceAttributeMaxBlocksPerMultiProcessor ||
      attribute == hipDeviceAttributeMaxRegistersPerMultiprocessor ||
      attribute == hipDeviceAttributeReservedSharedMemPerBlock ||
      attribute == hipDeviceAttributeDeviceOverlap ||
      attribute == hipDeviceAttributeAsyncEngineCount) {
    hipDeviceProp_t all;
    const hipError_t status = value ? cudaGetDeviceProperties(&all, device) : hipErrorInvalidValue;
    if (status != hipSuccess) return status;
    switch (attribute) {
      case hipDeviceAttributeMaxBlocksPerMultiProcessor:
        *value = all.maxBlocksPerMultiProcessor;
        break;
      case hipDeviceAttributeMaxRegistersPerMultiprocessor:
        *value = all.regsPerMultiprocessor;
        break;
      case hipDeviceAttributeReservedSharedMemPerBlock:
        *value = (int)all.reservedSharedMemPerBlock;
        break;
      case hipDeviceAttributeDeviceOverlap:
        *value = all.deviceOverlap;
        break;
      default:
        *value = all.asyncEngineCount;
    }
    return hipSuccess;
  }
#endif
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status != hipSuccess) return status;
  if (attribute == hipDeviceAttributeComputeCapabilityMajor) *value = HIPBUILD_DEVICE_MAJOR;
  if (attribute == hipDeviceAttributeComputeCapabilityMinor) *value = HIPBUILD_DEVICE_MINOR;
  if (attribute == hipDeviceAttributeWarpSize && !HIPBUILD_WARP_NATIVE) *value = 32;
  return hipSuccess;
}

// No part of an AMD GPU's L2 cache is ever set aside.
static inline hipError_t cudaCtxResetPersistingL2Cache(void) { return hipSuccess; }
