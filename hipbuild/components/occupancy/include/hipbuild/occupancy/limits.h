// How many blocks each resource of a multiprocessor allows. This is also read as C.
#pragma once
#pragma GCC system_header

#include <limits.h>

#include "types.h"

static HIPBUILD_OCC_INLINE size_t hipbuild_occ_round(size_t amount, size_t unit) {
  return (amount + unit - 1) / unit * unit;
}

static HIPBUILD_OCC_INLINE int hipbuild_occ_capability(const cudaOccDeviceProp* device) {
  return 10 * device->computeMajor + device->computeMinor;
}

static HIPBUILD_OCC_INLINE cudaOccError hipbuild_occ_check(const cudaOccDeviceProp* device,
                                                           const cudaOccFuncAttributes* kernel,
                                                           const cudaOccDeviceState* state) {
  if (!device || !kernel || !state || kernel->maxThreadsPerBlock <= 0 || kernel->numRegs < 0 ||
      device->maxThreadsPerBlock <= 0 || device->maxThreadsPerMultiprocessor <= 0 ||
      device->regsPerBlock <= 0 || device->regsPerMultiprocessor <= 0 || device->warpSize <= 0 ||
      !device->sharedMemPerBlock || !device->sharedMemPerMultiprocessor || device->numSms <= 0)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  if (device->computeMajor < 5 || device->computeMajor > 12) return CUDA_OCC_ERROR_UNKNOWN_DEVICE;
  if (device->computeMajor >= 7 && (state->carveoutConfig < -1 || state->carveoutConfig > 100))
    return CUDA_OCC_ERROR_INVALID_INPUT;
  return CUDA_OCC_SUCCESS;
}

static HIPBUILD_OCC_INLINE int hipbuild_occ_resident_blocks(const cudaOccDeviceProp* device) {
  int capability = hipbuild_occ_capability(device);
  if (capability == 89 || capability == 101 || capability >= 110) return 24;
  return capability == 75 || (capability > 80 && capability < 90) ? 16 : 32;
}

static HIPBUILD_OCC_INLINE int hipbuild_occ_by_barriers(const cudaOccDeviceProp* device,
                                                        int barriers) {
  int blocks = hipbuild_occ_resident_blocks(device);
  if (device->computeMajor < 9 || !barriers) return INT_MAX;
  return (blocks == 32 ? 2 * blocks : blocks) / barriers;
}

// Registers are handed out to warps in units of 256, from the file of one scheduler. With `halves`
// at 2, a block must also lie within one half of the multiprocessor.
static HIPBUILD_OCC_INLINE int hipbuild_occ_by_registers(const cudaOccDeviceProp* device,
                                                         int registers, int warps, int schedulers,
                                                         int halves) {
  size_t of_a_warp = hipbuild_occ_round((size_t)registers * device->warpSize, 256);
  if (registers > (device->computeMajor < 7 ? 255 : 256) ||
      of_a_warp * hipbuild_occ_round(warps, schedulers) > (size_t)device->regsPerBlock)
    return 0;
  if (!registers) return INT_MAX;
  return (int)(device->regsPerMultiprocessor / schedulers / of_a_warp) * (schedulers / halves) /
         warps * halves;
}

static HIPBUILD_OCC_INLINE size_t hipbuild_occ_shared_unit(const cudaOccDeviceProp* device) {
  return device->computeMajor < 8 ? 256 : 128;
}

// The smallest share of the L1 cache that can be set aside and holds `bytes`.
static HIPBUILD_OCC_INLINE size_t hipbuild_occ_carve(const cudaOccDeviceProp* device,
                                                     size_t bytes) {
  const size_t kibibytes[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
  size_t whole = device->sharedMemPerMultiprocessor;
  int i = hipbuild_occ_capability(device) == 75 ? 3 : 0;
  for (; device->computeMajor >= 7 && i < 9 && 1024 * kibibytes[i] < whole; ++i)
    if (bytes <= 1024 * kibibytes[i]) return 1024 * kibibytes[i];
  return whole;
}

static HIPBUILD_OCC_INLINE size_t hipbuild_occ_preferred(const cudaOccDeviceProp* device,
                                                         const cudaOccDeviceState* state) {
  int percent = state->carveoutConfig;
  if (percent == SHAREDMEM_CARVEOUT_DEFAULT)
    percent = state->cacheConfig == CACHE_PREFER_L1      ? 0
              : state->cacheConfig == CACHE_PREFER_EQUAL ? 50
                                                         : 100;
  return hipbuild_occ_carve(device, device->sharedMemPerMultiprocessor * percent / 100);
}

static HIPBUILD_OCC_INLINE size_t hipbuild_occ_most_shared(const cudaOccDeviceProp* device,
                                                           const cudaOccFuncAttributes* kernel) {
  int opts_in = device->computeMajor >= 7 && kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN;
  return device->reservedSharedMemPerBlock +
         (opts_in ? device->sharedMemPerBlockOptin : device->sharedMemPerBlock);
}

static HIPBUILD_OCC_INLINE int hipbuild_occ_by_shared_memory(const cudaOccDeviceProp* device,
                                                             const cudaOccFuncAttributes* kernel,
                                                             const cudaOccDeviceState* state,
                                                             size_t dynamic, size_t allocated) {
  size_t available = hipbuild_occ_preferred(device, state);
  if (allocated > hipbuild_occ_most_shared(device, kernel) ||
      (kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN &&
       dynamic > kernel->maxDynamicSharedSizeBytes))
    return 0;
  if (!allocated) return INT_MAX;
  return (int)((allocated > available ? hipbuild_occ_carve(device, allocated) : available) /
               allocated);
}

static HIPBUILD_OCC_INLINE void hipbuild_occ_limit(cudaOccResult* result, int blocks,
                                                   unsigned factor) {
  if (blocks < result->activeBlocksPerMultiprocessor) {
    result->activeBlocksPerMultiprocessor = blocks;
    // In NVIDIA's answers, a lower limit from barriers leaves the other factors standing.
    if (factor != OCC_LIMIT_BARRIERS) result->limitingFactors = 0;
  }
  if (blocks == result->activeBlocksPerMultiprocessor) result->limitingFactors |= factor;
}
