// The parts of cuBLAS that need more than a new name.
#pragma once

#include <hipbuild/api/cublas_norms.h>

static inline const char* cublasGetStatusName(cublasStatus_t status) {
  const char* name = hipbuild_cublas_status_name(status);
  return name ? name : hipblasStatusToString(hipbuild_to_rocm_cublasStatus_t(status));
}

static inline const char* cublasGetStatusString(cublasStatus_t status) {
  return cublasGetStatusName(status);
}

static inline cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version) {
  (void)handle;
  if (!version) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH)
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

static inline size_t cublasGetCudartVersion(void) { return HIPBUILD_CUDA_VERSION; }

// What hipBLAS does not keep about a handle. Entries stay for good, which lets readers do without
// a lock.
typedef struct hipbuild_blas_note {
  struct hipbuild_blas_note* next;
  hipblasHandle_t handle;
  int mode;
  // Set while the handle has the user's workspace. Not every ROCm has this function.
  hipblasStatus_t (*set_workspace)(hipblasHandle_t, void*, size_t);
} hipbuild_blas_note;

// Weak, so that all files and libraries of a program share one copy without a library of ours.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) hipbuild_blas_note* hipbuild_blas_notes;
#ifdef __cplusplus
}
#endif

static inline hipbuild_blas_note* hipbuild_blas_find_note(hipblasHandle_t handle) {
  hipbuild_blas_note* note = __atomic_load_n(&hipbuild_blas_notes, __ATOMIC_ACQUIRE);
  while (note && note->handle != handle) note = note->next;
  return note;
}

static inline hipbuild_blas_note* hipbuild_blas_make_note(hipblasHandle_t handle) {
  hipbuild_blas_note* note = hipbuild_blas_find_note(handle);
  if (note) return note;
  note = (hipbuild_blas_note*)calloc(1, sizeof *note);
  if (!note) return NULL;
  note->handle = handle;
  while (!__atomic_compare_exchange_n(&hipbuild_blas_notes, &note->next, note, 0, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return note;
}

// A math mode permits shortcuts and requires none. hipBLAS rejects most, and its default satisfies
// all, so a mode is only remembered.
static inline cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  hipbuild_blas_note* note = hipbuild_blas_make_note(handle);
  if (!note) return CUBLAS_STATUS_ALLOC_FAILED;
  note->mode = mode;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!mode) return CUBLAS_STATUS_INVALID_VALUE;
  const hipbuild_blas_note* note = hipbuild_blas_find_note(handle);
  *mode = note ? (cublasMath_t)note->mode : CUBLAS_DEFAULT_MATH;
  return CUBLAS_STATUS_SUCCESS;
}

// The next handle may have the same address.
static inline cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  hipbuild_blas_note* note = hipbuild_blas_find_note(handle);
  if (note) note->mode = CUBLAS_DEFAULT_MATH, note->set_workspace = NULL;
  return hipbuild_from_rocm_cublasStatus_t(hipblasDestroy(handle));
}

// cuBLAS lets go of the user's workspace when its stream is set, and rocBLAS goes on writing to it.
// rocBLAS also needs more room than cuBLAS, and fails without it. So a workspace that is smaller
// than its own is left unused.
static inline hipblasStatus_t hipbuild_blas_set_workspace(hipblasStatus_t (*set)(hipblasHandle_t,
                                                                                 void*, size_t),
                                                          hipblasHandle_t handle, void* workspace,
                                                          size_t size) {
  hipbuild_blas_note* note = hipbuild_blas_make_note(handle);
  if (!note) return HIPBLAS_STATUS_ALLOC_FAILED;
  if (size < (size_t)32 << 20) workspace = NULL, size = 0;
  const hipblasStatus_t status = set(handle, workspace, size);
  if (status == HIPBLAS_STATUS_SUCCESS) note->set_workspace = workspace && size ? set : NULL;
  return status;
}

