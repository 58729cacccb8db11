#include <mixed/factor.cuh>

__global__ void first(int* out) { *out = kFactor * TOOL; }

int from_cuda() {
  int *device, host;
  cudaMalloc(&device, sizeof host);
  first<<<1, 1>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  return host;
}
