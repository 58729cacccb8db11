// Turns cuBLASLt's descriptors into a problem that means the same to hipBLASLt. That library
// accepts settings that it then ignores, so only what it is known to honour is passed on.
#pragma once

#define HIPBUILD_LT_TRY(call)            \
  do {                                   \
    const cublasStatus_t failure = call; \
    if (failure) return failure;         \
  } while (0)

// All that the choice of a kernel depends on, in hipBLASLt's numbers. It has no padding.
typedef struct {
  hipbuild_lt_layout a, b, c, d;
  int32_t compute, scale_type, op_a, op_b, epilogue, pointer_mode;
  int32_t bias_type, aux_type, mode_a, mode_b;
  int64_t aux_leading, aux_stride;
} hipbuild_lt_shape;

typedef struct {
  hipbuild_lt_shape shape;
  const void *bias, *aux, *scale_a, *scale_b, *scale_c, *scale_d, *amax_d;
  int is_swapped;  // A and B have changed places, to give the transpose of D.
} hipbuild_lt_problem;

enum { hipbuild_lt_scaled_by_rows_and_columns = 3 };

static inline int hipbuild_lt_is_fp8(int type) {
  // NVIDIA's two formats, and the two of gfx942 that a port may name.
  return type == 28 || type == 29 || type == 1000 || type == 1001;
}

static inline void hipbuild_lt_transpose(hipbuild_lt_layout* layout) {
  const uint64_t rows = layout->rows;
  layout->rows = layout->columns, layout->columns = rows;
  layout->order =
      layout->order == hipbuild_lt_by_column ? hipbuild_lt_by_row : hipbuild_lt_by_column;
}

// Gives the layout of the operand after its operation, which for real numbers is another order.
static inline cublasStatus_t hipbuild_lt_read_layout(cublasLtMatrixLayout_t given, int operation,
                                                     hipbuild_lt_layout* layout) {
  if (!given) return CUBLAS_STATUS_INVALID_VALUE;
  *layout = hipbuild_lt_layout_in(given);
  const int type = layout->type, op = hipbuild_to_rocm_cublasOperation_t(operation);
  if (type != HIP_R_16F && type != HIP_R_16BF && type != HIP_R_32F && type != HIP_R_64F &&
      type != HIP_R_8I && type != HIP_R_32I && !hipbuild_lt_is_fp8(type))
    return HIPBUILD_LT_REFUSE("a matrix of complex, unsigned, 4-bit or 6-bit numbers");
#if HIP_VERSION_MAJOR < 7  // From then on it tells the formats apart, and finds no wrong kernel.
  if (type == 28 || type == 29) return HIPBUILD_LT_REFUSE("FP8 before ROCm 7");
#endif
  if (layout->order != hipbuild_lt_by_column && layout->order != hipbuild_lt_by_row)
    return HIPBUILD_LT_REFUSE("a matrix in tiles of 32 columns");
  if (layout->batch_mode) return HIPBUILD_LT_REFUSE("a batch given by pointers");
  const int by_rows = layout->order == hipbuild_lt_by_row;
  const uint64_t length = by_rows ? layout->columns : layout->rows;
  if (layout->count < 0 || layout->leading < 0) return CUBLAS_STATUS_INVALID_VALUE;
  if ((uint64_t)layout->leading < length) {
    if ((by_rows ? layout->rows : layout->columns) > 1) return CUBLAS_STATUS_INVALID_VALUE;
    layout->leading = length;
  }
  if (layout->count == 1 && layout->stride < 0) layout->stride = 0;
  if (layout->rows > INT32_MAX || layout->columns > INT32_MAX || layout->leading > INT32_MAX ||
      layout->stride < 0)
    return HIPBUILD_LT_REFUSE("a negative stride or a dimension of 2^31");
  if (op == HIPBLAS_OP_T || op == HIPBLAS_OP_C)
    hipbuild_lt_transpose(layout);
  else if (op != HIPBLAS_OP_N)
    return CUBLAS_STATUS_INVALID_VALUE;
  return CUBLAS_STATUS_SUCCESS;
}

// One matrix may serve a whole batch.
static inline int hipbuild_lt_joins_batch(hipbuild_lt_layout* layout, int count) {
  if (layout->count == 1 && !layout->stride) layout->count = count;
  return layout->count == count;
}

// hipBLASLt multiplies by columns, whatever the order says. Returns the operation that makes up.
static inline int hipbuild_lt_to_columns(hipbuild_lt_layout* layout) {
  if (layout->order == hipbuild_lt_by_column) return HIPBLAS_OP_N;
  hipbuild_lt_transpose(layout);
  return HIPBLAS_OP_T;
}

