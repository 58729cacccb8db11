// Asking about kernels.
#include <algorithm>

#include "api/registry.h"
#include "device/launch.h"

using namespace sim;

namespace {

hipFuncAttributes attributes_of(const Kernel& kernel) {
  hipFuncAttributes result{};
  result.binaryVersion = result.ptxVersion = 10 * target().major + target().minor;
  result.localSizeBytes = kernel.descriptor->scratch_bytes;
  result.sharedSizeBytes = kernel.descriptor->lds_bytes;
  result.maxDynamicSharedSizeBytes = kLdsBytes - kernel.descriptor->lds_bytes;
  result.maxThreadsPerBlock = kernel.max_block_size;
  result.numRegs = kernel.vgpr_count;
  return result;
}

int attribute_of(const Kernel& kernel, hipFunction_attribute attribute) {
  const hipFuncAttributes all = attributes_of(kernel);
  // clang-format off
  switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_BINARY_VERSION: return all.binaryVersion;
    case HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA: return all.cacheModeCA;
    case HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return all.constSizeBytes;
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return all.localSizeBytes;
    case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return all.maxDynamicSharedSizeBytes;
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return all.maxThreadsPerBlock;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS: return all.numRegs;
    case HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return all.preferredShmemCarveout;
    case HIP_FUNC_ATTRIBUTE_PTX_VERSION: return all.ptxVersion;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return all.sharedSizeBytes;
    default: fail(hipErrorInvalidValue);
  }
  // clang-format on
}

void count_blocks(int* blocks, const Kernel& kernel, int block_size, size_t dynamic_lds_bytes) {
  require(block_size > 0);
  output(blocks, blocks_per_compute_unit(kernel, block_size, dynamic_lds_bytes));
}

void suggest_shape(int* grid_size, int* block_size, const Kernel& kernel, size_t dynamic_lds_bytes,
                   int block_size_limit) {
  int threads = kernel.max_block_size;
  if (block_size_limit > 0) threads = std::min(threads, block_size_limit);
  output(block_size, threads);
  output(grid_size, kComputeUnits * blocks_per_compute_unit(kernel, threads, dynamic_lds_bytes));
}

}  // namespace

// Older headers lack this call.
extern "C" hipError_t hipGetFuncBySymbol(hipFunction_t* handle, const void* function) {
  return api_call([&] { output(handle, handle_of(find_kernel(function))); });
}

const char* hipKernelNameRef(const hipFunction_t function) {
  return function ? kernel_of(function).name.c_str() : nullptr;
}

const char* hipKernelNameRefByPtr(const void* function, hipStream_t) {
  const char* name = nullptr;
  static_cast<void>(api_call([&] { name = find_kernel(function).name.c_str(); }));
  return name;
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  return api_call([&] { output(value, attribute_of(kernel_of(function), attribute)); });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* function) {
  return api_call([&] { output(attributes, attributes_of(find_kernel(function))); });
}

hipError_t hipFuncSetAttribute(const void* function, hipFuncAttribute attribute, int value) {
  return api_call([&] {
    const int most = attributes_of(find_kernel(function)).maxDynamicSharedSizeBytes;
    if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize)
      require(value >= 0 && value <= most);
  });
}

hipError_t hipFuncSetCacheConfig(const void*, hipFuncCache_t) { return hipSuccess; }
hipError_t hipFuncSetSharedMemConfig(const void*, hipSharedMemConfig) { return hipSuccess; }

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                        int block_size, size_t dynamic_lds_bytes) {
  return api_call(
      [&] { count_blocks(blocks, find_kernel(function), block_size, dynamic_lds_bytes); });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                 int block_size,
                                                                 size_t dynamic_lds_bytes,
                                                                 unsigned) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size,
                                                      dynamic_lds_bytes);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function,
                                                              int block_size,
                                                              size_t dynamic_lds_bytes) {
  return api_call(
      [&] { count_blocks(blocks, kernel_of(function), block_size, dynamic_lds_bytes); });
}

hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, const void* function,
                                             size_t dynamic_lds_bytes, int block_size_limit) {
  return api_call([&] {
    suggest_shape(grid_size, block_size, find_kernel(function), dynamic_lds_bytes,
                  block_size_limit);
  });
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size,
                                                   hipFunction_t function, size_t dynamic_lds_bytes,
                                                   int block_size_limit) {
  return api_call([&] {
    suggest_shape(grid_size, block_size, kernel_of(function), dynamic_lds_bytes, block_size_limit);
  });
}
