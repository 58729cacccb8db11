// Launch attributes, and the descriptions of graph nodes in both APIs and both CUDA versions.
#include <cuda.h>
#include <cuda_runtime.h>
#include <string.h>

#include "check.h"

extern "C" __global__ void count(int* total, int step) {
  atomicAdd(total, step * (1 + blockIdx.y));
}

static int* total;
static int step = 1;
static void* arguments[] = {&total, &step};

static int taken() {
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  const int value = *total;
  *total = 0;
  return value;
}

static int run(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload};
  how.result_out = cudaGraphInstantiateError;
  CHECK(cudaGraphInstantiateWithParams(&executable, graph, &how) == cudaSuccess &&
        how.result_out == cudaGraphInstantiateSuccess);
  CHECK(cudaGraphLaunch(executable, 0) == cudaSuccess);
  return taken();
}

static void attributes(CUfunction function) {
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaLaunchAttribute wishes[3] = {};
  wishes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  wishes[0].val.programmaticStreamSerializationAllowed = 1;
  wishes[1].id = cudaLaunchAttributeProgrammaticEvent;
  wishes[1].val.programmaticEvent.event = event;
  wishes[2].id = cudaLaunchAttributeClusterDimension;
  wishes[2].val.clusterDim = {1, 1, 1};
  const cudaLaunchConfig_t how = {dim3(2), dim3(3), 0, 0, wishes, 3};
  CHECK(cudaLaunchKernelEx(&how, count, total, 2) == cudaSuccess);
  CHECK(cudaEventSynchronize(event) == cudaSuccess && taken() == 12);
  wishes[2].val.clusterDim.x = 2;
  CHECK(cudaLaunchKernelEx(&how, count, total, 2) == cudaErrorNotSupported);
  CHECK(cudaGetLastError() == cudaErrorNotSupported && taken() == 0);

  CUlaunchAttribute wish = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
  wish.value.cooperative = 1;
  const CUlaunchConfig config = {1, 2, 1, 5, 1, 1, 0, 0, &wish, 1};
  CHECK(cuLaunchKernelEx(&config, function, arguments, NULL) == CUDA_SUCCESS && taken() == 15);

  cudaFuncAttributes found;
  memset(&found, 1, sizeof found);
  CHECK(cudaFuncSetAttribute(count, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) ==
        cudaSuccess);
  CHECK(cudaFuncGetAttributes(&found, count) == cudaSuccess && found.maxThreadsPerBlock == 1024);
  CHECK(found.requiredClusterWidth == 0 && found.ptxVersion == 80);
  int version = 0;
  cuFuncGetAttribute(&version, CU_FUNC_ATTRIBUTE_BINARY_VERSION, function);
  const char *by_address = "", *by_handle = "";
  cudaFuncGetName(&by_address, (const void*)count);
  cuFuncGetName(&by_handle, function);
  CHECK(version == 80 && !strcmp(by_address, "count") && !strcmp(by_handle, "count"));
}

