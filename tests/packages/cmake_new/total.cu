__global__ void add(int* sum) { atomicAdd(sum, threadIdx.x + 1); }

// Returns 1 + 2 + ... + count.
extern "C" int total(int count) {
  int result = 0, *sum = nullptr;
  cudaMalloc(&sum, sizeof result);
  cudaMemset(sum, 0, sizeof result);
  add<<<1, count>>>(sum);
  cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(sum);
  return result;
}
