// Device attributes by CUDA 12.4's numbers.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "../check.h"

int main(void) {
  struct cudaDeviceProp all;
  int value = 0;
  cudaGetDeviceProperties(&all, 0);
  CHECK(cudaDevAttrWarpSize == 10 && CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR == 75);
  CHECK(!cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)1, 0) &&
        value == all.maxThreadsPerBlock);
  CHECK(!cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)10, 0) && value == 32);
  CHECK(!cuDeviceGetAttribute(&value, (CUdevice_attribute)75, 0) && value == all.major);
  CHECK(!cuDeviceComputeCapability(&value, &all.minor, 0) && value == all.major);
  puts("done");
  return 0;
}