static inline cublasStatus_t hipbuild_lt_read_matrices(const hipbuild_lt_product* product,
                                                       const cublasLtMatrixLayout_t layouts[4],
                                                       hipbuild_lt_problem* problem) {
  hipbuild_lt_shape* s = &problem->shape;
  HIPBUILD_LT_TRY(hipbuild_lt_read_layout(layouts[0], product->op_a, &s->a));
  HIPBUILD_LT_TRY(hipbuild_lt_read_layout(layouts[1], product->op_b, &s->b));
  HIPBUILD_LT_TRY(
      hipbuild_lt_read_layout(layouts[2] ? layouts[2] : layouts[3], product->op_c, &s->c));
  HIPBUILD_LT_TRY(hipbuild_lt_read_layout(layouts[3], CUBLAS_OP_N, &s->d));
  const int count = s->d.count;
  if (s->a.columns != s->b.rows || s->a.rows != s->d.rows || s->b.columns != s->d.columns ||
      s->c.rows != s->d.rows || s->c.columns != s->d.columns ||
      !hipbuild_lt_joins_batch(&s->a, count) || !hipbuild_lt_joins_batch(&s->b, count) ||
      !hipbuild_lt_joins_batch(&s->c, count))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (s->c.order != s->d.order) return HIPBUILD_LT_REFUSE("C in another order than D");
  problem->is_swapped = s->d.order == hipbuild_lt_by_row;
  if (problem->is_swapped) {
    const hipbuild_lt_layout a = s->a;
    s->a = s->b, s->b = a;
    hipbuild_lt_transpose(&s->a), hipbuild_lt_transpose(&s->b);
    hipbuild_lt_transpose(&s->c), hipbuild_lt_transpose(&s->d);
  }
  s->op_a = hipbuild_lt_to_columns(&s->a), s->op_b = hipbuild_lt_to_columns(&s->b);
  return CUBLAS_STATUS_SUCCESS;
}

