// The parts of cuBLAS that need more than a new name.
#pragma once

static inline const char* cublasGetStatusName(cublasStatus_t status) {
  const char* name = hipbuild_cublas_status_name(status);
  return name ? name : hipblasStatusToString(hipbuild_to_rocm_cublasStatus_t(status));
}

static inline const char* cublasGetStatusString(cublasStatus_t status) {
  return cublasGetStatusName(status);
}

static inline cublasStatus_t cublasGetVersion_v2(hipblasHandle_t handle, int* version) {
  (void)handle;
  if (!version) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR)
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

static inline size_t cublasGetCudartVersion(void) { return HIPBUILD_CUDA_VERSION; }

// A math mode permits shortcuts and requires none. hipBLAS rejects most, and its default satisfies
// all, so a mode is only remembered. Entries stay for good, which lets readers do without a lock.
typedef struct hipbuild_blas_mode {
  struct hipbuild_blas_mode* next;
  hipblasHandle_t handle;
  int mode;
} hipbuild_blas_mode;

// Weak, so that all files and libraries of a program share one copy without a library of ours.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) hipbuild_blas_mode* hipbuild_blas_modes;
#ifdef __cplusplus
}
#endif

static inline hipbuild_blas_mode* hipbuild_blas_mode_of(hipblasHandle_t handle) {
  hipbuild_blas_mode* entry = __atomic_load_n(&hipbuild_blas_modes, __ATOMIC_ACQUIRE);
  while (entry && entry->handle != handle) entry = entry->next;
  return entry;
}

static inline cublasStatus_t cublasSetMathMode(hipblasHandle_t handle, int mode) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  hipbuild_blas_mode* entry = hipbuild_blas_mode_of(handle);
  if (!entry) {
    entry = (hipbuild_blas_mode*)calloc(1, sizeof *entry);
    if (!entry) return CUBLAS_STATUS_ALLOC_FAILED;
    entry->handle = handle;
    while (!__atomic_compare_exchange_n(&hipbuild_blas_modes, &entry->next, entry, 0,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
  }
  entry->mode = mode;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasGetMathMode(hipblasHandle_t handle, cublasMath_t* mode) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!mode) return CUBLAS_STATUS_INVALID_VALUE;
  const hipbuild_blas_mode* entry = hipbuild_blas_mode_of(handle);
  *mode = entry ? (cublasMath_t)entry->mode : CUBLAS_DEFAULT_MATH;
  return CUBLAS_STATUS_SUCCESS;
}

// The next handle may have the same address.
static inline cublasStatus_t cublasDestroy(hipblasHandle_t handle) {
  hipbuild_blas_mode* entry = hipbuild_blas_mode_of(handle);
  if (entry) entry->mode = CUBLAS_DEFAULT_MATH;
  return hipbuild_from_rocm_cublasStatus_t(hipblasDestroy(handle));
}

// Callers may still give the precision as a data type, as before CUDA 11.
static inline cublasComputeType_t hipbuild_blas_compute_for(hipDataType data) {
  return data == HIP_R_16F                        ? CUBLAS_COMPUTE_16F
         : data == HIP_R_64F || data == HIP_C_64F ? CUBLAS_COMPUTE_64F
         : data == HIP_R_32I                      ? CUBLAS_COMPUTE_32I
                                                  : CUBLAS_COMPUTE_32F;
}

#ifdef __cplusplus
struct hipbuild_blas_compute {
  hipbuild_blas_compute(cublasComputeType_t type) : type(type) {}
  hipbuild_blas_compute(hipDataType data) : type(hipbuild_blas_compute_for(data)) {}
  operator cublasComputeType_t() const { return type; }
  cublasComputeType_t type;
};
#else
typedef cublasComputeType_t hipbuild_blas_compute;
#endif

// hipBLAS has kernels only for the plain precisions, which satisfy the others.
static inline hipblasComputeType_t hipbuild_blas_precision(cublasComputeType_t type) {
  // In C a data type arrives as it is. CUDA numbers them all below its precisions.
  if (type < CUBLAS_COMPUTE_16F) type = hipbuild_blas_compute_for((hipDataType)type);
  const hipblasComputeType_t asked = hipbuild_to_rocm_cublasComputeType_t(type);
  switch (asked) {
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
      return asked;
  }
}

// hipBLAS has one algorithm, so the three below ignore the choice.
static inline cublasStatus_t cublasGemmEx(hipblasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void* alpha, const void* a, hipDataType a_type,
                                          int lda, const void* b, hipDataType b_type, int ldb,
                                          const void* beta, void* c, hipDataType c_type, int ldc,
                                          hipbuild_blas_compute compute,
                                          cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
      hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasGemmBatchedEx(
    hipblasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
    hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc,
    int count, hipbuild_blas_compute compute, cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmBatchedEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, (const void**)a, a_type, lda, (const void**)b, b_type, ldb, beta, (void**)c,
      c_type, ldc, count, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(
    hipblasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, hipDataType a_type, int lda, long long a_stride,
    const void* b, hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
    hipDataType c_type, int ldc, long long c_stride, int count, hipbuild_blas_compute compute,
    cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmStridedBatchedEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc,
      c_stride, count, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasSgemmEx(hipblasHandle_t handle, cublasOperation_t op_a,
                                           cublasOperation_t op_b, int m, int n, int k,
                                           const float* alpha, const void* a, hipDataType a_type,
                                           int lda, const void* b, hipDataType b_type, int ldb,
                                           const float* beta, void* c, hipDataType c_type,
                                           int ldc) {
  return hipbuild_from_rocm_cublasStatus_t(
      hipblasGemmEx(handle, hipbuild_to_rocm_cublasOperation_t(op_a),
                    hipbuild_to_rocm_cublasOperation_t(op_b), m, n, k, alpha, a, a_type, lda, b,
                    b_type, ldb, beta, c, c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasCgemmEx(hipblasHandle_t handle, cublasOperation_t op_a,
                                           cublasOperation_t op_b, int m, int n, int k,
                                           const cuComplex* alpha, const void* a,
                                           hipDataType a_type, int lda, const void* b,
                                           hipDataType b_type, int ldb, const cuComplex* beta,
                                           void* c, hipDataType c_type, int ldc) {
  return hipbuild_from_rocm_cublasStatus_t(
      hipblasGemmEx(handle, hipbuild_to_rocm_cublasOperation_t(op_a),
                    hipbuild_to_rocm_cublasOperation_t(op_b), m, n, k, alpha, a, a_type, lda, b,
                    b_type, ldb, beta, c, c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT));
}
