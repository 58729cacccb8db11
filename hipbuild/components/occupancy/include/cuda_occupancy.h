// Occupancy by NVIDIA's rules, from the properties that it is given. For an AMD GPU that is an
// estimate; cudaOccupancyMaxActiveBlocksPerMultiprocessor asks the GPU's own runtime.
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__
#pragma GCC system_header

#include <string.h>

#include "hipbuild/occupancy/limits.h"

#define __CUDA_OCC_MAJOR__ 12
#define __CUDA_OCC_MINOR__ 1

static HIPBUILD_OCC_INLINE cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(
    cudaOccResult* result, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, int threads, size_t dynamic) {
  int capability, warps, halves, registers;
  cudaOccError status = hipbuild_occ_check(device, kernel, state);
  if (!result || threads <= 0) return CUDA_OCC_ERROR_INVALID_INPUT;
  if (status) return status;
  capability = hipbuild_occ_capability(device);
  warps = (threads - 1) / device->warpSize + 1;
  registers = kernel->numRegs;

  // Only Maxwell and the smaller Pascals split their cache, and a wish for that yields to need.
  result->partitionedGCConfig = PARTITIONED_GC_OFF;
  if (capability > 50 && capability < 70 && capability != 60)
    result->partitionedGCConfig = kernel->partitionedGCConfig;
  if (result->partitionedGCConfig == PARTITIONED_GC_ON && registers &&
      hipbuild_occ_by_registers(device, registers, warps, 4, 1) &&
      !hipbuild_occ_by_registers(device, registers, warps, 4, 2))
    result->partitionedGCConfig = PARTITIONED_GC_OFF;
  halves = result->partitionedGCConfig == PARTITIONED_GC_OFF ? 1 : 2;

  result->blockLimitRegs = hipbuild_occ_by_registers(device, registers, warps, 4, halves);
  // 6.0 has two schedulers, but runs only what the other Pascals can.
  if (capability == 60 && result->blockLimitRegs)
    result->blockLimitRegs = hipbuild_occ_by_registers(device, registers, warps, 2, 1);
  result->allocatedRegistersPerBlock =
      (int)(warps * hipbuild_occ_round((size_t)registers * device->warpSize, 256));
  result->blockLimitWarps =
      threads > device->maxThreadsPerBlock
          ? 0
          : device->maxThreadsPerMultiprocessor / device->warpSize / halves / warps * halves;
  result->allocatedSharedMemPerBlock =
      hipbuild_occ_round(kernel->sharedSizeBytes + device->reservedSharedMemPerBlock + dynamic,
                         hipbuild_occ_shared_unit(device));
  result->blockLimitSharedMem = hipbuild_occ_by_shared_memory(device, kernel, state, dynamic,
                                                              result->allocatedSharedMemPerBlock);
  result->blockLimitBlocks = hipbuild_occ_resident_blocks(device);
  result->blockLimitBarriers = hipbuild_occ_by_barriers(device, kernel->numBlockBarriers);
  result->blockLimitVirtual = capability >= 100 && kernel->virtualResourceCount
                                  ? 128 / kernel->virtualResourceCount
                                  : INT_MAX;

  result->activeBlocksPerMultiprocessor = result->blockLimitBlocks;
  result->limitingFactors = OCC_LIMIT_BLOCKS;
  hipbuild_occ_limit(result, result->blockLimitWarps, OCC_LIMIT_WARPS);
  hipbuild_occ_limit(result, result->blockLimitRegs, OCC_LIMIT_REGISTERS);
  hipbuild_occ_limit(result, result->blockLimitSharedMem, OCC_LIMIT_SHARED_MEMORY);
  hipbuild_occ_limit(result, result->blockLimitVirtual, OCC_LIMIT_VIRTUAL_RESOURCES);
  hipbuild_occ_limit(result, result->blockLimitBarriers, OCC_LIMIT_BARRIERS);
  return CUDA_OCC_SUCCESS;
}

// The search for the largest block that keeps the most threads resident.
typedef struct {
  int threads, best, blocks;
  cudaOccError status;
} hipbuild_occ_search;

