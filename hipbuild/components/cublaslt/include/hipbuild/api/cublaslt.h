// cuBLASLt's products and transforms.
#pragma once

#include <hipbuild/api/cublaslt_objects.h>

#include <hipbuild/api/cublaslt_library.h>
#include <hipbuild/api/cublaslt_problem.h>

static inline const char* cublasLtGetStatusName(cublasStatus_t status) {
  const char* name = hipbuild_cublas_status_name(status);
  return name ? name : "<unknown>";
}

static inline const char* cublasLtGetStatusString(cublasStatus_t status) {
  return cublasLtGetStatusName(status);
}

static inline size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }

static inline size_t cublasLtGetCudartVersion(void) { return HIPBUILD_CUDA_VERSION; }

static inline cublasStatus_t cublasLtGetProperty(hipLibraryPropertyType part, int* value) {
  return cublasGetProperty(part, value);
}

#define HIPBUILD_LT_NO_CACHE(size) \
  (size ? (*size = 0, HIPBLAS_STATUS_SUCCESS) : HIPBLAS_STATUS_INVALID_VALUE)

// hipBLASLt's descriptors of one problem.
typedef struct {
  void *product, *layouts[4];
} hipbuild_lt_described;

// `*made` is to be forgotten even after a failure.
static inline hipblasStatus_t hipbuild_lt_describe(const hipbuild_lt_problem* problem,
                                                   hipbuild_lt_described* made) {
  const hipbuild_lt_shape* shape = &problem->shape;
  const hipbuild_lt_layout* const layouts[] = {&shape->a, &shape->b, &shape->c, &shape->d};
  memset(made, 0, sizeof *made);
  hipblasStatus_t status =
      hipbuild_lt.call.MatmulDescCreate(&made->product, shape->compute, shape->scale_type);
  for (int at = 0; at < 4 && !status; at++)
    status = hipbuild_lt_make_layout(layouts[at], &made->layouts[at]);
#define HIPBUILD_LT_PASS(whole, name, is_needed)                                              \
  if (!status && (is_needed))                                                                 \
  status = hipbuild_lt.call.MatmulDescSetAttribute(made->product, hipbuild_lt_product_##name, \
                                                   &whole->name, sizeof whole->name)
  HIPBUILD_LT_PASS(shape, op_a, 1);
  HIPBUILD_LT_PASS(shape, op_b, 1);
  HIPBUILD_LT_PASS(shape, epilogue, 1);
  HIPBUILD_LT_PASS(shape, pointer_mode, shape->pointer_mode);
  HIPBUILD_LT_PASS(problem, bias, problem->bias);
  HIPBUILD_LT_PASS(shape, bias_type, problem->bias);
  HIPBUILD_LT_PASS(problem, aux, problem->aux);
  HIPBUILD_LT_PASS(shape, aux_leading, problem->aux);
  HIPBUILD_LT_PASS(shape, aux_stride, problem->aux);
  HIPBUILD_LT_PASS(shape, aux_type, problem->aux && shape->aux_type != shape->d.type);
  HIPBUILD_LT_PASS(shape, mode_a, shape->mode_a);
  HIPBUILD_LT_PASS(shape, mode_b, shape->mode_b);
  HIPBUILD_LT_PASS(problem, scale_a, problem->scale_a);
  HIPBUILD_LT_PASS(problem, scale_b, problem->scale_b);
  HIPBUILD_LT_PASS(problem, scale_c, problem->scale_c);
  HIPBUILD_LT_PASS(problem, scale_d, problem->scale_d);
  HIPBUILD_LT_PASS(problem, amax_d, problem->amax_d);
#undef HIPBUILD_LT_PASS
  return status;
}

static inline void hipbuild_lt_forget(hipbuild_lt_described* made) {
  if (made->product) hipbuild_lt.call.MatmulDescDestroy(made->product);
  hipbuild_lt_destroy_layouts(made->layouts, 4);
}

