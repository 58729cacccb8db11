#include <c10/util/Half.h>

// C++20 has a function of this name.
inline __host__ __device__ float lerp(float a, float b, float t) { return a + t * (b - a); }

__global__ void add_lanes(float* total) {
  c10::Half value = lerp(0, 2 * threadIdx.x, 0.5f);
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
