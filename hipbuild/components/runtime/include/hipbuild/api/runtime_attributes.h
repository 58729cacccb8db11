// The attributes of launches, kernels and streams, and the device's limits. Most are hints.
#pragma once

#include <hipbuild/api/runtime_limits.h>

HIPBUILD_RARE hipError_t hipbuild_refuse_clusters(void) {
  return hipbuild_not_supported("AMD GPUs have no clusters of more than one block");
}

// `value` is either API's union. Sets `is_cooperative` if that is the attribute.
static inline hipError_t hipbuild_read_attribute(int which, const void* value,
                                                 int* is_cooperative) {
  cudaLaunchAttributeValue given;
  if (!value) return hipbuild_keep_error(hipErrorInvalidValue);
  memcpy((void*)&given, value, sizeof given);
  if (which == cudaLaunchAttributeCooperative) *is_cooperative = given.cooperative;
  if (which == cudaLaunchAttributeClusterDimension &&
      (given.clusterDim.x > 1 || given.clusterDim.y > 1 || given.clusterDim.z > 1))
    return hipbuild_refuse_clusters();
#if HIPBUILD_CUDA_VERSION >= 12040
  if (which == cudaLaunchAttributeDeviceUpdatableKernelNode &&
      given.deviceUpdatableKernelNode.deviceUpdatable)
    return hipbuild_not_supported("AMD GPUs cannot change a graph from a kernel");
#endif
  return hipSuccess;
}

// These events may be recorded while a kernel runs, and at the latest when it ends.
static inline hipError_t hipbuild_record_attribute(int which, const void* value,
                                                   hipStream_t stream) {
  cudaLaunchAttributeValue given;
  memcpy((void*)&given, value, sizeof given);
  if (which == cudaLaunchAttributeProgrammaticEvent)
    return hipEventRecord(given.programmaticEvent.event, stream);
#if HIPBUILD_CUDA_VERSION >= 12030
  if (which == cudaLaunchAttributeLaunchCompletionEvent)
    return hipEventRecord(given.launchCompletionEvent.event, stream);
#endif
  return hipSuccess;
}

// Returns from its function, after a launch that names `is_cooperative`. The two APIs give an
// attribute's value different names.
#define HIPBUILD_LAUNCH_AS_CONFIGURED(config, value, stream, launch)                              \
  int is_cooperative = 0;                                                                         \
  hipError_t status = hipSuccess;                                                                 \
  for (unsigned at = 0; at < config->numAttrs && status == hipSuccess; at++)                      \
    status =                                                                                      \
        hipbuild_read_attribute(config->attrs[at].id, &config->attrs[at].value, &is_cooperative); \
  if (status == hipSuccess) status = (hipError_t)(launch);                                        \
  for (unsigned at = 0; at < config->numAttrs && status == hipSuccess; at++)                      \
    status = hipbuild_record_attribute(config->attrs[at].id, &config->attrs[at].value, stream);   \
  return status

// A kernel's attributes from this one on concern clusters, and both APIs number them alike.
enum { hipbuild_first_cluster_attribute = cudaFuncAttributeClusterDimMustBeSet };

static inline hipError_t hipbuild_set_cluster_attribute(int which, int value) {
  const int is_size = which >= (int)cudaFuncAttributeRequiredClusterWidth &&
                      which <= (int)cudaFuncAttributeRequiredClusterDepth;
  return is_size && value > 1 ? hipbuild_refuse_clusters() : hipSuccess;
}

#define HIPBUILD_GET_STREAM_ATTRIBUTE(stream, which, value)       \
  (!value ? hipErrorInvalidValue                                  \
          : (memset((void*)value, 0, sizeof *value),              \
             (int)which == cudaLaunchAttributePriority            \
                 ? hipStreamGetPriority(stream, &value->priority) \
                 : hipSuccess))

// ROCm has the stack's and the heap's limits. Its printf has no buffer to fill, kernels cannot
// launch others, and the rest tune the cache. Those are only remembered, and begin as CUDA's.
HIPBUILD_PROCESS_WIDE size_t hipbuild_limits[] = {0, 1 << 20, 0, 2, 2048, 64, 0};

static inline int hipbuild_is_remembered(hipLimit_t limit) {
  return limit != hipLimitMallocHeapSize && (int)limit >= (int)cudaLimitPrintfFifoSize &&
         (int)limit <= (int)cudaLimitPersistingL2CacheSize;
}

static inline hipError_t hipbuild_get_limit(size_t* value, hipLimit_t limit) {
  if (!value || !hipbuild_is_remembered(limit)) return hipDeviceGetLimit(value, limit);
  *value = __atomic_load_n(&hipbuild_limits[limit], __ATOMIC_RELAXED);
  return hipSuccess;
}

// CUDA holds the part of the cache that is set aside to the device's most, which is none.
#define HIPBUILD_SET_LIMIT(call, limit, value)         \
  (!hipbuild_is_remembered(limit) ? call(limit, value) \
   : (int)limit == (int)cudaLimitPersistingL2CacheSize \
       ? hipSuccess                                    \
       : (__atomic_store_n(&hipbuild_limits[limit], value, __ATOMIC_RELAXED), hipSuccess))
