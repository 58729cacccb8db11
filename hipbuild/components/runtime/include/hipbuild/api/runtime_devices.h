// Devices, described as the kernels were compiled to see them.
//
// The compute capability is the one behind __CUDA_ARCH__. HIP's own (9.4 for gfx942) would send
// host code to kernels whose bodies were left out.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/program.h>

#define HIPBUILD_DEVICE_MAJOR (hipbuild_device_capability() / 100)
#define HIPBUILD_DEVICE_MINOR (hipbuild_device_capability() % 100 / 10)

// For the fields that HIP leaves at zero, or fills with something else than CUDA means by them.
static inline void hipbuild_give_cudas_meaning(hipDeviceProp_t* device) {
  // HIP's are higher, but launches are held to CUDA's.
  device->maxGridSize[1] = device->maxGridSize[2] = 65535;
  device->maxThreadsDim[2] = 64;
#if HIP_VERSION_MAJOR >= 6
  // A block may have all of a compute unit's shared memory without asking. HIP's figure for a
  // multiprocessor is the sum over all of them.
  device->sharedMemPerBlockOptin = device->sharedMemPerMultiprocessor = device->sharedMemPerBlock;
  if (!device->regsPerMultiprocessor) device->regsPerMultiprocessor = device->regsPerBlock;
  // HIP counts blocks of the largest size, and CUDA of the smallest.
  device->maxBlocksPerMultiProcessor = device->maxThreadsPerMultiProcessor / device->warpSize;
  // HIP's is whether the host reaches managed memory without migrating it.
  device->unifiedAddressing = 1;
  // HIP's is whether the bus has PCIe's three atomics, and CUDA's whether it has them all.
  device->hostNativeAtomicSupported &= device->integrated;
  // HIP gives the size of the cache, though none of it can be set aside.
  device->persistingL2CacheMaxSize = 0;
  // Programs divide by it.
  if (!device->singleToDoublePrecisionPerfRatio)
    device->singleToDoublePrecisionPerfRatio = HIPBUILD_GPU_DOUBLE_SLOWDOWN_OF(device->major);
  if (!device->maxTexture2DLinear[0] && device->maxTexture2D[0]) {
    device->maxTexture2DLinear[0] = device->maxTexture2D[0];
    device->maxTexture2DLinear[1] = device->maxTexture2D[1];
    device->maxTexture2DLinear[2] = (int)device->memPitch;
  }
#endif
}

static inline hipError_t cudaGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status != hipSuccess) return status;
  hipbuild_give_cudas_meaning(properties);
  properties->major = HIPBUILD_DEVICE_MAJOR;
  properties->minor = HIPBUILD_DEVICE_MINOR;
  if (!hipbuild_has_native_warps()) properties->warpSize = 32;
  return hipSuccess;
}

// The attributes that are corrected above, or that not every ROCm answers, and their fields.
// clang-format off
#if HIP_VERSION_MAJOR >= 6
#define HIPBUILD_NEWER_ATTRIBUTES(row) \
  row(AsyncEngineCount, asyncEngineCount) \
  row(DeviceOverlap, deviceOverlap) \
  row(HostNativeAtomicSupported, hostNativeAtomicSupported) \
  row(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor) \
  row(MaxRegistersPerMultiprocessor, regsPerMultiprocessor) \
  row(PersistingL2CacheMaxSize, persistingL2CacheMaxSize) \
  row(ReservedSharedMemPerBlock, reservedSharedMemPerBlock) \
  row(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio) \
  row(UnifiedAddressing, unifiedAddressing)
#else
#define HIPBUILD_NEWER_ATTRIBUTES(row)
#endif
#define HIPBUILD_ATTRIBUTES(row) \
  row(MaxBlockDimZ, maxThreadsDim[2]) \
  row(MaxGridDimY, maxGridSize[1]) \
  row(MaxGridDimZ, maxGridSize[2]) \
  row(MaxSharedMemoryPerMultiprocessor, sharedMemPerBlock) \
  row(SharedMemPerBlockOptin, sharedMemPerBlock) \
  HIPBUILD_NEWER_ATTRIBUTES(row)
// clang-format on

static inline hipError_t cudaDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute,
                                                int device) {
  hipDeviceProp_t all;
#define HIPBUILD_FROM_FIELD(name, field)                            \
  if (value && attribute == hipDeviceAttribute##name) {             \
    const hipError_t asked = cudaGetDeviceProperties(&all, device); \
    if (asked == hipSuccess) *value = (int)all.field;               \
    return asked;                                                   \
  }
  HIPBUILD_ATTRIBUTES(HIPBUILD_FROM_FIELD)
#undef HIPBUILD_FROM_FIELD
#undef HIPBUILD_ATTRIBUTES
#undef HIPBUILD_NEWER_ATTRIBUTES
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status != hipSuccess) return status;
  if (attribute == hipDeviceAttributeComputeCapabilityMajor) *value = HIPBUILD_DEVICE_MAJOR;
  if (attribute == hipDeviceAttributeComputeCapabilityMinor) *value = HIPBUILD_DEVICE_MINOR;
  if (attribute == hipDeviceAttributeWarpSize && !hipbuild_has_native_warps()) *value = 32;
  return hipSuccess;
}

// No part of an AMD GPU's L2 cache is ever set aside.
static inline hipError_t cudaCtxResetPersistingL2Cache(void) { return hipSuccess; }