// Succeeds only if it finds a kernel.
static inline cublasStatus_t hipbuild_lt_choose(void* handle, const hipbuild_lt_problem* given,
                                                uint64_t workspace, int most,
                                                hipbuild_lt_choice* choices, int* count) {
  // The arrays may be set later, and without them hipBLASLt answers for an empty problem.
  hipbuild_lt_problem problem = *given;
  const int epilogue = problem.shape.epilogue;
  if (!problem.bias && epilogue & (hipbuild_lt_bias | hipbuild_lt_gradients)) problem.bias = given;
  if (!problem.aux && epilogue & hipbuild_lt_aux) problem.aux = given;
  hipbuild_lt_described made;
  void *preference = NULL, **layouts = made.layouts;
  hipblasStatus_t status = hipbuild_lt_describe(&problem, &made);
  if (!status) status = hipbuild_lt.call.MatmulPreferenceCreate(&preference);
  if (!status)
    status = hipbuild_lt.call.MatmulPreferenceSetAttribute(
        preference, hipbuild_lt_preference_workspace, &workspace, sizeof workspace);
  *count = 0;
  memset(choices, 0, most * sizeof *choices);
  if (!status)
    status = hipbuild_lt.call.MatmulAlgoGetHeuristic(handle, made.product, layouts[0], layouts[1],
                                                     layouts[2], layouts[3], preference, most,
                                                     choices, count);
  if (preference) hipbuild_lt.call.MatmulPreferenceDestroy(preference);
  hipbuild_lt_forget(&made);
  int usable = 0;
  for (int at = 0; at < *count && !status; at++) {
    choices[at].kernel.workspace = choices[at].workspace;
    if (!choices[at].state && choices[at].workspace <= workspace) choices[usable++] = choices[at];
  }
  if ((*count = usable)) return CUBLAS_STATUS_SUCCESS;
  if (status == HIPBLAS_STATUS_ALLOC_FAILED) return CUBLAS_STATUS_ALLOC_FAILED;
  hipbuild_unsupported(
      "cuBLASLt was asked for types, an epilogue or a workspace for which hipBLASLt has no kernel "
      "on this GPU");
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

static inline cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t owner, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
    cublasLtMatmulPreference_t preference, int most, cublasLtMatmulHeuristicResult_t* results,
    int* count) {
  if (count) *count = 0;
  if (!operation || !preference || most < 1 || !results || !count)
    return CUBLAS_STATUS_INVALID_VALUE;
  const hipbuild_lt_product product = hipbuild_lt_product_in(operation);
  const cublasLtMatrixLayout_t layouts[] = {a, b, c, d};
  hipbuild_lt_problem problem;
  void* handle;
  HIPBUILD_LT_TRY(hipbuild_lt_read_problem(&product, layouts, &problem));
  HIPBUILD_LT_TRY(hipbuild_lt_handle_for(owner, NULL, 0, &handle));
  hipbuild_lt_choice* choices = (hipbuild_lt_choice*)calloc(most, sizeof *choices);
  if (!choices) return CUBLAS_STATUS_ALLOC_FAILED;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (hipbuild_lt_is_empty(&problem.shape.d))
    *count = 1;
  else
    status = hipbuild_lt_choose(handle, &problem, hipbuild_lt_preference_in(preference).workspace,
                                most, choices, count);
  const uint64_t digest = hipbuild_lt_digest(&problem);
  for (int at = 0; at < most; at++) {
    const int is_found = at < *count;
    hipbuild_lt_init_algorithm(&results[at].algo, &choices[at].kernel, is_found ? digest : 0);
    results[at].workspaceSize = is_found ? choices[at].workspace : 0;
    results[at].state = is_found ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
    results[at].wavesCount = 1;
  }
  free(choices);
  return status;
}

static inline cublasStatus_t cublasLtMatmul(cublasLtHandle_t owner, cublasLtMatmulDesc_t operation,
                                            const void* alpha, const void* a,
                                            cublasLtMatrixLayout_t a_layout, const void* b,
                                            cublasLtMatrixLayout_t b_layout, const void* beta,
                                            const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                                            cublasLtMatrixLayout_t d_layout,
                                            const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                                            size_t workspace_size, hipStream_t stream) {
  if (!operation || !alpha) return CUBLAS_STATUS_INVALID_VALUE;
  if (!workspace) workspace_size = 0;
  const hipbuild_lt_product product = hipbuild_lt_product_in(operation);
  const cublasLtMatrixLayout_t given[] = {a_layout, b_layout, c_layout, d_layout};
  hipbuild_lt_problem problem;
  const hipbuild_lt_shape* shape = &problem.shape;
  void* handle;
  HIPBUILD_LT_TRY(hipbuild_lt_read_problem(&product, given, &problem));
  HIPBUILD_LT_TRY(hipbuild_lt_handle_for(owner, stream, 1, &handle));
  if (hipbuild_lt_is_empty(&shape->d)) return CUBLAS_STATUS_SUCCESS;

  const int is_on_device = product.pointer_mode == hipbuild_lt_on_device;
  hipbuild_lt_scalar scalars[2];
  memset(scalars, 0, sizeof scalars);
  if (!shape->pointer_mode) {
    HIPBUILD_LT_TRY(hipbuild_lt_read_scalar(alpha, product.scale_type, is_on_device, stream,
                                            shape->scale_type, &scalars[0]));
    alpha = &scalars[0];
  }
  if (product.pointer_mode != hipbuild_lt_alphas_and_zero)
    HIPBUILD_LT_TRY(hipbuild_lt_read_scalar(beta, product.scale_type, is_on_device, stream,
                                            shape->scale_type, &scalars[1]));
  if (!c) {  // hipBLASLt wants one even if beta is 0.
    const int is_read = shape->scale_type == HIP_R_64F   ? scalars[1].as_64f != 0
                        : shape->scale_type == HIP_R_32F ? scalars[1].as_32f != 0
                                                         : scalars[1].as_32i != 0;
    if (is_read) return CUBLAS_STATUS_INVALID_VALUE;
    c = d, problem.shape.c.leading = shape->d.leading, problem.shape.c.stride = shape->d.stride;
  }

  hipbuild_lt_choice choice;
  hipbuild_lt_algorithm chosen;
  if (algorithm) chosen = hipbuild_lt_algorithm_in(algorithm);
  if (algorithm && chosen.problem == hipbuild_lt_digest(&problem) &&
      chosen.kernel.workspace <= workspace_size) {
    choice.kernel = chosen.kernel;
  } else {
    int count;
    HIPBUILD_LT_TRY(hipbuild_lt_choose(handle, &problem, workspace_size, 1, &choice, &count));
  }

  hipbuild_lt_described made;
  void** layouts = made.layouts;
  hipblasStatus_t status = hipbuild_lt_describe(&problem, &made);
  if (!status)
    status =
        hipbuild_lt.call.Matmul(handle, made.product, alpha, problem.is_swapped ? b : a, layouts[0],
                                problem.is_swapped ? a : b, layouts[1], &scalars[1], c, layouts[2],
                                d, layouts[3], &choice.kernel, workspace, workspace_size, stream);
  hipbuild_lt_forget(&made);
  return hipbuild_from_rocm_cublasStatus_t(status);
}

