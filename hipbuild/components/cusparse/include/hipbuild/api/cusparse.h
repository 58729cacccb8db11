// The parts of cuSPARSE that need more than a new name.
#pragma once

#include <pthread.h>

static inline hipsparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version) {
  (void)handle;
  if (!version) return HIPSPARSE_STATUS_INVALID_VALUE;
  *version = CUSPARSE_VERSION;
  return HIPSPARSE_STATUS_SUCCESS;
}

static inline hipsparseStatus_t cusparseGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR,
                               CUSPARSE_VER_PATCH)
             ? HIPSPARSE_STATUS_SUCCESS
             : HIPSPARSE_STATUS_INVALID_VALUE;
}

static inline const char* cusparseGetErrorName(hipsparseStatus_t status) {
  const char* name = hipbuild_cusparse_status_name(status);
  return name ? name : "unrecognized error code";
}

// cuSPARSE keeps nothing about a product in the matrix's description. ROCm 7 keeps the operation
// that was last prepared, and uses it whichever is asked for. Its default algorithm for compressed
// formats also keeps the pattern, and cannot transpose. So each product is prepared afresh, with
// the algorithm for which that launches nothing.
static inline hipsparseSpMVAlg_t hipbuild_sparse_mv_algorithm(hipsparseConstSpMatDescr_t a,
                                                              hipsparseSpMVAlg_t asked) {
  hipsparseFormat_t format;
  if (!a || hipsparseSpMatGetFormat(a, &format) != HIPSPARSE_STATUS_SUCCESS) return asked;
  const int is_compressed = format == HIPSPARSE_FORMAT_CSR || format == HIPSPARSE_FORMAT_CSC;
  return is_compressed ? HIPSPARSE_SPMV_CSR_ALG2 : asked;
}

// Preparing writes to a description that threads may share. Weak, so that all files and libraries
// of a program share one lock without a library of ours.
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) pthread_mutex_t hipbuild_sparse_lock =
    PTHREAD_MUTEX_INITIALIZER;
#ifdef __cplusplus
}
#endif

static inline hipsparseStatus_t hipbuild_sparse_unlock(hipsparseStatus_t status) {
  pthread_mutex_unlock(&hipbuild_sparse_lock);
  return status;
}

#define HIPBUILD_SPARSE_MV_STEP(step, handle, op, alpha, a, x, beta, y, type, algorithm, last) \
  (pthread_mutex_lock(&hipbuild_sparse_lock),                                                  \
   hipbuild_sparse_unlock(step(handle, op, alpha, a, x, beta, y, type,                         \
                               hipbuild_sparse_mv_algorithm(a, algorithm), last)))

#define HIPBUILD_SPARSE_MV(multiply, handle, op, alpha, a, x, beta, y, type, algorithm, buffer)  \
  __extension__({                                                                                \
    size_t size;                                                                                 \
    const hipsparseSpMVAlg_t chosen = hipbuild_sparse_mv_algorithm(a, algorithm);                \
    pthread_mutex_lock(&hipbuild_sparse_lock);                                                   \
    hipsparseStatus_t status =                                                                   \
        hipsparseSpMV_bufferSize(handle, op, alpha, a, x, beta, y, type, chosen, &size);         \
    if (!status)                                                                                 \
      status = hipsparseSpMV_preprocess(handle, op, alpha, a, x, beta, y, type, chosen, buffer); \
    if (!status) status = multiply(handle, op, alpha, a, x, beta, y, type, chosen, buffer);      \
    hipbuild_sparse_unlock(status);                                                              \
  })

// rocSPARSE skips the analysis of a matrix that has had one, even for another operation, until its
// arrays are set again.
static inline hipsparseConstSpMatDescr_t hipbuild_sparse_unanalysed(hipsparseConstSpMatDescr_t a) {
  hipsparseFormat_t format;
  int64_t m, n, count;
  const void *rows, *columns, *values;
  hipsparseIndexType_t index;
  hipsparseIndexBase_t base;
  hipDataType type;
  if (!a || hipsparseSpMatGetFormat(a, &format) != HIPSPARSE_STATUS_SUCCESS) return a;
  if (format == HIPSPARSE_FORMAT_CSR &&
      !hipsparseConstCsrGet(a, &m, &n, &count, &rows, &columns, &values, &index, &index, &base,
                            &type))
    (void)hipsparseCsrSetPointers((hipsparseSpMatDescr_t)a, (void*)rows, (void*)columns,
                                  (void*)values);
  if (format == HIPSPARSE_FORMAT_COO &&
      !hipsparseConstCooGet(a, &m, &n, &count, &rows, &columns, &values, &index, &base, &type))
    (void)hipsparseCooSetPointers((hipsparseSpMatDescr_t)a, (void*)rows, (void*)columns,
                                  (void*)values);
  return a;
}

#define HIPBUILD_SPARSE_SV_ANALYSIS(analyse, handle, op, alpha, a, ...) \
  analyse(handle, op, alpha, hipbuild_sparse_unanalysed(a), __VA_ARGS__)
#define HIPBUILD_SPARSE_SM_ANALYSIS(analyse, handle, op_a, op_b, alpha, a, ...) \
  analyse(handle, op_a, op_b, alpha, hipbuild_sparse_unanalysed(a), __VA_ARGS__)

// hipSPARSE takes a buffer too, but uses the one from the analysis.
static inline hipsparseStatus_t cusparseSpSM_solve(
    cusparseHandle_t handle, hipsparseOperation_t op_a, hipsparseOperation_t op_b,
    const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
    cusparseDnMatDescr_t c, hipDataType type, hipsparseSpSMAlg_t algorithm,
    hipsparseSpSMDescr_t plan) {
  return hipsparseSpSM_solve(handle, op_a, op_b, alpha, a, b, c, type, algorithm, plan, NULL);
}
