// Work, which a stream does at once, and graphs, which keep it for later.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "api/api.h"

namespace sim {

struct Work {
  hipGraphNodeType type;
  std::function<void()> run;
  // Of a kernel. It leads to the Work's own copy of the arguments.
  std::shared_ptr<const hipKernelNodeParams> kernel = nullptr;
};

Work host_work(hipHostFn_t function, void* data);
Work record_work(hipEvent_t event);
Work kernel_work(const hipKernelNodeParams* request);

}  // namespace sim

// HIP leaves these types for the runtime to define.
struct hipGraphNode {
  hipGraph_t graph;
  sim::Work work;
  std::vector<hipGraphNode_t> dependencies;
};

struct ihipGraph {
  hipGraphNode_t add(sim::Work work, std::vector<hipGraphNode_t> dependencies);
  std::vector<hipGraphNode_t> dependents(hipGraphNode_t node);

  std::list<hipGraphNode> nodes;
};
