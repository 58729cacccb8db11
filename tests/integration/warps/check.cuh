// Kernels state what must hold with CHECK; `run` prints "NAME ok", or the first line that failed.
#pragma once

#include <cstdio>

static __device__ int failed_line, checks;

#define CHECK(...) record((__VA_ARGS__), __LINE__)
#define RUN(kernel, ...) (kernel<<<2, dim3(__VA_ARGS__)>>>(), report(#kernel))

static __device__ __noinline__ void record(bool holds, int line) {
  checks = 1;
  if (!holds) atomicCAS(&failed_line, 0, line);
}

static __device__ inline int thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

static void report(const char* name) {
  int line = 0, checked = 0, zero = 0;
  cudaMemcpyFromSymbol(&line, failed_line, sizeof line);
  cudaMemcpyFromSymbol(&checked, checks, sizeof checked);
  cudaMemcpyToSymbol(failed_line, &zero, sizeof zero);
  cudaMemcpyToSymbol(checks, &zero, sizeof zero);
  if (line || !checked) {
    printf("%s failed at line %d\n", name, line);
  } else {
    printf("%s ok\n", name);
  }
}
