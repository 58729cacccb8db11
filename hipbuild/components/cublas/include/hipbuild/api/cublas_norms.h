// cuBLAS's nrm2 avoids overflow and underflow, and rocBLAS adds plain squares. A norm that comes to
// the host and may have suffered is worked out again there.
#pragma once

static inline double hipbuild_blas_real_at(const void* values, size_t at, size_t width) {
  return width == sizeof(float) ? ((const float*)values)[at] : ((const double*)values)[at];
}

// It takes its own root, since a C program may not link libm.
static inline double hipbuild_blas_scaled_norm(const void* values, size_t count, size_t width) {
  double largest = 0, sum = 0;
  for (size_t at = 0; at < count; at++) {
    const double size = __builtin_fabs(hipbuild_blas_real_at(values, at, width));
    if (size > largest) largest = size;
  }
  if (largest <= 0 || largest > __DBL_MAX__) return largest;
  for (size_t at = 0; at < count; at++) {
    const double part = hipbuild_blas_real_at(values, at, width) / largest;
    sum += part * part;
  }
  double root = sum;
  while ((root + sum / root) / 2 < root) root = (root + sum / root) / 2;
  return largest * root;
}

// `width` is the size of the result, and `size` that of an element, which may be complex.
static inline hipblasStatus_t hipbuild_blas_mend_norm(hipblasStatus_t status,
                                                      hipblasHandle_t handle, int64_t n,
                                                      const void* x, size_t size, int64_t step,
                                                      void* result, size_t width) {
  hipblasPointerMode_t mode;
  if (status != HIPBLAS_STATUS_SUCCESS || n <= 0 || step <= 0 || !size ||
      hipblasGetPointerMode(handle, &mode) != HIPBLAS_STATUS_SUCCESS ||
      mode != HIPBLAS_POINTER_MODE_HOST)
    return status;
  // Above the least, squares that underflowed are too small to matter. NaN is right as it is.
  const double norm = hipbuild_blas_real_at(result, 0, width);
  const double least = width == sizeof(float) ? 1e-11 : 1e-140;
  if (!(norm < least || norm > __DBL_MAX__)) return status;

  void* values = malloc((size_t)n * size);
  if (!values) return HIPBLAS_STATUS_ALLOC_FAILED;
  if (hipMemcpy2D(values, size, x, size * (size_t)step, size, (size_t)n, hipMemcpyDefault)) {
    status = HIPBLAS_STATUS_MAPPING_ERROR;
  } else if (width == sizeof(float)) {
    *(float*)result = (float)hipbuild_blas_scaled_norm(values, (size_t)n * size / width, width);
  } else {
    *(double*)result = hipbuild_blas_scaled_norm(values, (size_t)n * size / width, width);
  }
  free(values);
  return status;
}

// 0 for the 16-bit types. The squares of a half fit the float in which they are added.
static inline size_t hipbuild_blas_wide_size(hipDataType type) {
  return type == HIP_R_32F                        ? 4
         : type == HIP_R_64F || type == HIP_C_32F ? 8
                                                  : 16 * (type == HIP_C_64F);
}

#define HIPBUILD_BLAS_NRM2(norm, handle, n, x, step, result)                                 \
  hipbuild_blas_mend_norm(norm(handle, n, x, step, result), handle, n, x, sizeof *(x), step, \
                          result, sizeof *(result))

#define HIPBUILD_BLAS_NRM2_TYPED(norm, handle, n, x, type, step, result, result_type, compute)     \
  hipbuild_blas_mend_norm(norm(handle, n, x, type, step, result, result_type, compute), handle, n, \
                          x, hipbuild_blas_wide_size(type), step, result,                          \
                          hipbuild_blas_wide_size(result_type))
