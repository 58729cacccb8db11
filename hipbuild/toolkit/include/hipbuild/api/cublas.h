// The parts of cuBLAS that need more than a new name.
#pragma once

static inline const char* cublasGetStatusName(hipblasStatus_t status) {
  const char* name = hipbuild_cublas_status_name(status);
  return name ? name : hipblasStatusToString(status);
}

static inline const char* cublasGetStatusString(hipblasStatus_t status) {
  return cublasGetStatusName(status);
}

static inline hipblasStatus_t cublasGetVersion_v2(hipblasHandle_t handle, int* version) {
  (void)handle;
  if (!version) return HIPBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return HIPBLAS_STATUS_SUCCESS;
}

static inline hipblasStatus_t cublasGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR)
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_INVALID_VALUE;
}

static inline size_t cublasGetCudartVersion(void) { return HIPBUILD_CUDA_VERSION; }

// A mode permits shortcuts and requires none. hipBLAS rejects most, and its default satisfies all.
static inline hipblasStatus_t cublasSetMathMode(hipblasHandle_t handle, int mode) {
  (void)mode;
  return handle ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
}

// Likewise for precisions: hipBLAS has kernels only for the plain ones.
static inline hipblasComputeType_t hipbuild_blas_precision(hipblasComputeType_t type) {
  switch (type) {
    case HIPBLAS_COMPUTE_16F_PEDANTIC:
      return HIPBLAS_COMPUTE_16F;
    case HIPBLAS_COMPUTE_32F_PEDANTIC:
    case HIPBLAS_COMPUTE_32F_FAST_16F:
    case HIPBLAS_COMPUTE_32F_FAST_16BF:
    case HIPBLAS_COMPUTE_32F_FAST_TF32:
      return HIPBLAS_COMPUTE_32F;
    case HIPBLAS_COMPUTE_64F_PEDANTIC:
      return HIPBLAS_COMPUTE_64F;
    case HIPBLAS_COMPUTE_32I_PEDANTIC:
      return HIPBLAS_COMPUTE_32I;
    default:
      return type;
  }
}

#ifdef __cplusplus
// C++ callers may still give the precision as a data type, as before CUDA 11.
struct hipbuild_blas_compute {
  hipbuild_blas_compute(hipblasComputeType_t type) : type(type) {}
  hipbuild_blas_compute(hipDataType data)
      : type(data == HIP_R_16F                        ? HIPBLAS_COMPUTE_16F
             : data == HIP_R_64F || data == HIP_C_64F ? HIPBLAS_COMPUTE_64F
             : data == HIP_R_32I                      ? HIPBLAS_COMPUTE_32I
                                                      : HIPBLAS_COMPUTE_32F) {}
  operator hipblasComputeType_t() const { return type; }
  hipblasComputeType_t type;
};
#else
typedef hipblasComputeType_t hipbuild_blas_compute;
#endif

// hipBLAS has one algorithm, so the three below ignore the choice.
static inline hipblasStatus_t cublasGemmEx(hipblasHandle_t handle, hipblasOperation_t op_a,
                                           hipblasOperation_t op_b, int m, int n, int k,
                                           const void* alpha, const void* a, hipDataType a_type,
                                           int lda, const void* b, hipDataType b_type, int ldb,
                                           const void* beta, void* c, hipDataType c_type, int ldc,
                                           hipbuild_blas_compute compute,
                                           hipblasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipblasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                       c_type, ldc, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT);
}

static inline hipblasStatus_t cublasGemmBatchedEx(
    hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
    hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc,
    int count, hipbuild_blas_compute compute, hipblasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipblasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, (const void**)a, a_type, lda,
                              (const void**)b, b_type, ldb, beta, (void**)c, c_type, ldc, count,
                              hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT);
}

static inline hipblasStatus_t cublasGemmStridedBatchedEx(
    hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, hipDataType a_type, int lda, long long a_stride,
    const void* b, hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
    hipDataType c_type, int ldc, long long c_stride, int count, hipbuild_blas_compute compute,
    hipblasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipblasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride,
                                     b, b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride,
                                     count, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT);
}

static inline hipblasStatus_t cublasSgemmEx(hipblasHandle_t handle, hipblasOperation_t op_a,
                                            hipblasOperation_t op_b, int m, int n, int k,
                                            const float* alpha, const void* a, hipDataType a_type,
                                            int lda, const void* b, hipDataType b_type, int ldb,
                                            const float* beta, void* c, hipDataType c_type,
                                            int ldc) {
  return hipblasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                       c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);
}

static inline hipblasStatus_t cublasCgemmEx(hipblasHandle_t handle, hipblasOperation_t op_a,
                                            hipblasOperation_t op_b, int m, int n, int k,
                                            const cuComplex* alpha, const void* a,
                                            hipDataType a_type, int lda, const void* b,
                                            hipDataType b_type, int ldb, const cuComplex* beta,
                                            void* c, hipDataType c_type, int ldc) {
  return hipblasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                       c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);
}
