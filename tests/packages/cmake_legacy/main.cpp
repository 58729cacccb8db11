#include <cuda_runtime_api.h>

#include <cstdio>

void squares(int* out, int count);

int main() {
  int result[2] = {};
  void* out = NULL;
  cudaMalloc(&out, sizeof result);
  squares(static_cast<int*>(out), 2);
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", result[0], result[1]);
}
