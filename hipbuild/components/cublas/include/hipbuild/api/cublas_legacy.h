// The implicit handle and status behind cublas.h. Its BLAS functions are generated.
#pragma once

typedef cublasStatus_t cublasStatus;

// Weak, so that all files and libraries of a program share one copy without a library of ours.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) hipblasHandle_t hipbuild_blas_handle;
__attribute__((weak, visibility("default"))) cublasStatus_t hipbuild_blas_status;
#ifdef __cplusplus
}
#endif

// Programs get away without calling this, so every function does.
static inline cublasStatus_t cublasInit(void) {
  hipblasHandle_t created, none = NULL;
  if (__atomic_load_n(&hipbuild_blas_handle, __ATOMIC_ACQUIRE)) return CUBLAS_STATUS_SUCCESS;
  const cublasStatus_t status = hipbuild_from_rocm_cublasStatus_t(hipblasCreate(&created));
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  if (__atomic_compare_exchange_n(&hipbuild_blas_handle, &none, created, 0, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE))
    return status;
  return hipbuild_from_rocm_cublasStatus_t(hipblasDestroy(created));
}

static inline cublasStatus_t cublasShutdown(void) {
  const hipblasHandle_t handle = __atomic_exchange_n(&hipbuild_blas_handle, NULL, __ATOMIC_ACQ_REL);
  return handle ? hipbuild_from_rocm_cublasStatus_t(hipblasDestroy(handle))
                : CUBLAS_STATUS_NOT_INITIALIZED;
}

static inline cublasStatus_t cublasGetError(void) {
  const cublasStatus_t status = hipbuild_blas_status;
  hipbuild_blas_status = CUBLAS_STATUS_SUCCESS;
  return status;
}

static inline cublasStatus_t cublasGetVersion(int* version) {
  return cublasGetVersion_v2(NULL, version);
}

static inline cublasStatus_t cublasSetKernelStream(hipStream_t stream) {
  const cublasStatus_t status = cublasInit();
  return status == CUBLAS_STATUS_SUCCESS
             ? hipbuild_from_rocm_cublasStatus_t(hipblasSetStream(hipbuild_blas_handle, stream))
             : status;
}

static inline cublasStatus_t cublasAlloc(int count, int size, void** pointer) {
  if (count <= 0 || size <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(pointer, (size_t)count * (size_t)size) == hipSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_ALLOC_FAILED;
}

static inline cublasStatus_t cublasFree(void* pointer) {
  return hipFree(pointer) == hipSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

#define HIPBUILD_BLAS_CALL(function, ...)                                                      \
  do {                                                                                         \
    cublasStatus_t status = cublasInit();                                                      \
    if (status == CUBLAS_STATUS_SUCCESS)                                                       \
      status = hipbuild_from_rocm_cublasStatus_t(function(hipbuild_blas_handle, __VA_ARGS__)); \
    if (status != CUBLAS_STATUS_SUCCESS) hipbuild_blas_status = status;                        \
  } while (0)

#define HIPBUILD_BLAS_LEGACY_NRM2(handle, norm, ...) HIPBUILD_BLAS_NRM2(norm, handle, __VA_ARGS__)

// BLAS's letters, in either case. Any other becomes 0, which hipBLAS rejects.
static inline int hipbuild_blas_letter(char letter, const char* letters, int first) {
  const char* found = letter & ~' ' ? strchr(letters, letter & ~' ') : NULL;
  return found ? first + (int)(found - letters) : 0;
}

static inline hipblasOperation_t hipbuild_blas_operation(char letter) {
  return (hipblasOperation_t)hipbuild_blas_letter(letter, "NTC", HIPBLAS_OP_N);
}

static inline hipblasFillMode_t hipbuild_blas_fill(char letter) {
  return (hipblasFillMode_t)hipbuild_blas_letter(letter, "UL", HIPBLAS_FILL_MODE_UPPER);
}

static inline hipblasDiagType_t hipbuild_blas_diag(char letter) {
  return (hipblasDiagType_t)hipbuild_blas_letter(letter, "NU", HIPBLAS_DIAG_NON_UNIT);
}

static inline hipblasSideMode_t hipbuild_blas_side(char letter) {
  return (hipblasSideMode_t)hipbuild_blas_letter(letter, "LR", HIPBLAS_SIDE_LEFT);
}