// For callers that search by themselves there is one algorithm, which leaves the choice to
// hipBLASLt when it runs.

static inline cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle,
                                                      cublasComputeType_t compute,
                                                      hipDataType scale, hipDataType a,
                                                      hipDataType b, hipDataType c, hipDataType d,
                                                      int most, int* ids, int* count) {
  (void)handle, (void)compute, (void)scale, (void)a, (void)b, (void)c, (void)d;
  if (most < 1 || !ids || !count) return CUBLAS_STATUS_INVALID_VALUE;
  ids[0] = 0, *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

// Programs also have NVIDIA's ids written into them, so any is accepted.
static inline cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle,
                                                    cublasComputeType_t compute, hipDataType scale,
                                                    hipDataType a, hipDataType b, hipDataType c,
                                                    hipDataType d, int id,
                                                    cublasLtMatmulAlgo_t* algorithm) {
  (void)handle, (void)compute, (void)scale, (void)a, (void)b, (void)c, (void)d;
  HIPBUILD_LT_TRY(hipbuild_lt_init_algorithm(algorithm, NULL, 0));
  return cublasLtMatmulAlgoConfigSetAttribute(algorithm, CUBLASLT_ALGO_CONFIG_ID, &id, sizeof id);
}

static inline cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(
    const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoCapAttributes_t attribute, void* value,
    size_t size, size_t* written) {
  if (!algorithm) return CUBLAS_STATUS_INVALID_VALUE;
  uint64_t answer = 0;
  size_t width = sizeof(uint32_t);
  switch ((int)attribute) {
    case CUBLASLT_ALGO_CAP_TILE_IDS:
    case CUBLASLT_ALGO_CAP_STAGES_IDS:  // Empty lists.
      if (written) *written = 0;
      return CUBLAS_STATUS_SUCCESS;
    case CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS:
      width = sizeof answer;
      break;
    case CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES:
      answer = 1;
      break;
    case CUBLASLT_ALGO_CAP_POINTER_MODE_MASK:
      answer = CUBLASLT_POINTER_MODE_MASK_HOST | CUBLASLT_POINTER_MODE_MASK_DEVICE |
               CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_ZERO |
               CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_HOST;
      break;
    case CUBLASLT_ALGO_CAP_EPILOGUE_MASK:
      answer = hipbuild_lt_nothing | hipbuild_lt_relu | hipbuild_lt_bias | hipbuild_lt_gelu;
      break;
  }
  return hipbuild_lt_answer(&answer, width, value, size, written);
}

