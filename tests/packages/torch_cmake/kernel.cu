#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAMathCompat.h>

#include <ATen/native/cuda/KernelUtils.cuh>
#include <ATen/native/cuda/block_reduce.cuh>

__global__ void fill_kernel(float* data) {
  __shared__ float partial[32];
  float total = at::native::cuda_utils::BlockReduceSum(c10::cuda::compat::abs(*data), partial);
  at::native::fastAtomicAdd(reinterpret_cast<c10::Half*>(data), 1, 4, c10::Half(total), true);
}

void fill(float* data, cudaStream_t stream) {
  fill_kernel<<<1, 256, 0, stream>>>(data);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
