#include <cublas_v2.h>
#include <string.h>

#include "check.h"

template <class Compute>
static void multiply(cublasHandle_t handle, Compute compute) {
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, nullptr, nullptr, CUDA_R_16F, 1, nullptr,
               CUDA_R_16F, 1, nullptr, nullptr, CUDA_R_16F, 1, compute,
               CUBLAS_GEMM_DEFAULT_TENSOR_OP);
}

void with_handle() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  CHECK(cublasSetMathMode(handle, CUBLAS_TENSOR_OP_MATH) == CUBLAS_STATUS_SUCCESS);
  multiply(handle, CUDA_R_32F);  // As a number, this is HIPBLAS_COMPUTE_16F.
  multiply(handle, CUBLAS_COMPUTE_16F);
  multiply(handle, CUBLAS_COMPUTE_32F_FAST_TF32);
  __half one = __float2half(1);
  cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, &one, 1, &one, 1, &one, &one, 1);
  CHECK(!strcmp(cublasGetStatusName(CUBLAS_STATUS_LICENSE_ERROR), "CUBLAS_STATUS_LICENSE_ERROR"));
}