static inline cublasStatus_t cublasLtMatmulAlgoCheck(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
    const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result) {
  if (!algorithm || !result) return CUBLAS_STATUS_INVALID_VALUE;
  const uint64_t workspace = hipbuild_lt_algorithm_in(algorithm).kernel.workspace;
  cublasLtMatmulPreferenceOpaque_t room;
  // A port may have made one of these two types hipBLASLt's.
  const cublasLtMatmulPreference_t preference = (cublasLtMatmulPreference_t)&room;
  cublasLtMatmulPreferenceInit(preference);
  memcpy((char*)&room + offsetof(hipbuild_lt_preference, workspace), &workspace, sizeof workspace);
  cublasLtMatmulHeuristicResult_t found;
  int count;
  result->state =
      cublasLtMatmulAlgoGetHeuristic(handle, operation, a, b, c, d, preference, 1, &found, &count);
  result->workspaceSize = workspace, result->wavesCount = 1;
  return result->state;
}

#if HIPBUILD_CUDA_VERSION >= 13030
static inline cublasStatus_t cublasLtMatmulAlgoGetHeuristicForStream(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
    cublasLtMatmulPreference_t preference, int most, cublasLtMatmulHeuristicResult_t* results,
    int* count, hipStream_t stream) {
  (void)stream;
  return cublasLtMatmulAlgoGetHeuristic(handle, operation, a, b, c, d, preference, most, results,
                                        count);
}

static inline cublasStatus_t cublasLtMatmulAlgoCheckForStream(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
    const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result,
    hipStream_t stream) {
  (void)stream;
  return cublasLtMatmulAlgoCheck(handle, operation, a, b, c, d, algorithm, result);
}
#endif

static inline cublasStatus_t cublasLtMatrixTransform(
    cublasLtHandle_t owner, cublasLtMatrixTransformDesc_t operation, const void* alpha,
    const void* a, cublasLtMatrixLayout_t a_layout, const void* beta, const void* b,
    cublasLtMatrixLayout_t b_layout, void* c, cublasLtMatrixLayout_t c_layout, hipStream_t stream) {
  if (!operation || !c) return CUBLAS_STATUS_INVALID_VALUE;
  const hipbuild_lt_transform transform = hipbuild_lt_transform_in(operation);
  const int is_on_device = transform.pointer_mode == hipbuild_lt_on_device;
  if (transform.pointer_mode && !is_on_device) return HIPBUILD_LT_REFUSE("a transform by vectors");
  const void *const factors[] = {alpha, beta}, *inputs[] = {a, b};
  const cublasLtMatrixLayout_t given[] = {a_layout, b_layout};
  const int operations[] = {transform.op_a, transform.op_b};
  hipbuild_lt_layout layouts[3], *result = &layouts[2];
  HIPBUILD_LT_TRY(hipbuild_lt_read_layout(c_layout, CUBLAS_OP_N, result));
  if (result->type == HIP_R_64F || hipbuild_lt_is_fp8(result->type))
    return HIPBUILD_LT_REFUSE("a transform of doubles or of FP8");
  hipbuild_lt_scalar scalars[2];
  memset(scalars, 0, sizeof scalars);
  for (int at = 0; at < 2; at++) {
    hipbuild_lt_layout* layout = &layouts[at];
    if (factors[at])
      HIPBUILD_LT_TRY(hipbuild_lt_read_scalar(factors[at], transform.scale_type, is_on_device,
                                              stream, HIP_R_32F, &scalars[at]));
    if (scalars[at].as_32f == 0) {  // Such a term is not read, and need not be given.
      inputs[at] = NULL, *layout = *result;
      continue;
    }
    HIPBUILD_LT_TRY(hipbuild_lt_read_layout(given[at], operations[at], layout));
    if (!inputs[at] || layout->rows != result->rows || layout->columns != result->columns ||
        !hipbuild_lt_joins_batch(layout, result->count))
      return CUBLAS_STATUS_INVALID_VALUE;
    // hipBLASLt goes by the type and the stride of one of the three.
    if (layout->type != result->type || (result->count > 1 && layout->stride != result->stride))
      return HIPBUILD_LT_REFUSE("a transform to another type or another stride of batches");
  }
  void *handle, *described = NULL, *made[3] = {NULL, NULL, NULL};
  HIPBUILD_LT_TRY(hipbuild_lt_handle_for(owner, stream, 0, &handle));
  if (hipbuild_lt_is_empty(result)) return CUBLAS_STATUS_SUCCESS;
  hipblasStatus_t status = hipbuild_lt.call.MatrixTransformDescCreate(&described, HIP_R_32F);
  for (int at = 0; at < 3 && !status; at++)
    status = hipbuild_lt_make_layout(&layouts[at], &made[at]);
  if (!status)
    status = hipbuild_lt.call.MatrixTransform(handle, described, &scalars[0], inputs[0], made[0],
                                              &scalars[1], inputs[1], made[1], c, made[2], stream);
  if (described) hipbuild_lt.call.MatrixTransformDescDestroy(described);
  hipbuild_lt_destroy_layouts(made, 3);
  return hipbuild_from_rocm_cublasStatus_t(status);
}
