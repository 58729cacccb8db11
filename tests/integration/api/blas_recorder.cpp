// Stands in for hipBLAS, and prints what reaches it.
#define HIPBLAS_V2
#define __HIP_PLATFORM_AMD__ 1
#include <hipblas/hipblas.h>
#include <stdio.h>

hipblasStatus_t hipblasCreate(hipblasHandle_t* handle) {
  static int object;
  *handle = &object;
  puts("create");
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t) {
  puts("destroy");
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSdot(hipblasHandle_t, int n, const float* x, int, const float* y, int,
                            float* result) {
  for (*result = 0; n--;) *result += x[n] * y[n];
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasStrsm(hipblasHandle_t, hipblasSideMode_t side, hipblasFillMode_t fill,
                             hipblasOperation_t operation, hipblasDiagType_t diagonal, int m, int n,
                             const float* alpha, const float*, int, float*, int) {
  if (m < 0) return HIPBLAS_STATUS_NOT_SUPPORTED;
  if (operation < HIPBLAS_OP_N) return HIPBLAS_STATUS_INVALID_ENUM;
  if (!side) return HIPBLAS_STATUS_INVALID_VALUE;
  printf("trsm right %d lower %d transposed %d unit %d %dx%d alpha %g\n",
         side == HIPBLAS_SIDE_RIGHT, fill == HIPBLAS_FILL_MODE_LOWER, operation == HIPBLAS_OP_T,
         diagonal == HIPBLAS_DIAG_UNIT, m, n, *alpha);
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasGemmEx(hipblasHandle_t, hipblasOperation_t, hipblasOperation_t, int, int,
                              int, const void*, const void*, hipDataType, int, const void*,
                              hipDataType, int, const void*, void*, hipDataType, int,
                              hipblasComputeType_t compute, hipblasGemmAlgo_t) {
  printf("gemm in %d bits\n", compute == HIPBLAS_COMPUTE_32F   ? 32
                              : compute == HIPBLAS_COMPUTE_16F ? 16
                                                               : 0);
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasHgemm(hipblasHandle_t, hipblasOperation_t, hipblasOperation_t, int, int, int,
                             const hipblasHalf* alpha, const hipblasHalf*, int, const hipblasHalf*,
                             int, const hipblasHalf*, hipblasHalf*, int) {
  printf("hgemm alpha %#x\n", *alpha);
  return HIPBLAS_STATUS_SUCCESS;
}
