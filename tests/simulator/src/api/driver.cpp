// The calls behind CUDA's driver API: devices, contexts and copies with a fixed direction.
#include <vector>

#include "api/api.h"
#include "device/target.h"

using namespace sim;

// There is one device, so every context is the same one.
struct ihipCtx_t {};

namespace {

#if HIP_VERSION_MAJOR >= 7
using HostSource = const void*;
#else
using HostSource = void*;
#endif

ihipCtx_t the_context;
thread_local std::vector<hipCtx_t> context_stack;

}  // namespace

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  return api_call([&] {
    require_device(ordinal);
    output(device, ordinal);
  });
}

hipError_t hipDeviceGetName(char* name, int size, hipDevice_t device) {
  return api_call([&] {
    require_device(device);
    require(name && size > 0);
    std::snprintf(name, size, "Simulated %s", target().name);
  });
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  hipDeviceProp_t properties;
  if (const hipError_t error = hipGetDeviceProperties(&properties, device)) return error;
  return api_call([&] { output(bytes, properties.totalGlobalMem); });
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  return api_call([&] {
    require_device(device);
    output(context, &the_context);
  });
}

hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) {
  return api_call([&] { require_device(device); });
}

hipError_t hipCtxPushCurrent(hipCtx_t context) {
  return api_call([&] {
    require(context == &the_context, hipErrorInvalidContext);
    context_stack.push_back(context);
  });
}

hipError_t hipCtxPopCurrent(hipCtx_t* context) {
  return api_call([&] {
    require(!context_stack.empty(), hipErrorInvalidContext);
    if (context) *context = context_stack.back();
    context_stack.pop_back();
  });
}

hipError_t hipCtxCreate(hipCtx_t* context, unsigned, hipDevice_t device) {
  return api_call([&] {
    require_device(device);
    output(context, &the_context);
    context_stack.push_back(&the_context);
  });
}

hipError_t hipCtxDestroy(hipCtx_t context) {
  return api_call([&] {
    require(context == &the_context, hipErrorInvalidContext);
    if (!context_stack.empty()) context_stack.pop_back();
  });
}

hipError_t hipCtxSetCurrent(hipCtx_t context) {
  return api_call([&] {
    if (!context_stack.empty()) context_stack.pop_back();
    if (context) context_stack.push_back(context);
  });
}

hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  return api_call([&] { output(context, &the_context); });
}

hipError_t hipCtxGetDevice(hipDevice_t* device) { return hipGetDevice(device); }

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, HostSource from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HostSource from, size_t bytes, hipStream_t) {
  return hipMemcpyHtoD(to, from, bytes);
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes, hipStream_t) {
  return hipMemcpyDtoH(to, from, bytes);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes, hipStream_t) {
  return hipMemcpyDtoD(to, from, bytes);
}

hipError_t hipMemcpyParam2D(const hip_Memcpy2D* copy) {
  if (!copy || copy->srcMemoryType == hipMemoryTypeArray ||
      copy->dstMemoryType == hipMemoryTypeArray) {
    return api_call([] { require(false); });
  }
  void* to = copy->dstMemoryType == hipMemoryTypeHost ? copy->dstHost : copy->dstDevice;
  const void* from = copy->srcMemoryType == hipMemoryTypeHost ? copy->srcHost : copy->srcDevice;
  return hipMemcpy2D(static_cast<u8*>(to) + copy->dstY * copy->dstPitch + copy->dstXInBytes,
                     copy->dstPitch,
                     static_cast<const u8*>(from) + copy->srcY * copy->srcPitch + copy->srcXInBytes,
                     copy->srcPitch, copy->WidthInBytes, copy->Height, hipMemcpyDefault);
}

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* copy, hipStream_t) {
  return hipMemcpyParam2D(copy);
}
