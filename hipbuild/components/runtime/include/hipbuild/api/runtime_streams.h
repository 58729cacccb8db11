// Streams, events and graphs, where CUDA 12's signatures differ from HIP's.
#pragma once

static inline hipError_t cudaEventCreate(hipEvent_t* event) { return hipEventCreate(event); }

static inline hipError_t cudaStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                                             unsigned flags HIPBUILD_DEFAULT(0)) {
  return hipStreamWaitEvent(stream, event, flags);
}

static inline hipError_t cudaGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                              unsigned long long flags HIPBUILD_DEFAULT(0)) {
  return hipGraphInstantiateWithFlags(executable, graph, flags);
}

typedef struct cudaGraphExecUpdateResultInfo_st {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  hipGraphNode_t errorFromNode;
} cudaGraphExecUpdateResultInfo;

static inline hipError_t cudaGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                             cudaGraphExecUpdateResultInfo* info) {
  if (!info) return hipErrorInvalidValue;
  memset(info, 0, sizeof *info);
  return hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}

// HIP's has the same members in another order, which a braced list would fill without complaint.
typedef struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value;
  unsigned elementSize;
  size_t width;
  size_t height;
} cudaMemsetParams;

#define HIPBUILD_COPY_MEMSET(to, from)                                          \
  ((to).dst = (from).dst, (to).pitch = (from).pitch, (to).value = (from).value, \
   (to).elementSize = (from).elementSize, (to).width = (from).width, (to).height = (from).height)

static inline hipError_t cudaGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph,
                                                const hipGraphNode_t* dependencies, size_t count,
                                                const cudaMemsetParams* parameters) {
  hipMemsetParams hip;
  HIPBUILD_COPY_MEMSET(hip, *parameters);
  return hipGraphAddMemsetNode(node, graph, dependencies, count, &hip);
}

static inline hipError_t cudaGraphMemsetNodeGetParams(hipGraphNode_t node,
                                                      cudaMemsetParams* parameters) {
  hipMemsetParams hip;
  const hipError_t status = hipGraphMemsetNodeGetParams(node, &hip);
  if (status == hipSuccess) HIPBUILD_COPY_MEMSET(*parameters, hip);
  return status;
}

static inline hipError_t cudaGraphMemsetNodeSetParams(hipGraphNode_t node,
                                                      const cudaMemsetParams* parameters) {
  hipMemsetParams hip;
  HIPBUILD_COPY_MEMSET(hip, *parameters);
  return hipGraphMemsetNodeSetParams(node, &hip);
}

static inline hipError_t cudaGraphExecMemsetNodeSetParams(hipGraphExec_t executable,
                                                          hipGraphNode_t node,
                                                          const cudaMemsetParams* parameters) {
  hipMemsetParams hip;
  HIPBUILD_COPY_MEMSET(hip, *parameters);
  return hipGraphExecMemsetNodeSetParams(executable, node, &hip);
}

#undef HIPBUILD_COPY_MEMSET

#ifdef __cplusplus

static inline hipError_t cudaEventCreate(hipEvent_t* event, unsigned flags) {
  return hipEventCreateWithFlags(event, flags);
}

// CUDA 11's signatures, which CUDA 12 keeps as overloads.
static inline hipError_t cudaGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph,
                                              hipGraphNode_t* culprit, char* log, size_t size) {
  return hipGraphInstantiate(executable, graph, culprit, log, size);
}

static inline hipError_t cudaGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                             hipGraphNode_t* culprit,
                                             hipGraphExecUpdateResult* result) {
  return hipGraphExecUpdate(executable, graph, culprit, result);
}

#endif
