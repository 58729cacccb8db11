// Programs print the line of a failed check, and how many threads reached the end.
#pragma once

#include <cstdint>
#include <cstdio>

__device__ int failed_line, finished;

#define CHECK(...) ((__VA_ARGS__) ? 0 : atomicMax(&failed_line, __LINE__))

inline void report(const char* name) {
  int line = -1, threads = -1, zero = 0;
  cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&line, failed_line, sizeof line);
  cudaMemcpyFromSymbol(&threads, finished, sizeof threads);
  cudaMemcpyToSymbol(failed_line, &zero, sizeof zero);
  cudaMemcpyToSymbol(finished, &zero, sizeof zero);
  if (line) printf("%s failed at line %d\n", name, line);
  printf("%s %d\n", name, threads);
}
