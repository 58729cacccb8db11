// Capturing the work of streams into a graph, and what a capture forbids.
#include <algorithm>
#include <utility>

#include "api/streams.h"

using namespace sim;

namespace {

struct Captures {
  std::vector<std::shared_ptr<Capture>> live;
  u64 begun = 0;
};

std::vector<std::shared_ptr<Capture>>& live_captures() { return singleton<Captures>().live; }

thread_local hipStreamCaptureMode thread_mode = hipStreamCaptureModeGlobal;

// Spoils the captures that `is_affected` picks, and raises the error if there are any.
void spoil(const std::function<bool(const Capture&)>& is_affected, hipError_t error) {
  bool any = false;
  for (const auto& capture : live_captures()) {
    if (is_affected(*capture)) any = capture->is_invalid = true;
  }
  require(!any, error);
}

hipStreamCaptureStatus status_of(const CapturePoint& point) {
  if (!point.is_live()) return hipStreamCaptureStatusNone;
  return point.capture->is_invalid ? hipStreamCaptureStatusInvalidated
                                   : hipStreamCaptureStatusActive;
}

// Whether every node leads to where the origin has got to.
bool is_joined(ihipGraph& graph, std::vector<hipGraphNode_t> followed) {
  for (const hipGraphNode& node : graph.nodes) {
    followed.insert(followed.end(), node.dependencies.begin(), node.dependencies.end());
  }
  std::sort(followed.begin(), followed.end());
  return size_t(std::unique(followed.begin(), followed.end()) - followed.begin()) ==
         graph.nodes.size();
}

}  // namespace

void sim::enqueue(hipStream_t stream, Work work) {
  CapturePoint& point = stream_of(stream).point;
  if (!point.is_live()) return work.run();
  require(!point.capture->is_invalid, hipErrorStreamCaptureInvalidated);
  point.nodes = {point.capture->graph->add(std::move(work), point.nodes)};
}

hipError_t sim::stream_call(hipStream_t stream, const std::function<Work()>& make) {
  return api_call([&] { enqueue(stream, make()); });
}

hipError_t sim::blocking_call(const std::function<Work()>& make) {
  return api_call([&] {
    spoil([](const Capture&) { return true; }, hipErrorStreamCaptureImplicit);
    make().run();
  });
}

void sim::refuse_during_capture() {
  const auto forbids = [](const Capture& capture) {
    const auto mode = std::max(thread_mode, capture.mode);  // The more lenient.
    const bool is_own = capture.thread == std::this_thread::get_id();
    return mode == hipStreamCaptureModeGlobal ||
           (mode == hipStreamCaptureModeThreadLocal && is_own);
  };
  spoil(forbids, hipErrorStreamCaptureUnsupported);
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  return api_call([&] {
    CapturePoint& point = stream_of(stream).point;
    require(&point != &stream_of(nullptr).point, hipErrorStreamCaptureUnsupported);
    require(!point.is_live(), hipErrorIllegalState);
    Capture capture{std::make_unique<ihipGraph>(), stream, mode, std::this_thread::get_id(),
                    ++singleton<Captures>().begun};
    point = {live_captures().emplace_back(std::make_shared<Capture>(std::move(capture))), {}};
  });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* result) {
  return api_call([&] {
    output(result, nullptr);
    const CapturePoint& point = stream_of(stream).point;
    require(point.is_live(), hipErrorIllegalState);
    Capture& capture = *point.capture;
    require(capture.origin == stream, hipErrorStreamCaptureUnmatched);
    require(
        capture.mode == hipStreamCaptureModeRelaxed || capture.thread == std::this_thread::get_id(),
        hipErrorStreamCaptureWrongThread);
    std::unique_ptr<ihipGraph> graph = std::move(capture.graph);
    live_captures().erase(std::find(live_captures().begin(), live_captures().end(), point.capture));
    require(!capture.is_invalid, hipErrorStreamCaptureInvalidated);
    require(is_joined(*graph, point.nodes), hipErrorStreamCaptureUnjoined);
    *result = graph.release();
  });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return hipStreamGetCaptureInfo(stream, status, nullptr);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status,
                                   unsigned long long* id) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus* status,
                                      unsigned long long* id, hipGraph_t* graph,
                                      const hipGraphNode_t** nodes, size_t* count) {
  return api_call([&] {
    const CapturePoint& point = stream_of(stream).point;
    output(status, status_of(point));
    if (*status != hipStreamCaptureStatusActive) return;
    if (id) *id = point.capture->id;
    if (graph) *graph = point.capture->graph.get();
    if (nodes) *nodes = point.nodes.data();
    if (count) *count = point.nodes.size();
  });
}

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t* nodes,
                                              size_t count, unsigned flags) {
  return api_call([&] {
    CapturePoint& point = stream_of(stream).point;
    require(point.is_live(), hipErrorIllegalState);
    require(nodes || count == 0);
    const std::vector<hipGraphNode_t> given(nodes, nodes + count);
    if (flags == hipStreamSetCaptureDependencies) point.nodes.clear();
    point.nodes.insert(point.nodes.end(), given.begin(), given.end());
  });
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  return api_call([&] {
    require(mode != nullptr);
    std::swap(*mode, thread_mode);
  });
}
