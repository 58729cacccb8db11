// Contexts. HIP has one for each device, which every call that makes or retains one returns.
#pragma once

HIPBUILD_RARE hipError_t hipbuild_refuse_part_of_device(void) {
  return hipbuild_not_supported("a context for a part of a GPU has no counterpart in ROCm");
}

#define HIPBUILD_CREATE_PART_CONTEXT(call, context, parts, count, flags, device) \
  (count > 0 ? hipbuild_refuse_part_of_device() : call(context, flags, device))

#define HIPBUILD_CREATE_CONTEXT(call, context, how, flags, device)                              \
  (how && (how->numExecAffinityParams > 0 || how->cigParams) ? hipbuild_refuse_part_of_device() \
                                                             : call(context, flags, device))

static inline hipError_t hipbuild_context_of(hipCtx_t* context, hipDevice_t device) {
  const hipError_t status = hipDevicePrimaryCtxRetain(context, device);
  return status == hipSuccess ? hipDevicePrimaryCtxRelease(device) : status;
}

// Null stands for the current context.
static inline hipError_t hipbuild_context_device(hipDevice_t* device, hipCtx_t context) {
  int count = 0;
  if (!context || !device) return hipGetDevice(device);
  hipError_t status = hipGetDeviceCount(&count);
  for (hipDevice_t each = 0; each < count && status == hipSuccess; each++) {
    hipCtx_t own = NULL;
    status = hipbuild_context_of(&own, each);
    if (own == context) return *device = each, status;
  }
  return status == hipSuccess ? hipErrorInvalidContext : status;
}

static inline hipError_t hipbuild_context_id(hipCtx_t context, unsigned long long* id) {
  hipDevice_t device;
  const hipError_t status = hipbuild_context_device(id ? &device : NULL, context);
  if (status == hipSuccess) *id = device + 1ull;
  return status;
}

// CUDA's contexts have had this version since 3.2.
static inline hipError_t hipbuild_context_version(hipCtx_t context, unsigned* version) {
  hipDevice_t device;
  const hipError_t status = hipbuild_context_device(version ? &device : NULL, context);
  if (status == hipSuccess) *version = 3020;
  return status;
}

static inline hipError_t hipbuild_synchronize_context(hipCtx_t context) {
  hipDevice_t device;
  const hipError_t status = hipbuild_context_device(&device, context);
  return status == hipSuccess ? HIPBUILD_ON_DEVICE(device, hipDeviceSynchronize()) : status;
}

static inline hipError_t hipbuild_stream_context(hipStream_t stream, hipCtx_t* context) {
  const int device = hipGetStreamDeviceId(stream);
  return device < 0 ? hipErrorInvalidHandle : hipbuild_context_of(context, device);
}
