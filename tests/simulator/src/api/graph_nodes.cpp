// The calls that take a node of any kind.
#include "api/graph.h"

#if HIP_VERSION >= 60100000

hipError_t hipGraphAddNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                           size_t count, hipGraphNodeParams* request) {
  switch (request->type) {
    case hipGraphNodeTypeKernel:
      return hipGraphAddKernelNode(node, graph, after, count, &request->kernel);
    case hipGraphNodeTypeMemcpy:
      return hipGraphAddMemcpyNode(node, graph, after, count, &request->memcpy.copyParams);
    case hipGraphNodeTypeMemset:
      return hipGraphAddMemsetNode(node, graph, after, count, &request->memset);
    case hipGraphNodeTypeHost:
      return hipGraphAddHostNode(node, graph, after, count, &request->host);
    case hipGraphNodeTypeGraph:
      return hipGraphAddChildGraphNode(node, graph, after, count, request->graph.graph);
    case hipGraphNodeTypeEmpty:
      return hipGraphAddEmptyNode(node, graph, after, count);
    default:
      return sim::api_call([] { sim::require(false, hipErrorNotSupported); });
  }
}

#endif
