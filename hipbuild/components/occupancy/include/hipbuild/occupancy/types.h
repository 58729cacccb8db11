// What the occupancy calculator is told, and what it answers.
#pragma once
#pragma GCC system_header

#include <stddef.h>

#ifdef __HIP__
#define HIPBUILD_OCC_INLINE __attribute__((host, device)) inline
#else
#define HIPBUILD_OCC_INLINE __inline__
#endif

typedef enum cudaOccError_enum {
  CUDA_OCC_SUCCESS,
  CUDA_OCC_ERROR_INVALID_INPUT,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;

typedef enum cudaOccPartitionedGCConfig_enum {
  PARTITIONED_GC_OFF,
  PARTITIONED_GC_ON,
  PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;

typedef enum cudaOccPartitionedGCSupport_enum {
  PARTITIONED_GC_NOT_SUPPORTED,
  PARTITIONED_GC_SUPPORTED
} cudaOccPartitionedGCSupport;

typedef enum cudaOccFuncShmemConfig_enum {
  FUNC_SHMEM_LIMIT_DEFAULT,
  FUNC_SHMEM_LIMIT_OPTIN
} cudaOccFuncShmemConfig;

typedef enum cudaOccCacheConfig_enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

typedef enum cudaOccCarveoutConfig_enum {
  SHAREDMEM_CARVEOUT_DEFAULT = -1,
  SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  SHAREDMEM_CARVEOUT_HALF = 50,
  SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;

typedef enum cudaOccLimitingFactor_enum {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8,
  OCC_LIMIT_BARRIERS = 16,
  OCC_LIMIT_VIRTUAL_RESOURCES = 32
} cudaOccLimitingFactor;

typedef struct cudaOccDeviceProp {
  int computeMajor, computeMinor;
  int maxThreadsPerBlock, maxThreadsPerMultiprocessor;
  int regsPerBlock, regsPerMultiprocessor;
  int warpSize;
  size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
  int numSms;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
  HIPBUILD_OCC_INLINE cudaOccDeviceProp() { __builtin_memset((void*)this, 0, sizeof *this); }

  template <class Device>
  HIPBUILD_OCC_INLINE cudaOccDeviceProp(const Device& device) {
    computeMajor = device.major;
    computeMinor = device.minor;
    maxThreadsPerBlock = device.maxThreadsPerBlock;
    maxThreadsPerMultiprocessor = device.maxThreadsPerMultiProcessor;
    regsPerBlock = device.regsPerBlock;
    regsPerMultiprocessor = device.regsPerMultiprocessor;
    warpSize = device.warpSize;
    sharedMemPerBlock = device.sharedMemPerBlock;
    sharedMemPerMultiprocessor = device.sharedMemPerMultiprocessor;
    numSms = device.multiProcessorCount;
    sharedMemPerBlockOptin = device.sharedMemPerBlockOptin;
    reservedSharedMemPerBlock = device.reservedSharedMemPerBlock;
  }
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
  int maxThreadsPerBlock, numRegs;
  size_t sharedSizeBytes;
  cudaOccPartitionedGCConfig partitionedGCConfig;
  cudaOccFuncShmemConfig shmemLimitConfig;
  size_t maxDynamicSharedSizeBytes;
  int numBlockBarriers, virtualResourceCount;
#ifdef __cplusplus
  HIPBUILD_OCC_INLINE cudaOccFuncAttributes() { __builtin_memset((void*)this, 0, sizeof *this); }

  template <class Kernel>
  HIPBUILD_OCC_INLINE cudaOccFuncAttributes(const Kernel& kernel) {
    maxThreadsPerBlock = kernel.maxThreadsPerBlock;
    numRegs = kernel.numRegs;
    sharedSizeBytes = kernel.sharedSizeBytes;
    partitionedGCConfig = PARTITIONED_GC_OFF;
    shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    maxDynamicSharedSizeBytes = kernel.maxDynamicSharedSizeBytes;
    numBlockBarriers = 1;
    virtualResourceCount = 0;
  }
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig;
  int carveoutConfig;
#ifdef __cplusplus
  HIPBUILD_OCC_INLINE cudaOccDeviceState() {
    cacheConfig = CACHE_PREFER_NONE;
    carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT;
  }
#endif
} cudaOccDeviceState;

typedef struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned int limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks;
  int blockLimitBarriers, blockLimitVirtual;
  int allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;