static HIPBUILD_OCC_INLINE hipbuild_occ_search
hipbuild_occ_begin(const int* grid, const int* block, const cudaOccDeviceProp* device,
                   const cudaOccFuncAttributes* kernel, const cudaOccDeviceState* state) {
  hipbuild_occ_search search = {0, 0, 0, CUDA_OCC_ERROR_INVALID_INPUT};
  if (grid && block) search.status = hipbuild_occ_check(device, kernel, state);
  if (!search.status)
    search.threads = device->maxThreadsPerBlock < kernel->maxThreadsPerBlock
                         ? device->maxThreadsPerBlock
                         : kernel->maxThreadsPerBlock;
  return search;
}

// Tries one size, and goes on to the next whole number of warps below it.
static HIPBUILD_OCC_INLINE void hipbuild_occ_try(hipbuild_occ_search* search,
                                                 const cudaOccDeviceProp* device,
                                                 const cudaOccFuncAttributes* kernel,
                                                 const cudaOccDeviceState* state, size_t dynamic) {
  cudaOccResult result;
  cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, search->threads, dynamic);
  if (result.activeBlocksPerMultiprocessor * search->threads > search->blocks * search->best) {
    search->best = search->threads;
    search->blocks = result.activeBlocksPerMultiprocessor;
  }
  search->threads = (search->threads - 1) / device->warpSize * device->warpSize;
}

static HIPBUILD_OCC_INLINE cudaOccError hipbuild_occ_end(hipbuild_occ_search search, int* grid,
                                                         int* block,
                                                         const cudaOccDeviceProp* device) {
  if (search.status) return search.status;
  *grid = search.blocks * device->numSms;
  *block = search.best;
  return CUDA_OCC_SUCCESS;
}

static HIPBUILD_OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int* grid, int* block, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, size_t (*dynamic_for)(int), size_t dynamic) {
  hipbuild_occ_search search = hipbuild_occ_begin(grid, block, device, kernel, state);
  while (search.threads)
    hipbuild_occ_try(&search, device, kernel, state,
                     dynamic_for ? dynamic_for(search.threads) : dynamic);
  return hipbuild_occ_end(search, grid, block, device);
}

static HIPBUILD_OCC_INLINE cudaOccError cudaOccAvailableDynamicSMemPerBlock(
    size_t* dynamic, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, int blocks, int threads) {
  cudaOccResult result;
  size_t each, most, unit;
  cudaOccError status;
  if (!dynamic || blocks <= 0) return CUDA_OCC_ERROR_INVALID_INPUT;
  status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, threads, 0);
  if (status) return status;
  if (result.activeBlocksPerMultiprocessor < blocks) return CUDA_OCC_ERROR_INVALID_INPUT;
  unit = hipbuild_occ_shared_unit(device);
  each = blocks == 1 ? device->sharedMemPerMultiprocessor : hipbuild_occ_preferred(device, state);
  if (!each) each = hipbuild_occ_carve(device, 1);
  each = each / blocks / unit * unit;
  most = hipbuild_occ_most_shared(device, kernel);
  *dynamic = (each < most ? each : most) - kernel->sharedSizeBytes;
  if (*dynamic > kernel->maxDynamicSharedSizeBytes) *dynamic = kernel->maxDynamicSharedSizeBytes;
  return CUDA_OCC_SUCCESS;
}

#ifdef __cplusplus
extern "C++" {
static HIPBUILD_OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int* grid, int* block, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, size_t dynamic = 0) {
  return cudaOccMaxPotentialOccupancyBlockSize(grid, block, device, kernel, state, NULL, dynamic);
}

template <class Function>
static HIPBUILD_OCC_INLINE cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(
    int* grid, int* block, const cudaOccDeviceProp* device, const cudaOccFuncAttributes* kernel,
    const cudaOccDeviceState* state, Function dynamic_for) {
  hipbuild_occ_search search = hipbuild_occ_begin(grid, block, device, kernel, state);
  while (search.threads)
    hipbuild_occ_try(&search, device, kernel, state, dynamic_for(search.threads));
  return hipbuild_occ_end(search, grid, block, device);
}
}
#endif

#endif
