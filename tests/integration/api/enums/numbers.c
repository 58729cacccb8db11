// The libraries called by number, as bindings for other languages do. The numbers are CUDA 12.4's.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "../check.h"

static cublasStatus_t solve(cublasHandle_t handle, int side, int fill, int operation, int diagonal,
                            int m) {
  const float alpha = 2;
  return cublasStrsm(handle, (cublasSideMode_t)side, (cublasFillMode_t)fill,
                     (cublasOperation_t)operation, (cublasDiagType_t)diagonal, m, 1, &alpha, NULL,
                     1, NULL, 1);
}

static void multiply(cublasHandle_t handle, int compute) {
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, NULL, NULL, (cudaDataType)2, 1, NULL,
               (cudaDataType)2, 1, NULL, NULL, (cudaDataType)2, 1, (cublasComputeType_t)compute,
               (cublasGemmAlgo_t)-1);
}

int main(void) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  solve(handle, 1, 0, 1, 1, 3);
  solve(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 4);
  multiply(handle, 68), multiply(handle, 64);
  const cusolverStatus_t status = cusolverDnSsyevd(NULL, (cusolverEigMode_t)1, (cublasFillMode_t)0,
                                                   1, NULL, 1, NULL, NULL, 0, NULL);
  CHECK(status == CUSOLVER_STATUS_NOT_SUPPORTED);

  cublasMath_t mode;
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), cublasGetMathMode(handle, &mode);
  CHECK(mode == CUBLAS_TF32_TENSOR_OP_MATH);
  cublasDestroy(handle), cublasCreate(&handle), cublasGetMathMode(handle, &mode);
  CHECK(mode == CUBLAS_DEFAULT_MATH);

#ifdef USE_ROCM
  const hipblasOperation_t transposed = CUBLAS_OP_T;
  const hipblasStatus_t theirs = solve(handle, 0, 0, transposed, 0, -1);
  const cublasStatus_t ours = theirs;
  CHECK(transposed == HIPBLAS_OP_T && ours == CUBLAS_STATUS_NOT_SUPPORTED);
#else
  CHECK("NTC"[CUBLAS_OP_T] == 'T' && CUBLAS_GEMM_ALGO3 == 3 && status == 9);
  CHECK(solve(handle, 0, 0, 0, 0, -1) == 15);
  CHECK(solve(handle, 0, 0, 3, 0, 1) == 7);  // hipBLAS has a status of its own for this.
  cusolverDeterministicMode_t deterministic;
  CHECK(!cusolverDnGetDeterministicMode(NULL, &deterministic) && deterministic == 2);
#endif
  return 0;
}
