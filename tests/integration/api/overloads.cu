// The C++ overloads that cuda_runtime.h adds to the runtime's C functions. Batched copies and
// a graph's copies of a variable are run; the others are only compiled.
#include <cuda_runtime.h>

#include "check.h"

#ifdef __CUDACC__
__global__ void kernel(int* out) { *out = 1; }
__device__ int* table;  // Its value would convert to a symbol's address, and be the wrong one.
#else
void kernel(int*) {}
#endif

void memory(float* data, cudaMemPool_t pool, cudaStream_t stream) {
  void* any;
  cudaMalloc(&data, 4);
  cudaMallocManaged(&data, 4);
  cudaMallocHost(&data, 4);
  cudaMallocHost(&any, 4, cudaHostAllocMapped);
  cudaHostAlloc(&data, 4, cudaHostAllocDefault);
  cudaHostGetDevicePointer(&data, any, 0);
  size_t size = 4;
  cudaMallocPitch(&data, &size, 4, 4);
  cudaMallocAsync(&data, 4, stream);
  cudaMallocAsync(&data, 4, pool, stream);
  cudaMallocAsync(&any, 4, pool, stream);
  cudaMallocFromPoolAsync(&data, 4, pool, stream);
  cudaStreamAttachMemAsync(stream, data);
#if CUDART_VERSION >= 13020
  cudaMemcpyAttributes attributes = {};
  cudaMemcpyAsync(data, any, 4, &attributes, stream);
#endif
#if CUDART_VERSION >= 12020
  cudaMemLocation where = {};
  cudaMemAdvise(data, 4, cudaMemAdviseSetReadMostly, where);
  cudaMemPrefetchAsync(data, 4, where, 0);
  cudaMemPrefetchAsync(data, 4, where, 0, stream);
#endif
#if CUDART_VERSION >= 13000
  size_t first = 0;
  cudaMemPrefetchBatchAsync(&data, &size, 1, &where, &first, 1, 0, stream);
  cudaMemPrefetchBatchAsync(&data, &size, 1, where, 0, stream);
  cudaMemDiscardAndPrefetchBatchAsync(&data, &size, 1, &where, &first, 1, 0, stream);
  cudaMemDiscardAndPrefetchBatchAsync(&data, &size, 1, where, 0, stream);
#endif
}

#ifdef __CUDACC__
void symbols(int* data, cudaGraph_t graph, cudaGraphExec_t executable) {
  void* address;
  size_t size;
  cudaGetSymbolAddress(&address, table);
  cudaGetSymbolSize(&size, table);
  cudaMemcpyToSymbol(table, data, 4);
  cudaMemcpyToSymbolAsync(table, data, 4);
  cudaMemcpyFromSymbol(data, table, 4);
  cudaMemcpyFromSymbolAsync(data, table, 4);
  cudaGraphNode_t node;
  const cudaMemcpyKind kind = cudaMemcpyDefault;
  cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, table, data, 4, 0, kind);
  cudaGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, data, table, 4, 0, kind);
  cudaGraphMemcpyNodeSetParamsToSymbol(node, table, data, 4, 0, kind);
  cudaGraphMemcpyNodeSetParamsFromSymbol(node, data, table, 4, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, table, data, 4, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, data, table, 4, 0, kind);
}

void check_graph_copies() {
  long in = 7, out = 0;
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t executable;
  const cudaMemcpyKind kind = cudaMemcpyDefault;
  cudaGraphCreate(&graph, 0);
  CHECK(!cudaGraphAddMemcpyNodeToSymbol(&first, graph, nullptr, 0, table, &in, 8, 0, kind));
  CHECK(!cudaGraphAddMemcpyNodeFromSymbol(&second, graph, &first, 1, &out, table, 8, 0, kind));
  CHECK(!cudaGraphInstantiate(&executable, graph) && !cudaGraphLaunch(executable, 0));
  CHECK(!cudaDeviceSynchronize() && out == 7);
}
#endif

void graphs(cudaGraph_t graph) {
  cudaEvent_t event;
  cudaEventCreate(&event, cudaEventDisableTiming);
  cudaGraphExec_t executable;
  cudaGraphNode_t culprit;
  cudaGraphExecUpdateResult result;
  cudaGraphInstantiate(&executable, graph, &culprit, nullptr, 0);
  cudaGraphExecUpdate(executable, graph, &culprit, &result);
  cudaUserObject_t object;
  cudaUserObjectCreate(&object, new int, 1, 1u);
  cudaUserObjectCreate(&object, new int, 1, cudaUserObjectNoDestructorSync);
}

void kernels(int* data, const cudaLaunchConfig_t* config) {
  void* arguments[] = {&data};
  cudaLaunchKernel(kernel, 1, 1, arguments);
  cudaLaunchCooperativeKernel(kernel, 1, 1, arguments);
  cudaLaunchKernelEx(config, kernel, data);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernel);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 0);
  cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1);
  cudaFuncSetSharedMemConfig(kernel, cudaSharedMemBankSizeDefault);
#if CUDART_VERSION >= 12010
  cudaKernel_t handle;
  cudaGetKernel(&handle, kernel);
#endif
#if CUDART_VERSION >= 12030
  const char* name;
  cudaFuncGetName(&name, kernel);
#endif
#if CUDART_VERSION >= 12080
  cudaLaunchKernelEx(config, handle, data);
  cudaLibrary_t library = nullptr;
  size_t size;
  void (*function)();
  cudaLibraryGetGlobal(&data, &size, library, "table");
  cudaLibraryGetManaged(&data, &size, library, "table");
  cudaLibraryGetUnifiedFunction(&function, library, "function");
#endif
}

void occupancy(const cudaLaunchConfig_t* config) {
  int grid, block;
  size_t size;
  const auto shared = [](int threads) { return threads * sizeof(float); };
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, kernel, 32, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&grid, kernel, 32, 0, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel);
  cudaOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, kernel);
  cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, kernel, shared);
  cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(&grid, &block, kernel, shared);
  cudaOccupancyAvailableDynamicSMemPerBlock(&size, kernel, 1, 32);
  cudaOccupancyMaxPotentialClusterSize(&block, kernel, config);
  cudaOccupancyMaxActiveClusters(&grid, kernel, config);
}

#if CUDART_VERSION >= 12080
// With the forms of CUDA 12 and of CUDA 13, whichever is configured.
void check_batches() {
  const int in[] = {1, 2, 3, 4};
  int* out;
  cudaStream_t stream;
  cudaMallocManaged(&out, sizeof in);
  cudaStreamCreate(&stream);
  const int* from[] = {in, in + 1, in + 2, in + 3};
  int* to[] = {out + 3, out + 2, out + 1, out};
  size_t size = sizeof(int), first = 0, failed = 0;
  cudaMemcpyAttributes how = {};
  how.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  CHECK(!cudaMemcpyBatchAsync(to, from, &size, 1, &how, &first, 1, &failed, stream));
  CHECK(!cudaMemcpyBatchAsync(to + 1, from + 1, &size, 1, &how, &first, 1, stream));
  CHECK(!cudaMemcpyBatchAsync(to + 2, from + 2, &size, 1, how, &failed, stream));
  CHECK(!cudaMemcpyBatchAsync(to + 3, from + 3, &size, 1, how, stream));
  CHECK(!cudaStreamSynchronize(stream) && failed == SIZE_MAX);
  CHECK(out[0] == 4 && out[1] == 3 && out[2] == 2 && out[3] == 1);
}
#endif

int main() {
#ifdef __CUDACC__
  check_graph_copies();
#endif
#if CUDART_VERSION >= 12080
  check_batches();
#endif
  puts("done");
}