static inline hipblasStatus_t hipbuild_blas_set_stream(hipblasStatus_t (*set)(hipblasHandle_t,
                                                                              hipStream_t),
                                                       hipblasHandle_t handle, hipStream_t stream) {
  const hipbuild_blas_note* note = hipbuild_blas_find_note(handle);
  const hipblasStatus_t status =
      note && note->set_workspace
          ? hipbuild_blas_set_workspace(note->set_workspace, handle, NULL, 0)
          : HIPBLAS_STATUS_SUCCESS;
  return status == HIPBLAS_STATUS_SUCCESS ? set(handle, stream) : status;
}

// Callers may still give the precision as a data type, as before CUDA 11.
static inline cublasComputeType_t hipbuild_blas_compute_for(hipDataType data) {
  return data == HIP_R_16F                        ? CUBLAS_COMPUTE_16F
         : data == HIP_R_64F || data == HIP_C_64F ? CUBLAS_COMPUTE_64F
         : data == HIP_R_32I                      ? CUBLAS_COMPUTE_32I
                                                  : CUBLAS_COMPUTE_32F;
}

// hipBLAS has kernels only for the plain precisions, which satisfy the others.
static inline hipblasComputeType_t hipbuild_blas_plain(hipblasComputeType_t asked) {
  // The two that only CUDA has build floats from narrower products. Not every version names them.
  enum { emulated_32 = HIPBUILD_ONLY_IN_CUDA + 78, emulated_64 };
  switch ((int)asked) {
    case HIPBLAS_COMPUTE_16F_PEDANTIC:
      return HIPBLAS_COMPUTE_16F;
    case HIPBLAS_COMPUTE_32F_PEDANTIC:
    case HIPBLAS_COMPUTE_32F_FAST_16F:
    case HIPBLAS_COMPUTE_32F_FAST_16BF:
    case HIPBLAS_COMPUTE_32F_FAST_TF32:
    case emulated_32:
      return HIPBLAS_COMPUTE_32F;
    case HIPBLAS_COMPUTE_64F_PEDANTIC:
    case emulated_64:
      return HIPBLAS_COMPUTE_64F;
    case HIPBLAS_COMPUTE_32I_PEDANTIC:
      return HIPBLAS_COMPUTE_32I;
    default:
      return asked;
  }
}

static inline hipblasComputeType_t hipbuild_blas_precision(cublasComputeType_t type) {
  // In C a data type arrives as it is. CUDA numbers them all below its precisions.
  if (type < CUBLAS_COMPUTE_16F) type = hipbuild_blas_compute_for((hipDataType)type);
  return hipbuild_blas_plain(hipbuild_to_rocm_cublasComputeType_t(type));
}

// hipBLAS has one algorithm, so the three below ignore the choice.
static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void* alpha, const void* a, hipDataType a_type,
                                          int lda, const void* b, hipDataType b_type, int ldb,
                                          const void* beta, void* c, hipDataType c_type, int ldc,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
      hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasGemmBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
    hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc,
    int count, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmBatchedEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, (const void**)a, a_type, lda, (const void**)b, b_type, ldb, beta, (void**)c,
      c_type, ldc, count, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, hipDataType a_type, int lda, long long a_stride,
    const void* b, hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
    hipDataType c_type, int ldc, long long c_stride, int count, cublasComputeType_t compute,
    cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return hipbuild_from_rocm_cublasStatus_t(hipblasGemmStridedBatchedEx(
      handle, hipbuild_to_rocm_cublasOperation_t(op_a), hipbuild_to_rocm_cublasOperation_t(op_b), m,
      n, k, alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc,
      c_stride, count, hipbuild_blas_precision(compute), HIPBLAS_GEMM_DEFAULT));
}

#ifdef __cplusplus

static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void* alpha, const void* a, hipDataType a_type,
                                          int lda, const void* b, hipDataType b_type, int ldb,
                                          const void* beta, void* c, hipDataType c_type, int ldc,
                                          hipDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                      c_type, ldc, hipbuild_blas_compute_for(compute), algorithm);
}

