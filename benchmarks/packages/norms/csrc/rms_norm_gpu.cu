#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <cuda_runtime.h>
#include <torch/extension.h>

constexpr int kThreads = 256;

template <class T>
__global__ void rms_norm_kernel(const T* in, const T* scales, T* out, int width, float epsilon) {
  __shared__ float sums[kThreads];
  in += int64_t(blockIdx.x) * width;
  out += int64_t(blockIdx.x) * width;
  float squares = 0;
  for (int i = threadIdx.x; i < width; i += kThreads) squares += float(in[i]) * float(in[i]);
  sums[threadIdx.x] = squares;
  for (int half = kThreads / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  __syncthreads();
  const float factor = rsqrtf(sums[0] / width + epsilon);
  for (int i = threadIdx.x; i < width; i += kThreads) {
    out[i] = T(float(in[i]) * factor * float(scales[i]));
  }
}

torch::Tensor rms_norm_gpu(const torch::Tensor& rows, const torch::Tensor& weight, double epsilon) {
  const at::cuda::OptionalCUDAGuard guard(rows.device());
  auto result = torch::empty_like(rows);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(rows.scalar_type(), "rms_norm_gpu", [&] {
    rms_norm_kernel<<<rows.size(0), kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
        rows.data_ptr<scalar_t>(), weight.data_ptr<scalar_t>(), result.data_ptr<scalar_t>(),
        rows.size(1), epsilon);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return result;
}