static void runtime_nodes() {
  cudaGraph_t graph;
  cudaGraphNode_t filling, counting, from, to;
  cudaGraphCreate(&graph, 0);
  const cudaKernelNodeParams kernel = {(void*)count, dim3(1, 2), dim3(4), 0, arguments, NULL};
  CHECK(cudaGraphAddKernelNode(&counting, graph, NULL, 0, &kernel) == cudaSuccess);
  cudaKernelNodeParams back;
  CHECK(cudaGraphKernelNodeGetParams(counting, &back) == cudaSuccess);
  CHECK(back.func == kernel.func && back.gridDim.y == 2 && back.blockDim.x == 4);
  cudaGraphNodeParams any = {cudaGraphNodeTypeMemset};
  any.memset = {total, 0, 100, sizeof(int), 1, 1};
  CHECK(cudaGraphAddNode(&filling, graph, NULL, 0, &any) == cudaSuccess);

  cudaGraphEdgeData edge = {};
  CHECK(cudaGraphAddDependencies(graph, &filling, &counting, &edge, 1) == cudaSuccess);
  CHECK(run(graph) == 112);
  size_t edges = 1;
  edge.to_port = 9;
  CHECK(cudaGraphGetEdges(graph, &from, &to, &edge, &edges) == cudaSuccess);
  CHECK(edges == 1 && from == filling && to == counting && edge.to_port == 0);
  CHECK(cudaGraphRemoveDependencies(graph, &filling, &counting, 1) == cudaSuccess);
  CHECK(cudaGraphGetEdges(graph, NULL, NULL, &edges) == cudaSuccess && edges == 0);

  cudaGraphNodeParams again = {cudaGraphNodeTypeKernel};
  again.kernel = {(void*)count, dim3(1), dim3(7), 0, arguments, NULL};
  cudaGraphDestroyNode(counting);
  CHECK(cudaGraphAddNode(&counting, graph, &filling, &edge, 1, &again) == cudaSuccess);
  CHECK(run(graph) == 107);
  again.type = cudaGraphNodeTypeConditional;
  CHECK(cudaGraphAddNode(&counting, graph, NULL, 0, &again) == cudaErrorNotSupported);
  cudaGetLastError();
}

static void driver_nodes(CUfunction function) {
  CUgraph graph;
  CUgraphNode filling, counting;
  cuGraphCreate(&graph, 0);
  const CUDA_MEMSET_NODE_PARAMS fill = {(CUdeviceptr)total, 0, 200, sizeof(int), 1, 1};
  CHECK(cuGraphAddMemsetNode(&filling, graph, NULL, 0, &fill, NULL) == CUDA_SUCCESS);
  CUDA_KERNEL_NODE_PARAMS kernel = {function, 1, 3, 1, 2, 1, 1, 0, arguments}, back;
  CHECK(cuGraphAddKernelNode(&counting, graph, &filling, 1, &kernel) == CUDA_SUCCESS);
  CHECK(cuGraphKernelNodeGetParams(counting, &back) == CUDA_SUCCESS);
  CHECK(back.func == function && back.gridDimY == 3 && back.blockDimX == 2 && run(graph) == 212);
  kernel.blockDimZ = 5;
  CHECK(cuGraphKernelNodeSetParams(counting, &kernel) == CUDA_SUCCESS && run(graph) == 260);
}

static void capture() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  count<<<1, 1, 0, stream>>>(total, 3);
  cudaStreamCaptureStatus state;
  cudaGraph_t graph;
  const cudaGraphNode_t *older, *newer;
  const cudaGraphEdgeData* edges = NULL;
  size_t first = 0, second = 0;
  CHECK(cudaStreamGetCaptureInfo(stream, &state) == cudaSuccess &&
        state == cudaStreamCaptureStatusActive);
  CHECK(cudaStreamGetCaptureInfo(stream, &state, NULL, &graph, &older, &first) == cudaSuccess);
  CHECK(cudaStreamGetCaptureInfo(stream, &state, NULL, &graph, &newer, &edges, &second) ==
        cudaSuccess);
  CHECK(first == 1 && second == 1 && *older == *newer && edges && edges->type == 0);
  cudaGraphNode_t last = *newer;
  CHECK(cudaStreamUpdateCaptureDependencies(stream, &last, edges, 1,
                                            cudaStreamSetCaptureDependencies) == cudaSuccess);
  CHECK(cudaStreamUpdateCaptureDependencies(stream, &last, 1, cudaStreamSetCaptureDependencies) ==
        cudaSuccess);
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess && run(graph) == 3);
}

int main() {
  CUfunction function;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  CHECK(cudaGetFuncBySymbol(&function, (const void*)count) == cudaSuccess);
  attributes(function);
  runtime_nodes();
  driver_nodes(function);
  capture();
  puts("done");
}
