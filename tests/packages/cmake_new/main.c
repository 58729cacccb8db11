#include <cuda_runtime_api.h>
#include <stdio.h>

int total(int count);

int main(void) {
  printf("%d\n", total(4));
  return cudaDeviceSynchronize() != cudaSuccess;
}