static inline cublasStatus_t cublasGemmBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
    hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc,
    int count, hipDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,
                             beta, c, c_type, ldc, count, hipbuild_blas_compute_for(compute),
                             algorithm);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, hipDataType a_type, int lda, long long a_stride,
    const void* b, hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
    hipDataType c_type, int ldc, long long c_stride, int count, hipDataType compute,
    cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b,
                                    b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, count,
                                    hipbuild_blas_compute_for(compute), algorithm);
}

#endif

// The same three with 64-bit sizes, which not every ROCm has. A precision has been converted.
#define HIPBUILD_BLAS_GEMM(gemm, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type,  \
                           ldb, beta, c, c_type, ldc, compute, algorithm)                        \
  gemm(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, \
       hipbuild_blas_plain(compute), algorithm)

#define HIPBUILD_BLAS_GEMM_BATCHED(gemm, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b,   \
                                   b_type, ldb, beta, c, c_type, ldc, count, compute, algorithm)  \
  gemm(handle, op_a, op_b, m, n, k, alpha, (const void**)a, a_type, lda, (const void**)b, b_type, \
       ldb, beta, (void**)c, c_type, ldc, count, hipbuild_blas_plain(compute), algorithm)

#define HIPBUILD_BLAS_GEMM_STRIDED(gemm, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda,   \
                                   a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc,   \
                                   c_stride, count, compute, algorithm)                        \
  gemm(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride, \
       beta, c, c_type, ldc, c_stride, count, hipbuild_blas_plain(compute), algorithm)

static inline cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t op_a,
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

static inline cublasStatus_t cublasCgemmEx(cublasHandle_t handle, cublasOperation_t op_a,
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

// Returns `count` lists of pivots on the device that exchange no rows, or null.
static inline void* hipbuild_blas_no_exchanges(int64_t n, int64_t count, size_t width) {
  const size_t size = n > 0 && count > 0 ? (size_t)(n * count) * width : 0;
  void *on_host = size ? malloc(size) : NULL, *pivots = NULL;
  if (!on_host) return NULL;
  for (int64_t at = 0; at < n * count; at++) {
    if (width == sizeof(int64_t))
      ((int64_t*)on_host)[at] = at % n + 1;
    else
      ((int*)on_host)[at] = (int)(at % n) + 1;
  }
  if (hipMalloc(&pivots, size) == hipSuccess &&
      hipMemcpy(pivots, on_host, size, hipMemcpyHostToDevice) != hipSuccess) {
    (void)hipFree(pivots);
    pivots = NULL;
  }
  free(on_host);
  return pivots;
}

static inline void* hipbuild_blas_spare_infos(int count) {
  void* infos;
  return count > 0 && hipMalloc(&infos, (size_t)count * sizeof(int)) == hipSuccess ? infos : NULL;
}

// For an array that is optional only on NVIDIA. Freeing the stand-in waits for the device.
#define HIPBUILD_BLAS_WITH_DEFAULT(Status, Element, array, make, call) \
  __extension__({                                                      \
    void* made = array ? NULL : make;                                  \
    if (made) array = (Element*)made;                                  \
    const Status status = call;                                        \
    if (made) (void)hipFree(made);                                     \
    status;                                                            \
  })

#define HIPBUILD_BLAS_GETRS(solve, handle, op, n, columns, a, lda, pivots, b, ldb, info, count) \
  HIPBUILD_BLAS_WITH_DEFAULT(                                                                   \
      hipblasStatus_t, int, pivots, hipbuild_blas_no_exchanges(n, count, sizeof(int)),          \
      solve(handle, op, n, columns, (__typeof__(b))a, lda, pivots, b, ldb, info, count))
#define HIPBUILD_BLAS_GELS(solve, handle, op, m, n, columns, a, lda, b, ldb, info, infos, count) \
  HIPBUILD_BLAS_WITH_DEFAULT(hipblasStatus_t, int, infos, hipbuild_blas_spare_infos(count),      \
                             solve(handle, op, m, n, columns, a, lda, b, ldb, info, infos, count))
