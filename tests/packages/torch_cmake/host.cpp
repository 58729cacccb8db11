#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

void fill(float* data, cudaStream_t stream);

cublasHandle_t run(float* data) {
  at::cuda::CUDAGuard guard(0);
  cudaDeviceProp* properties = at::cuda::getCurrentDeviceProperties();
  if (properties->major) fill(data, at::cuda::getCurrentCUDAStream());
  AT_CUDA_CHECK(cudaGetLastError());
  AT_CUDA_DRIVER_CHECK(cuInit(0));
  return at::cuda::getCurrentCUDABlasHandle();
}
