#include <c10/util/Half.h>

__global__ void add_lanes(float* total) {
  c10::Half value = float(threadIdx.x);
  for (int step = warpSize / 2; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x == 32) *total = value;
}

float sum_of_lanes(cudaStream_t stream) {
  float *device, total;
  cudaMalloc(&device, sizeof total);
  add_lanes<<<1, 64, 0, stream>>>(device);
  cudaMemcpy(&total, device, sizeof total, cudaMemcpyDeviceToHost);
  return total;
}
