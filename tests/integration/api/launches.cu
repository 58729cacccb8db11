// Refused launches. Each line that ends in "loud" must be named on stderr, and no other.
#include <cuda.h>

#include "check.h"

// ROCm 5 lacks it, and the simulator has it.
extern "C" [[gnu::weak]] cudaError_t hipGetFuncBySymbol(CUfunction*, const void*);

constexpr int kLarge = 96 * 1024, kManyBlocks = 1 << 22;

__device__ int runs;
__global__ void count(int step) { runs += step; }

template <class T>
__global__ void tiled(T step) {
  __shared__ volatile T tile[8 * 1024];
  tile[step] = step;
  runs += tile[1];
}

template <class T>
void launch_in_template(T blocks) {
  count<<<blocks, 1024>>>(1);  // loud
}

#define LAUNCH(...) count<<<__VA_ARGS__>>>(1)

// The error outlasts calls that succeed, and is gone once it has been read.
bool left(cudaError_t error) {
  count<<<1, 1>>>(0);
  return cudaDeviceSynchronize() == cudaSuccess && cudaPeekAtLastError() == error &&
         cudaGetLastError() == error && cudaGetLastError() == cudaSuccess;
}

void refused_by_both() {
  int evaluated = 0;
  for (dim3 grid : {dim3(0), dim3(1, 65536), dim3(1u << 31)}) {
    count<<<grid, 1>>>(++evaluated);
    CHECK(left(cudaErrorInvalidConfiguration));
  }
  CHECK(evaluated == 3);
  for (dim3 block : {dim3(1025), dim3(1, 1, 65)}) {
    count<<<1, block>>>(1);
    CHECK(left(cudaErrorInvalidConfiguration));
  }
  count<<<1, 1, kLarge>>>(1);  // Nothing has opted in yet.
  CHECK(left(cudaErrorInvalidValue));
  cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20);
  CHECK(left(cudaErrorInvalidValue));
}

void refused_by_amd() {
  int one = 1;
  void* arguments[] = {&one};
  const auto size = cudaFuncAttributeMaxDynamicSharedMemorySize;
  cudaFuncSetAttribute(count, size, kLarge);  // loud
  CHECK(left(cudaErrorInvalidValue));
  for (int i = 0; i < 3; ++i) count<<<1, 1, kLarge>>>(1);  // loud
  CHECK(left(cudaErrorInvalidValue));
  LAUNCH(1, 1, kLarge), LAUNCH(1, 1, 0), LAUNCH(0, 1);  // loud
  CHECK(cudaGetLastError() != cudaSuccess);
  cudaFuncSetAttribute(tiled<int>, size, 40 * 1024);  // loud
  tiled<<<1, 1, 40 * 1024>>>(1);                      // loud
  CHECK(left(cudaErrorInvalidValue));
  launch_in_template(kManyBlocks);
  CHECK(left(cudaErrorInvalidConfiguration));
  cudaLaunchKernel((void*)count, 1, 1, arguments, kLarge);  // loud
  CHECK(left(cudaErrorInvalidValue));
  cudaLaunchCooperativeKernel(count, 1, 1, arguments, kLarge);  // loud
  CHECK(left(cudaErrorInvalidValue));
  cudaLaunchConfig_t config = {kManyBlocks, 1024};
  cudaLaunchKernelEx(&config, count, 1);  // loud
  CHECK(left(cudaErrorInvalidConfiguration));
  config = {1, 1};
  CHECK(cudaLaunchKernelEx(&config, count, 0.5) == cudaSuccess);
}

// This and the next can name only the kernel.
void through_the_driver() {
  int one = 1;
  void* arguments[] = {&one};
  CUfunction function;
  hipGetFuncBySymbol(&function, (const void*)count);
  CHECK(cuLaunchKernel(function, kManyBlocks, 1, 1, 1024, 1, 1, 0, 0, arguments, 0) ==
        CUDA_ERROR_INVALID_VALUE);
  CHECK(left(cudaErrorInvalidConfiguration));
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) == CUDA_SUCCESS);
}

void through_a_graph() {
  cudaKernelNodeParams node = {};
  node.func = (void*)tiled<int>;
  node.gridDim = kManyBlocks;
  node.blockDim = 1024;
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, nullptr, nullptr, 0, &node);
  CHECK(left(cudaErrorInvalidConfiguration));
}

void read_by_a_library() {
  count<<<0, 1>>>(1);
  CHECK((hipGetLastError)() != cudaSuccess);
  printf("%s ", cudaGetErrorName(cudaGetLastError()));
}

int main() {
  refused_by_both();
  refused_by_amd();
  through_the_driver();
  through_a_graph();
  read_by_a_library();
  int total = 0;
  cudaMemcpyFromSymbol(&total, runs, sizeof total);
  printf("%d\n", total);
}
