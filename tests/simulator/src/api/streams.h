// Streams. Nothing is ever pending on one: it does its work at once, or adds it to a graph.
#pragma once

#include <thread>

#include "api/graph.h"

namespace sim {

// What the streams that are being captured into one graph share.
struct Capture {
  std::unique_ptr<ihipGraph> graph;  // Null once the capture has ended.
  hipStream_t origin;
  hipStreamCaptureMode mode;
  std::thread::id thread;
  u64 id;
  bool is_invalid = false;
};

// A place in a capture: the nodes that come just before it.
struct CapturePoint {
  bool is_live() const { return capture && capture->graph; }

  std::shared_ptr<Capture> capture;
  std::vector<hipGraphNode_t> nodes;
};

}  // namespace sim

struct ihipStream_t {
  unsigned flags;
  int priority;
  sim::CapturePoint point = {};
};

namespace sim {

// Also for the reserved handles. Raises an error for one that is not a stream's.
ihipStream_t& stream_of(hipStream_t handle);

void enqueue(hipStream_t stream, Work work);

// The whole of an entry point that puts work on a stream, and of one that waits for its work.
hipError_t stream_call(hipStream_t stream, const std::function<Work()>& make);
hipError_t blocking_call(const std::function<Work()>& make);

// For calls such as hipMalloc, which a capture forbids unless it is relaxed.
void refuse_during_capture();

}  // namespace sim
