// The parts of cuSOLVER that need more than a new name.
#pragma once

static inline cusolverStatus_t cusolverGetVersion(int* version) {
  if (!version) return CUSOLVER_STATUS_INVALID_VALUE;
  *version = CUSOLVER_VERSION;
  return CUSOLVER_STATUS_SUCCESS;
}

static inline cusolverStatus_t cusolverGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR,
                               CUSOLVER_VER_PATCH)
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_INVALID_VALUE;
}

typedef int cusolver_int_t;

// cuSOLVER takes null for the default options, and hipSOLVER does not.
#define HIPBUILD_SOLVER_WITH_OPTIONS(function, handle, options, ...)            \
  __extension__({                                                               \
    hipsolverDnParams_t own = NULL;                                             \
    hipsolverStatus_t outcome =                                                 \
        options ? HIPSOLVER_STATUS_SUCCESS : hipsolverDnCreateParams(&own);     \
    if (!outcome) outcome = function(handle, own ? own : options, __VA_ARGS__); \
    if (own) (void)hipsolverDnDestroyParams(own);                               \
    outcome;                                                                    \
  })

// An option chooses between algorithms for the same factors. hipSOLVER has one, and rejects both.
#define HIPBUILD_SOLVER_SET_OPTION(set, options, function, algorithm)                        \
  ((void)function, options && (algorithm == HIPSOLVER_ALG_0 || algorithm == HIPSOLVER_ALG_1) \
                       ? HIPSOLVER_STATUS_SUCCESS                                            \
                       : HIPSOLVER_STATUS_INVALID_VALUE)

// rocSOLVER reports success when Jacobi's method runs out of sweeps, so it gets at least its
// default number. It still stops at the tolerance.
#define HIPBUILD_SOLVER_SET_SWEEPS(set, settings, sweeps) \
  set(settings, sweeps > 0 && sweeps < 100 ? 100 : sweeps)

// Both factor without pivoting if the pivots are null, but only cuSOLVER then solves.
#define HIPBUILD_SOLVER_WITH_PIVOTS(Index, pivots, n, call)    \
  HIPBUILD_BLAS_WITH_DEFAULT(hipsolverStatus_t, Index, pivots, \
                             hipbuild_blas_no_exchanges(n, 1, sizeof(Index)), call)
#define HIPBUILD_SOLVER_GETRS(solve, handle, op, n, count, a, lda, pivots, ...) \
  HIPBUILD_SOLVER_WITH_PIVOTS(int, pivots, n,                                   \
                              solve(handle, op, n, count, a, lda, pivots, __VA_ARGS__))
#define HIPBUILD_SOLVER_GETRS_TYPED(solve, handle, options, op, n, count, type, a, lda, pivots,  \
                                    ...)                                                         \
  HIPBUILD_SOLVER_WITH_PIVOTS(int64_t, pivots, n,                                                \
                              HIPBUILD_SOLVER_WITH_OPTIONS(solve, handle, options, op, n, count, \
                                                           type, a, lda, pivots, __VA_ARGS__))

// cuSOLVER's gesv and gels keep their matrix and count their refinements. hipSOLVER's overwrite it
// and leave the count unset, so they get a copy at the start of the workspace.
static inline size_t hipbuild_solver_copy_size(int n, int lda, size_t width) {
  return n > 0 && lda > 0 ? ((size_t)n * (size_t)lda * width + 255) / 256 * 256 : 0;
}

static inline hipsolverStatus_t hipbuild_solver_add_copy(hipsolverStatus_t status, size_t* size,
                                                         size_t copy_size) {
  if (status == HIPSOLVER_STATUS_SUCCESS) *size += copy_size;
  return status;
}

static inline hipsolverStatus_t hipbuild_solver_copy(hipsolverHandle_t handle, int m, int n,
                                                     const void* a, int lda, size_t width,
                                                     void* work, size_t size, int* refinements) {
  hipStream_t stream;
  const hipsolverStatus_t status = hipsolverDnGetStream(handle, &stream);
  if (refinements) *refinements = 0;
  if (status != HIPSOLVER_STATUS_SUCCESS || m <= 0 || n <= 0) return status;
  if (!a || !work || lda < m || size < hipbuild_solver_copy_size(n, lda, width))
    return HIPSOLVER_STATUS_INVALID_VALUE;
  const size_t used = ((size_t)(n - 1) * (size_t)lda + (size_t)m) * width;
  return hipMemcpyAsync(work, a, used, hipMemcpyDeviceToDevice, stream) == hipSuccess
             ? HIPSOLVER_STATUS_SUCCESS
             : HIPSOLVER_STATUS_EXECUTION_FAILED;
}

#define HIPBUILD_SOLVER_GESV_SIZE(query, handle, n, count, a, lda, pivots, b, ldb, x, ldx, work, \
                                  size)                                                          \
  hipbuild_solver_add_copy(query(handle, n, count, a, lda, pivots, b, ldb, x, ldx, work, size),  \
                           size, hipbuild_solver_copy_size(n, lda, sizeof *a))
#define HIPBUILD_SOLVER_GELS_SIZE(query, handle, m, n, count, a, lda, b, ldb, x, ldx, work, size) \
  hipbuild_solver_add_copy(query(handle, m, n, count, a, lda, b, ldb, x, ldx, work, size), size,  \
                           hipbuild_solver_copy_size(n, lda, sizeof *a))

#define HIPBUILD_SOLVER_ON_COPY(handle, m, n, a, lda, work, size, refinements, call)    \
  __extension__({                                                                       \
    const hipsolverStatus_t status =                                                    \
        hipbuild_solver_copy(handle, m, n, a, lda, sizeof *a, work, size, refinements); \
    const size_t taken = hipbuild_solver_copy_size(n, lda, sizeof *a);                  \
    if (!status && m > 0 && taken)                                                      \
      a = (__typeof__(a))work, work = (char*)work + taken, size -= taken;               \
    status ? status : call;                                                             \
  })
#define HIPBUILD_SOLVER_GESV(solve, handle, n, count, a, lda, pivots, b, ldb, x, ldx, work, size, \
                             refinements, info)                                                   \
  HIPBUILD_SOLVER_ON_COPY(                                                                        \
      handle, n, n, a, lda, work, size, refinements,                                              \
      solve(handle, n, count, a, lda, pivots, b, ldb, x, ldx, work, size, refinements, info))
#define HIPBUILD_SOLVER_GELS(solve, handle, m, n, count, a, lda, b, ldb, x, ldx, work, size, \
                             refinements, info)                                              \
  HIPBUILD_SOLVER_ON_COPY(                                                                   \
      handle, m, n, a, lda, work, size, refinements,                                         \
      solve(handle, m, n, count, a, lda, b, ldb, x, ldx, work, size, refinements, info))

// hipSOLVER leaves the norms of the residuals unset. NaN cannot be taken for a result.
static inline double* hipbuild_solver_unknown(double* norms, int count) {
  for (int at = 0; norms && at < count; at++) norms[at] = __builtin_nan("");
  return norms;
}

#define HIPBUILD_SOLVER_GESVDA(decompose, handle, job, rank, m, n, a, lda, a_stride, s, s_stride,  \
                               u, ldu, u_stride, v, ldv, v_stride, work, size, info, norms, count) \
  decompose(handle, job, rank, m, n, a, lda, a_stride, s, s_stride, u, ldu, u_stride, v, ldv,      \
            v_stride, work, size, info, hipbuild_solver_unknown(norms, count), count)
