// Programming Guide, "CUDA Graphs" and "Stream Ordered Memory Allocator": graphs, captured and
// built by hand, what a capture forbids, and memory pools. The numbers are plain arithmetic.
#include <cstdint>
#include <cstdio>

__global__ void affine(int* values, int factor, int addend) {
  values[threadIdx.x] = values[threadIdx.x] * factor + addend;
}

__global__ void add(int* to, const int* from) { to[threadIdx.x] += from[threadIdx.x]; }

constexpr int kCount = 96;
constexpr size_t kBytes = kCount * sizeof(int);
int *a, *b;
cudaStream_t stream, side;

int last_of(const int* values) {
  int value = -1;
  cudaStreamSynchronize(stream);
  cudaMemcpy(&value, values + kCount - 1, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

void say(const char* what, cudaError_t error) {
  printf("%s: %s\n", what, cudaGetErrorName(error));
  cudaGetLastError();
}

cudaGraph_t capture_fork_and_join(int addend) {
  cudaEvent_t fork, join;
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  affine<<<1, kCount, 0, stream>>>(a, 2, addend);
  cudaEventRecord(fork, stream);
  cudaStreamWaitEvent(side, fork);
  cudaMemsetAsync(b, 0, kBytes, side);
  affine<<<1, kCount, 0, side>>>(b, 1, 100);
  cudaEventRecord(join, side);
  affine<<<1, kCount, 0, stream>>>(a, 3, 0);
  cudaStreamWaitEvent(stream, join);
  add<<<1, kCount, 0, stream>>>(a, b);
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

void captured() {
  cudaGraph_t graph = capture_fork_and_join(1);
  size_t nodes = 0, roots = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  printf("captured %zu nodes, %zu root, and ran none: %d\n", nodes, roots, last_of(a));
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(exec, stream);
  cudaGraphLaunch(exec, stream);
  printf("launched twice: %d\n", last_of(a));
  cudaGraphExecUpdateResultInfo update;
  say("update", cudaGraphExecUpdate(exec, capture_fork_and_join(5), &update));
  cudaGraphLaunch(exec, stream);
  printf("updated: %d\n", last_of(a));
  cudaGraphExecDestroy(exec);
}

void built_by_hand() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t fill, kernel, copy, call;
  int factor = 2, addend = 7, *result;
  cudaMallocHost(&result, sizeof *result);
  void* arguments[] = {&a, &factor, &addend};
  cudaKernelNodeParams launch = {};
  launch.func = (void*)affine;
  launch.gridDim = 1;
  launch.blockDim = kCount;
  launch.kernelParams = arguments;
  const cudaMemsetParams ones = {a, 0, 1, sizeof(int), kCount, 1};
  const cudaHostNodeParams report = {[](void* at) { printf("host node: %d\n", *(int*)at); },
                                     result};
  cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
  cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, result, a, sizeof(int), cudaMemcpyDefault);
  cudaGraphAddHostNode(&call, graph, &copy, 1, &report);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &ones);
#if CUDART_VERSION >= 13000
  cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1);
#else
  cudaGraphAddDependencies(graph, &fill, &kernel, 1);
#endif
  addend = 8;  // The node has its own copy.
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
  cudaGraphExecKernelNodeSetParams(exec, kernel, &launch);
  cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
  cudaGraphNodeType type;
  cudaGraphNodeGetType(copy, &type);
  cudaGraphKernelNodeGetParams(kernel, &launch);
  printf("copy node %d, kept argument %d\n", type == cudaGraphNodeTypeMemcpy,
         *(int*)launch.kernelParams[2]);
}

void forbidden() {
  cudaGraph_t graph;
  void* memory;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  say("allocating in a capture", cudaMalloc(&memory, 4));
  say("ending it", cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  say("allocating in a relaxed one", cudaMalloc(&memory, 4));
  say("waiting for it", cudaStreamSynchronize(stream));
  say("ending it", cudaStreamEndCapture(stream, &graph));
}

void pools() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  uint64_t threshold = 1 << 24, used = 0, after = 1, peak = 0;
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  int* piece;
  cudaMallocFromPoolAsync(&piece, 4096, pool, stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaFreeAsync(piece, stream);
  cudaStreamSynchronize(stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &after);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  printf("pool used %d then %d, peak %d, threshold %d\n", int(used), int(after), int(peak),
         int(threshold));

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&piece, kBytes, stream);
  cudaMemcpyAsync(piece, a, kBytes, cudaMemcpyDeviceToDevice, stream);
  add<<<1, kCount, 0, stream>>>(a, piece);
  cudaFreeAsync(piece, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, stream);
  cudaGraphLaunch(exec, stream);
  printf("doubled twice in a graph's own memory: %d\n", last_of(a));
}

int main() {
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  cudaMalloc(&a, kBytes);
  cudaMalloc(&b, kBytes);
  cudaMemset(a, 0, kBytes);
  captured();
  built_by_hand();
  forbidden();
  pools();
  say("at the end", cudaGetLastError());
}
