// The implicit handle and status behind cublas.h. Its BLAS functions are generated.
#pragma once

typedef hipblasStatus_t cublasStatus;

// Weak, so that all files and libraries of a program share one copy without a library of ours.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) hipblasHandle_t hipbuild_blas_handle;
__attribute__((weak, visibility("default"))) hipblasStatus_t hipbuild_blas_status;
#ifdef __cplusplus
}
#endif

// Programs get away without calling this, so every function does.
static inline hipblasStatus_t cublasInit(void) {
  hipblasHandle_t created, none = NULL;
  if (__atomic_load_n(&hipbuild_blas_handle, __ATOMIC_ACQUIRE)) return HIPBLAS_STATUS_SUCCESS;
  const hipblasStatus_t status = hipblasCreate(&created);
  if (status != HIPBLAS_STATUS_SUCCESS) return status;
  if (__atomic_compare_exchange_n(&hipbuild_blas_handle, &none, created, 0, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE))
    return status;
  return hipblasDestroy(created);
}

static inline hipblasStatus_t cublasShutdown(void) {
  const hipblasHandle_t handle = __atomic_exchange_n(&hipbuild_blas_handle, NULL, __ATOMIC_ACQ_REL);
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_NOT_INITIALIZED;
}

static inline hipblasStatus_t cublasGetError(void) {
  const hipblasStatus_t status = hipbuild_blas_status;
  hipbuild_blas_status = HIPBLAS_STATUS_SUCCESS;
  return status;
}

static inline hipblasStatus_t cublasGetVersion(int* version) {
  return cublasGetVersion_v2(NULL, version);
}

static inline hipblasStatus_t cublasSetKernelStream(hipStream_t stream) {
  const hipblasStatus_t status = cublasInit();
  return status == HIPBLAS_STATUS_SUCCESS ? hipblasSetStream(hipbuild_blas_handle, stream) : status;
}

static inline hipblasStatus_t cublasAlloc(int count, int size, void** pointer) {
  if (count <= 0 || size <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(pointer, (size_t)count * (size_t)size) == hipSuccess
             ? HIPBLAS_STATUS_SUCCESS
             : HIPBLAS_STATUS_ALLOC_FAILED;
}

static inline hipblasStatus_t cublasFree(void* pointer) {
  return hipFree(pointer) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

#define HIPBUILD_BLAS_CALL(function, ...)                                                       \
  do {                                                                                          \
    hipblasStatus_t status = cublasInit();                                                      \
    if (status == HIPBLAS_STATUS_SUCCESS) status = function(hipbuild_blas_handle, __VA_ARGS__); \
    if (status != HIPBLAS_STATUS_SUCCESS) hipbuild_blas_status = status;                        \
  } while (0)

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
