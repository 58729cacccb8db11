// An extension gives CUDA's enums, statuses and random states to torch's headers for ROCm.
#include <cublas_v2.h>
#include <curand_kernel.h>

#include <ATen/cuda/CUDABlas.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <ATen/native/cuda/DistributionTemplates.h>

void solve(float* a, int operation) {
  const cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
  TORCH_CUDABLAS_CHECK(cublasSgemm(handle, (cublasOperation_t)operation, CUBLAS_OP_N, 1, 1, 1, a, a,
                                   1, a, 1, a, a, 1));
  at::cuda::blas::trsm<float>(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                              CUBLAS_DIAG_UNIT, 1, 1, a, a, 1, a, 1);
}

void fill(at::TensorIteratorBase& elements, at::CUDAGeneratorImpl* generator) {
  at::native::distribution_nullary_kernel<float, float, float4>(
      elements, generator,
      [] __device__(curandStatePhilox4_32_10_t* state) -> float4 { return curand_uniform4(state); },
      [] __device__(float x) { return x; });
}
