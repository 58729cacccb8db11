// The calls behind CUDA's driver API: devices, contexts and copies with a fixed direction.
#include <vector>

#include "api/arrays.h"
#include "api/transfer.h"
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

Work rectangle_copy(const hip_Memcpy2D* copy) {
  require(copy != nullptr);
  const auto rows = [](hipMemoryType type, const void* host, void* device, hipArray_t array,
                       size_t pitch, hipPos origin) {
    if (type == hipMemoryTypeArray) return rows_of(array, origin);
    return Rows(type == hipMemoryTypeHost ? host : device, pitch, 0, origin);
  };
  return copy_work(rows(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstArray,
                        copy->dstPitch, {copy->dstXInBytes, copy->dstY, 0}),
                   rows(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcArray,
                        copy->srcPitch, {copy->srcXInBytes, copy->srcY, 0}),
                   {copy->WidthInBytes, copy->Height, 1}, hipMemcpyDefault);
}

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

hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  return api_call([&] {
    require_device(device);
    output(major, target().major);
    output(minor, target().minor);
  });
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

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HostSource from, size_t bytes,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemcpyParam2D(const hip_Memcpy2D* copy) {
  return blocking_call([&] { return rectangle_copy(copy); });
}

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* copy, hipStream_t stream) {
  return stream_call(stream, [&] { return rectangle_copy(copy); });
}
