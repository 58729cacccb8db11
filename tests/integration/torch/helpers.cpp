#include <ATen/cuda/CUDAContextLight.h>

#include <cstdio>

void describe_from_host_file() {
  const cudaDeviceProp* device = at::cuda::getDeviceProperties(0);
  printf("%d.%d %d %d %d\n", device->major, device->minor, device->warpSize, at::cuda::warp_size(),
         C10_WARP_SIZE);
}
