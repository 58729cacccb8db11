#include <hip/hip_runtime.h>

__global__ void second(int* out) { *out = warpSize; }

int from_hip() {
  int *device, host;
  hipMalloc(&device, sizeof host);
  second<<<1, 1>>>(device);
  hipMemcpy(&host, device, sizeof host, hipMemcpyDeviceToHost);
  return host;
}
