// Programming Guide, "Grid Synchronization" and "Dynamic Global Memory Allocation": blocks that
// depend on each other, and malloc in a kernel. The numbers are from the same loops on the host.
#include <cooperative_groups.h>

#include <cstdio>

constexpr int kBlocks = 4, kThreads = 96, kCount = kBlocks * kThreads;

// Each round reads what another block wrote in the round before.
__global__ void rotate(int* values, int rounds) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int i = grid.thread_rank();
  values[i] = i;
  for (int round = 0; round < rounds; ++round) {
    grid.sync();
    const int next = values[(i + kThreads + 1) % kCount];
    grid.sync();
    values[i] = 3 * next + round;
  }
}

// As kernels do that size their grid to fit the GPU, with no cooperative launch.
__global__ void wait_for_last_block(volatile int* flag) {
  if (blockIdx.x == gridDim.x - 1) flag[0] = 42;
  while (flag[0] == 0) {
  }
  flag[1 + blockIdx.x] = flag[0];
}

__global__ void take(int** pieces) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int count = i == 5 ? 20000 : 1 + i % 7;
  pieces[i] = i % 2 ? new int[count] : static_cast<int*>(malloc(count * sizeof(int)));
  pieces[i][count - 1] = pieces[i][0] = i;
}

__global__ void give_back(int** pieces, int* sum) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sum, pieces[i][0] * (i % 3));
  if (i % 2) {
    delete[] pieces[i];
  } else {
    free(pieces[i]);
  }
}

int main() {
  size_t heap = 0;
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  int can = 0, rounds = 3, *values, **pieces;
  cudaDeviceGetAttribute(&can, cudaDevAttrCooperativeLaunch, 0);
  cudaMallocManaged(&values, kCount * sizeof(int));
  void* arguments[] = {&values, &rounds};
  cudaLaunchCooperativeKernel((void*)rotate, kBlocks, kThreads, arguments);
  cudaDeviceSynchronize();
  printf("cooperative %d: %d %d %d\n", can, values[0], values[200], values[kCount - 1]);

  values[0] = 0;
  wait_for_last_block<<<kBlocks, 1>>>(values);
  cudaDeviceSynchronize();
  printf("waited for %d\n", values[1]);

  values[0] = 0;
  cudaMalloc(&pieces, kCount * sizeof(int*));
  take<<<kBlocks, kThreads>>>(pieces);
  give_back<<<kBlocks, kThreads>>>(pieces, values);
  const cudaError_t error = cudaDeviceSynchronize();
  printf("heap of %zu: %d, %s\n", heap, values[0], cudaGetErrorName(error));

  puts(cudaGetErrorName(cudaLaunchCooperativeKernel((void*)rotate, 1 << 20, kThreads, arguments)));
}
