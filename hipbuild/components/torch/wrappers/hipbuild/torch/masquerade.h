// For releases of torch whose ROCm build moves c10::cuda to c10::hip. There the classes with plain
// HIP names belong to the device type "hip", and tensors need those that masquerade as CUDA.
#pragma once
#pragma GCC system_header

#include <ATen/hip/impl/HIPCachingAllocatorMasqueradingAsCUDA.h>
#include <ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h>
#include <ATen/hip/impl/HIPStreamMasqueradingAsCUDA.h>
#include <c10/hip/HIPGuard.h>

namespace c10::cuda {
using namespace ::c10::hip;

namespace CUDACachingAllocator {
using namespace ::c10::hip::HIPCachingAllocator;
using ::c10::hip::HIPCachingAllocatorMasqueradingAsCUDA::get;

inline void recordStream(const DataPtr& memory, ::c10::hip::HIPStreamMasqueradingAsCUDA stream) {
  ::c10::hip::HIPCachingAllocatorMasqueradingAsCUDA::recordStreamMasqueradingAsCUDA(memory, stream);
}
}  // namespace CUDACachingAllocator
}  // namespace c10::cuda