// Reduced and emulated precisions are permissions, which the plain ones satisfy.
static inline cublasStatus_t hipbuild_lt_read_precision(int asked, hipbuild_lt_shape* shape) {
  enum { emulated_32f = 78, emulated_64f = 79 };
  const int number = asked % HIPBUILD_ONLY_IN_CUDA;
  const int plain = number == emulated_32f ? (int)HIPBLAS_COMPUTE_32F
                    : number == emulated_64f
                        ? (int)HIPBLAS_COMPUTE_64F
                        : (int)hipbuild_blas_plain(hipbuild_to_rocm_cublasComputeType_t(asked));
  shape->compute = plain == HIPBLAS_COMPUTE_16F ? (int)HIPBLAS_COMPUTE_32F : plain;
  if (shape->compute == HIPBLAS_COMPUTE_32F)
    shape->scale_type = HIP_R_32F;
  else if (shape->compute == HIPBLAS_COMPUTE_64F)
    shape->scale_type = HIP_R_64F;
  else if (shape->compute == HIPBLAS_COMPUTE_32I)
    shape->scale_type = HIP_R_32I;
  else
    return CUBLAS_STATUS_INVALID_VALUE;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t hipbuild_lt_read_epilogue(const hipbuild_lt_product* product,
                                                       hipbuild_lt_problem* problem) {
  hipbuild_lt_shape* s = &problem->shape;
  switch (s->epilogue = product->epilogue) {  // hipBLASLt numbers these alike.
    case hipbuild_lt_nothing:
    case hipbuild_lt_relu:
    case hipbuild_lt_bias:
    case hipbuild_lt_relu | hipbuild_lt_bias:
    case hipbuild_lt_gelu:
    case hipbuild_lt_gelu | hipbuild_lt_bias:
    case hipbuild_lt_gelu | hipbuild_lt_aux:
    case hipbuild_lt_gelu | hipbuild_lt_aux | hipbuild_lt_bias:
    case hipbuild_lt_gelu_gradient | hipbuild_lt_aux:
    case hipbuild_lt_gelu_gradient | hipbuild_lt_aux | hipbuild_lt_bias_gradient:
    case hipbuild_lt_sums_of_a:
    case hipbuild_lt_sums_of_b:
      break;
    case hipbuild_lt_relu |
        hipbuild_lt_aux:  // hipBLASLt would write whole numbers in place of bits.
    case hipbuild_lt_relu | hipbuild_lt_aux | hipbuild_lt_bias:
    case hipbuild_lt_relu_gradient | hipbuild_lt_aux:
    case hipbuild_lt_relu_gradient | hipbuild_lt_aux | hipbuild_lt_bias_gradient:
      return HIPBUILD_LT_REFUSE("an epilogue with ReLU's bit mask");
    default:
      return CUBLAS_STATUS_INVALID_VALUE;
  }
  const int has_vector = s->epilogue & (hipbuild_lt_bias | hipbuild_lt_gradients);
  if (problem->is_swapped && (has_vector || s->epilogue & hipbuild_lt_aux))
    return HIPBUILD_LT_REFUSE("a bias or an auxiliary matrix with D in the order of rows");
  if (has_vector) {
    if (s->d.count > 1 && (product->bias_stride || s->epilogue & hipbuild_lt_gradients))
      return HIPBUILD_LT_REFUSE("a bias or its gradient for each matrix of a batch");
    // The two libraries have other defaults.
    const int usual = s->d.type == HIP_R_8I            ? (int)HIP_R_32F
                      : !hipbuild_lt_is_fp8(s->a.type) ? s->d.type
                      : s->c.type == HIP_R_16F         ? (int)HIP_R_16F
                                                       : (int)HIP_R_16BF;
    s->bias_type = product->bias_type == hipbuild_lt_unset_type ? usual : product->bias_type;
    if (s->bias_type != s->d.type && s->bias_type != HIP_R_32F)  // hipBLASLt may misread it.
      return HIPBUILD_LT_REFUSE("a bias whose type is neither D's nor float");
    problem->bias = product->bias;
  }
  if (s->epilogue & hipbuild_lt_aux) {
    if (hipbuild_lt_is_fp8(s->d.type) || hipbuild_lt_is_fp8(product->aux_type) || product->amax_aux)
      return HIPBUILD_LT_REFUSE("an auxiliary matrix in FP8, or its maximum");
    if (product->aux_leading < (int64_t)s->d.rows) return CUBLAS_STATUS_INVALID_VALUE;
    // hipBLASLt takes a stride of 0 to mean one matrix after another.
    if (s->d.count > 1 && product->aux_stride <= 0)
      return HIPBUILD_LT_REFUSE("one auxiliary matrix for a whole batch");
    s->aux_type = product->aux_type == hipbuild_lt_unset_type ? s->d.type : product->aux_type;
    s->aux_leading = product->aux_leading;
    s->aux_stride = s->d.count > 1 ? product->aux_stride : s->aux_leading * (int64_t)s->d.columns;
    problem->aux = product->aux;
  }
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t hipbuild_lt_read_scales(const hipbuild_lt_product* product,
                                                     hipbuild_lt_problem* problem) {
  hipbuild_lt_shape* s = &problem->shape;
  const int swap = problem->is_swapped, by_vectors = hipbuild_lt_scaled_by_rows_and_columns;
  // NVIDIA stores the scales of blocks in a pattern of its own.
  if ((product->mode_a && product->mode_a != by_vectors) ||
      (product->mode_b && product->mode_b != by_vectors) || product->mode_c || product->mode_d ||
      product->scale_out)
    return HIPBUILD_LT_REFUSE("a scale for each block or batch");
  s->mode_a = swap ? product->mode_b : product->mode_a;
  s->mode_b = swap ? product->mode_a : product->mode_b;
  problem->scale_a = swap ? product->scale_b : product->scale_a;
  problem->scale_b = swap ? product->scale_a : product->scale_b;
  problem->scale_c = hipbuild_lt_is_fp8(s->c.type) ? product->scale_c : NULL;
  problem->scale_d = hipbuild_lt_is_fp8(s->d.type) ? product->scale_d : NULL;
  problem->amax_d = product->amax_d;
  if (!hipbuild_lt_is_fp8(s->a.type) && (problem->scale_a || problem->scale_b || problem->amax_d))
    return HIPBUILD_LT_REFUSE("a scale or a maximum in a product that is not in FP8");
  if (s->d.count > 1 && (product->alpha_stride || product->beta_stride))
    return HIPBUILD_LT_REFUSE("alpha or beta for each matrix of a batch");
  switch (product->pointer_mode) {
    case hipbuild_lt_on_host:
    case hipbuild_lt_on_device:  // These are fetched. hipBLASLt would read beta on the host.
      return CUBLAS_STATUS_SUCCESS;
    case hipbuild_lt_alphas_and_zero:
    case hipbuild_lt_alphas_and_beta:
      if (swap || product->scale_type != s->scale_type ||
          (s->d.count > 1 && product->alpha_vector_stride))
        return HIPBUILD_LT_REFUSE("a vector of alphas with this order, type or stride");
      s->pointer_mode = hipbuild_lt_alphas_and_beta;
      return CUBLAS_STATUS_SUCCESS;
    case hipbuild_lt_alphas_and_betas:
      return HIPBUILD_LT_REFUSE("a vector of betas");
    default:
      return CUBLAS_STATUS_INVALID_VALUE;
  }
}

static inline cublasStatus_t hipbuild_lt_read_problem(const hipbuild_lt_product* product,
                                                      const cublasLtMatrixLayout_t layouts[4],
                                                      hipbuild_lt_problem* problem) {
  memset(problem, 0, sizeof *problem);
  if (hipbuild_to_rocm_cublasFillMode_t(product->fill) != HIPBLAS_FILL_MODE_FULL)
    return HIPBUILD_LT_REFUSE("a triangular result");
  if (product->counters_in || product->counters_out)
    return HIPBUILD_LT_REFUSE("synchronising by atomic counters");
  if (product->invariance && product->invariance != hipbuild_lt_unset_invariance)
    return HIPBUILD_LT_REFUSE("batch invariance");
  HIPBUILD_LT_TRY(hipbuild_lt_read_precision(product->compute, &problem->shape));
  HIPBUILD_LT_TRY(hipbuild_lt_read_matrices(product, layouts, problem));
  HIPBUILD_LT_TRY(hipbuild_lt_read_epilogue(product, problem));
  return hipbuild_lt_read_scales(product, problem);
}

static inline int hipbuild_lt_is_empty(const hipbuild_lt_layout* result) {
  return !result->rows || !result->columns || !result->count;
}

// hipBLASLt runs any kernel that it is given, and callers reuse an algorithm for other problems,
// on other devices, and after saving it to a file. This tells whether it still fits.
static inline uint64_t hipbuild_lt_digest(const hipbuild_lt_problem* problem) {
  int device = 0;
  (void)hipGetDevice(&device);
  uint64_t words[sizeof problem->shape / 8 + 3] = {
      (uint64_t)device, (uintptr_t)hipbuild_lt.call.Matmul,
      (uint64_t)(!problem->scale_a | !problem->scale_b << 1 | !problem->scale_c << 2 |
                 !problem->scale_d << 3 | !problem->amax_d << 4)};
  memcpy(words + 3, &problem->shape, sizeof problem->shape);
  uint64_t digest = 0;
  for (size_t at = 0; at < sizeof words / sizeof *words; at++) {
    digest = (digest ^ words[at]) * 0x9e3779b97f4a7c15u;
    digest ^= digest >> 29;
  }
  return digest | 1;
}

// alpha or beta.
typedef union {
  uint16_t as_16;
  int32_t as_32i;
  float as_32f;
  double as_64f;
} hipbuild_lt_scalar;

static inline double hipbuild_lt_from_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31 ? (fraction ? __builtin_nan("") : __builtin_inf())
                      : exponent     ? (1024.0 + fraction) * (1 << exponent) / (1 << 25)
                                     : (double)fraction / (1 << 24);
  return bits >> 15 ? -size : size;
}

static inline cublasStatus_t hipbuild_lt_read_scalar(const void* given, int type, int is_on_device,
                                                     hipStream_t stream, int wanted_type,
                                                     hipbuild_lt_scalar* scalar) {
  if (!given) return CUBLAS_STATUS_INVALID_VALUE;
  if (type != HIP_R_16F && type != HIP_R_32F && type != HIP_R_64F && type != HIP_R_32I)
    return HIPBUILD_LT_REFUSE("this type of alpha and beta");
  const size_t size = type == HIP_R_16F ? 2 : type == HIP_R_64F ? 8 : 4;
  if (!is_on_device)
    memcpy(scalar, given, size);
  else if (hipbuild_lt_is_captured(stream))
    return HIPBUILD_LT_REFUSE("alpha and beta on the device during a graph's capture");
  else if (hipMemcpyAsync(scalar, given, size, hipMemcpyDefault, stream) != hipSuccess ||
           hipStreamSynchronize(stream) != hipSuccess)
    return CUBLAS_STATUS_EXECUTION_FAILED;
  const double value = type == HIP_R_16F   ? hipbuild_lt_from_half(scalar->as_16)
                       : type == HIP_R_32F ? scalar->as_32f
                       : type == HIP_R_64F ? scalar->as_64f
                                           : scalar->as_32i;
  if (wanted_type == HIP_R_32F)
    scalar->as_32f = (float)value;
  else if (wanted_type == HIP_R_64F)
    scalar->as_64f = value;
  else if (value >= INT32_MIN && value <= INT32_MAX && value == (int32_t)value)
    scalar->as_32i = (int32_t)value;
  else
    return HIPBUILD_LT_REFUSE("a fractional alpha or beta in a product of integers");
  return CUBLAS_STATUS_SUCCESS;
}
