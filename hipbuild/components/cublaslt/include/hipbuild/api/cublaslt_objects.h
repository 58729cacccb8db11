// cuBLASLt's descriptors. Callers may keep one on the stack, copy it and never destroy it, so it
// is plain data in NVIDIA's opaque struct. hipBLASLt's own are made for the length of a call.
#pragma once

#define HIPBUILD_LT_REFUSE(what)                                           \
  (hipbuild_unsupported(what ", in cuBLASLt, has no counterpart in ROCm"), \
   CUBLAS_STATUS_NOT_SUPPORTED)

// The members of enums that hipBLASLt has too. A port that maps such an enum has none of CUDA's.
enum { hipbuild_lt_by_column, hipbuild_lt_by_row };
enum {
  hipbuild_lt_on_host,
  hipbuild_lt_on_device,
  hipbuild_lt_alphas_and_betas,
  hipbuild_lt_alphas_and_zero,
  hipbuild_lt_alphas_and_beta
};
enum {  // An epilogue is a sum of these.
  hipbuild_lt_nothing = 1,
  hipbuild_lt_relu = 2,
  hipbuild_lt_bias = 4,
  hipbuild_lt_relu_gradient = 8,
  hipbuild_lt_bias_gradient = 16,
  hipbuild_lt_gelu = 32,
  hipbuild_lt_gelu_gradient = 64,
  hipbuild_lt_aux = 128,
  hipbuild_lt_sums_of_a = 256,
  hipbuild_lt_sums_of_b = 512,
  hipbuild_lt_gradients = hipbuild_lt_bias_gradient | hipbuild_lt_sums_of_a | hipbuild_lt_sums_of_b
};

// Where an attribute is kept. A table of these goes by the attribute's number.
typedef struct {
  unsigned char offset, size;
} hipbuild_lt_field;

typedef struct {
  const hipbuild_lt_field* fields;
  size_t count, room;  // The opaque struct has room for the attributes of its CUDA version.
} hipbuild_lt_kind;

#define HIPBUILD_LT_AT(name) {offsetof(Whole, name), sizeof(((Whole*)0)->name)}
#define HIPBUILD_LT_NO_FIELD {0, 0}
#define HIPBUILD_LT_KIND(Struct, Opaque, ...)                                               \
  static inline hipbuild_lt_kind Struct##_kind(void) {                                      \
    typedef Struct Whole;                                                                   \
    static const hipbuild_lt_field fields[] = {__VA_ARGS__};                                \
    const hipbuild_lt_kind kind = {fields, sizeof fields / sizeof *fields, sizeof(Opaque)}; \
    return kind;                                                                            \
  }                                                                                         \
  static inline Struct Struct##_in(const void* opaque) {                                    \
    Struct whole;                                                                           \
    memset(&whole, 0, sizeof whole);                                                        \
    memcpy(&whole, opaque, sizeof whole < sizeof(Opaque) ? sizeof whole : sizeof(Opaque));  \
    return whole;                                                                           \
  }

static inline const hipbuild_lt_field* hipbuild_lt_find(hipbuild_lt_kind kind, size_t attribute) {
  if (attribute >= kind.count) return NULL;
  const hipbuild_lt_field* field = &kind.fields[attribute];
  return field->size && (size_t)field->offset + field->size <= kind.room ? field : NULL;
}

static inline cublasStatus_t hipbuild_lt_set(hipbuild_lt_kind kind, void* object, int attribute,
                                             const void* value, size_t size) {
  const hipbuild_lt_field* field = hipbuild_lt_find(kind, attribute);
  if (!object || !field || !value || size != field->size) return CUBLAS_STATUS_INVALID_VALUE;
  memcpy((char*)object + field->offset, value, size);
  return CUBLAS_STATUS_SUCCESS;
}

// A size of 0 asks for the size.
static inline cublasStatus_t hipbuild_lt_answer(const void* answer, size_t width, void* value,
                                                size_t size, size_t* written) {
  if (written) *written = width;
  if (size ? !value || size != width : !written) return CUBLAS_STATUS_INVALID_VALUE;
  if (size) memcpy(value, answer, width);
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t hipbuild_lt_get(hipbuild_lt_kind kind, const void* object,
                                             int attribute, void* value, size_t size,
                                             size_t* written) {
  const hipbuild_lt_field* field = hipbuild_lt_find(kind, attribute);
  if (!object || !field) return CUBLAS_STATUS_INVALID_VALUE;
  return hipbuild_lt_answer((const char*)object + field->offset, field->size, value, size, written);
}

static inline cublasStatus_t hipbuild_lt_init(hipbuild_lt_kind kind, void* object, size_t room,
                                              const void* defaults, size_t size) {
  if (!object) return CUBLAS_STATUS_INVALID_VALUE;
  if (room < kind.room) return CUBLAS_STATUS_ALLOC_FAILED;
  memset(object, 0, room);
  memcpy(object, defaults, size < room ? size : room);
  return CUBLAS_STATUS_SUCCESS;
}

#define HIPBUILD_LT_CREATE(made, init)                                                \
  (!made                                                ? CUBLAS_STATUS_INVALID_VALUE \
   : (*made = (__typeof__(*made))malloc(sizeof **made)) ? init                        \
                                                        : CUBLAS_STATUS_ALLOC_FAILED)

// The functions that differ only in the kind of descriptor.
#define HIPBUILD_LT_GETTER(name, Struct, Object, Attribute)                                       \
  static inline cublasStatus_t name(Object object, Attribute attribute, void* value, size_t size, \
                                    size_t* written) {                                            \
    return hipbuild_lt_get(Struct##_kind(), object, attribute, value, size, written);             \
  }
#define HIPBUILD_LT_SETTER(name, Struct, Object, Attribute)                                \
  static inline cublasStatus_t name(Object object, Attribute attribute, const void* value, \
                                    size_t size) {                                         \
    return hipbuild_lt_set(Struct##_kind(), object, attribute, value, size);               \
  }
#define HIPBUILD_LT_DESTROYER(name, Object)          \
  static inline cublasStatus_t name(Object object) { \
    free(object);                                    \
    return CUBLAS_STATUS_SUCCESS;                    \
  }

// Layouts

typedef struct {
  int32_t type, order, count, batch_mode;
  uint64_t rows, columns;
  int64_t leading, stride, plane;
} hipbuild_lt_layout;

HIPBUILD_LT_KIND(hipbuild_lt_layout, cublasLtMatrixLayoutOpaque_t, HIPBUILD_LT_AT(type),
                 HIPBUILD_LT_AT(order), HIPBUILD_LT_AT(rows), HIPBUILD_LT_AT(columns),
                 HIPBUILD_LT_AT(leading), HIPBUILD_LT_AT(count), HIPBUILD_LT_AT(stride),
                 HIPBUILD_LT_AT(plane), HIPBUILD_LT_AT(batch_mode))

static inline cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout,
                                                               size_t room, hipDataType type,
                                                               uint64_t rows, uint64_t columns,
                                                               int64_t leading) {
  const hipbuild_lt_layout made = {(int32_t)type, 0, 1, 0, rows, columns, leading, 0, 0};
  return hipbuild_lt_init(hipbuild_lt_layout_kind(), layout, room, &made, sizeof made);
}

static inline cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout,
                                                      hipDataType type, uint64_t rows,
                                                      uint64_t columns, int64_t leading) {
  return cublasLtMatrixLayoutInit_internal(layout, sizeof *layout, type, rows, columns, leading);
}

static inline cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout,
                                                        hipDataType type, uint64_t rows,
                                                        uint64_t columns, int64_t leading) {
  return HIPBUILD_LT_CREATE(layout,
                            cublasLtMatrixLayoutInit(*layout, type, rows, columns, leading));
}

HIPBUILD_LT_DESTROYER(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayout_t)
HIPBUILD_LT_GETTER(cublasLtMatrixLayoutGetAttribute, hipbuild_lt_layout, cublasLtMatrixLayout_t,
                   cublasLtMatrixLayoutAttribute_t)
HIPBUILD_LT_SETTER(cublasLtMatrixLayoutSetAttribute, hipbuild_lt_layout, cublasLtMatrixLayout_t,
                   cublasLtMatrixLayoutAttribute_t)

#if HIPBUILD_CUDA_VERSION >= 13010
static inline cublasStatus_t cublasLtGroupedMatrixLayoutInit(cublasLtMatrixLayout_t layout,
                                                             hipDataType type, int count,
                                                             const void* rows, const void* columns,
                                                             const void* leading) {
  (void)layout, (void)type, (void)count, (void)rows, (void)columns, (void)leading;
  return HIPBUILD_LT_REFUSE("a group of matrices");
}
#endif

// Products

typedef struct {
  int32_t compute, scale_type, pointer_mode, op_a, op_b, op_c, fill, epilogue;
  int32_t sm_count, aux_type, bias_type;
  int8_t fast_accumulation;
  const void *bias, *aux, *scale_a, *scale_b, *scale_c, *scale_d, *scale_aux, *amax_d, *amax_aux;
  int64_t bias_stride, aux_leading, aux_stride, alpha_vector_stride;
  // CUDA 12.0 has room only for those above.
  int32_t chunk_rows, chunk_columns;
  const void *counters_in, *counters_out, *scale_out, *emulation;
  int64_t alpha_stride, beta_stride;
  int32_t mode_a, mode_b, mode_c, mode_d, mode_aux, mode_out, invariance;
} hipbuild_lt_product;

HIPBUILD_LT_KIND(hipbuild_lt_product, cublasLtMatmulDescOpaque_t, HIPBUILD_LT_AT(compute),
                 HIPBUILD_LT_AT(scale_type), HIPBUILD_LT_AT(pointer_mode), HIPBUILD_LT_AT(op_a),
                 HIPBUILD_LT_AT(op_b), HIPBUILD_LT_AT(op_c), HIPBUILD_LT_AT(fill),
                 HIPBUILD_LT_AT(epilogue), HIPBUILD_LT_AT(bias), HIPBUILD_LT_NO_FIELD,
                 HIPBUILD_LT_AT(bias_stride), HIPBUILD_LT_AT(aux), HIPBUILD_LT_AT(aux_leading),
                 HIPBUILD_LT_AT(aux_stride), HIPBUILD_LT_AT(alpha_vector_stride),
                 HIPBUILD_LT_AT(sm_count), HIPBUILD_LT_NO_FIELD, HIPBUILD_LT_AT(scale_a),
                 HIPBUILD_LT_AT(scale_b), HIPBUILD_LT_AT(scale_c), HIPBUILD_LT_AT(scale_d),
                 HIPBUILD_LT_AT(amax_d), HIPBUILD_LT_AT(aux_type), HIPBUILD_LT_AT(scale_aux),
                 HIPBUILD_LT_AT(amax_aux), HIPBUILD_LT_AT(fast_accumulation),
                 HIPBUILD_LT_AT(bias_type), HIPBUILD_LT_AT(chunk_rows),
                 HIPBUILD_LT_AT(chunk_columns), HIPBUILD_LT_AT(counters_in),
                 HIPBUILD_LT_AT(counters_out), HIPBUILD_LT_AT(mode_a), HIPBUILD_LT_AT(mode_b),
                 HIPBUILD_LT_AT(mode_c), HIPBUILD_LT_AT(mode_d), HIPBUILD_LT_AT(mode_aux),
                 HIPBUILD_LT_AT(scale_out), HIPBUILD_LT_AT(mode_out), HIPBUILD_LT_AT(emulation),
                 HIPBUILD_LT_AT(alpha_stride), HIPBUILD_LT_AT(beta_stride),
                 HIPBUILD_LT_AT(invariance))

enum { hipbuild_lt_unset_type = -1, hipbuild_lt_unset_invariance = 0x8000 };

static inline cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t product,
                                                             size_t room,
                                                             cublasComputeType_t compute,
                                                             hipDataType scale_type) {
  hipbuild_lt_product made;
  memset(&made, 0, sizeof made);
  made.compute = compute, made.scale_type = scale_type;
  made.op_a = made.op_b = made.op_c = CUBLAS_OP_N;
  made.fill = CUBLAS_FILL_MODE_FULL, made.epilogue = hipbuild_lt_nothing;
  made.aux_type = made.bias_type = hipbuild_lt_unset_type;
  made.invariance = hipbuild_lt_unset_invariance;
  return hipbuild_lt_init(hipbuild_lt_product_kind(), product, room, &made, sizeof made);
}

static inline cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t product,
                                                    cublasComputeType_t compute,
                                                    hipDataType scale_type) {
  return cublasLtMatmulDescInit_internal(product, sizeof *product, compute, scale_type);
}

static inline cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product,
                                                      cublasComputeType_t compute,
                                                      hipDataType scale_type) {
  return HIPBUILD_LT_CREATE(product, cublasLtMatmulDescInit(*product, compute, scale_type));
}

HIPBUILD_LT_DESTROYER(cublasLtMatmulDescDestroy, cublasLtMatmulDesc_t)
HIPBUILD_LT_GETTER(cublasLtMatmulDescGetAttribute, hipbuild_lt_product, cublasLtMatmulDesc_t,
                   cublasLtMatmulDescAttributes_t)
HIPBUILD_LT_SETTER(cublasLtMatmulDescSetAttribute, hipbuild_lt_product, cublasLtMatmulDesc_t,
                   cublasLtMatmulDescAttributes_t)

// Preferences, of which all but the workspace are hints

typedef struct {
  uint64_t workspace, implementations;
  uint32_t search, reductions, alignments[4];
  float waves;
  uint32_t hints[8];
} hipbuild_lt_preference;

HIPBUILD_LT_KIND(hipbuild_lt_preference, cublasLtMatmulPreferenceOpaque_t, HIPBUILD_LT_AT(search),
                 HIPBUILD_LT_AT(workspace), HIPBUILD_LT_AT(hints[0]), HIPBUILD_LT_AT(reductions),
                 HIPBUILD_LT_AT(hints[1]), HIPBUILD_LT_AT(alignments[0]),
                 HIPBUILD_LT_AT(alignments[1]), HIPBUILD_LT_AT(alignments[2]),
                 HIPBUILD_LT_AT(alignments[3]), HIPBUILD_LT_AT(waves), HIPBUILD_LT_AT(hints[2]),
                 HIPBUILD_LT_AT(hints[3]), HIPBUILD_LT_AT(implementations),
                 HIPBUILD_LT_AT(hints[4]), HIPBUILD_LT_AT(hints[5]), HIPBUILD_LT_AT(hints[6]),
                 HIPBUILD_LT_AT(hints[7]))

static inline cublasStatus_t cublasLtMatmulPreferenceInit_internal(
    cublasLtMatmulPreference_t preference, size_t room) {
  const hipbuild_lt_preference made = {
      0, ~(uint64_t)0, 0, CUBLASLT_REDUCTION_SCHEME_MASK, {256, 256, 256, 256}, 0, {0}};
  return hipbuild_lt_init(hipbuild_lt_preference_kind(), preference, room, &made, sizeof made);
}

static inline cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference) {
  return cublasLtMatmulPreferenceInit_internal(preference, sizeof *preference);
}

static inline cublasStatus_t cublasLtMatmulPreferenceCreate(
    cublasLtMatmulPreference_t* preference) {
  return HIPBUILD_LT_CREATE(preference, cublasLtMatmulPreferenceInit(*preference));
}

HIPBUILD_LT_DESTROYER(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreference_t)
HIPBUILD_LT_GETTER(cublasLtMatmulPreferenceGetAttribute, hipbuild_lt_preference,
                   cublasLtMatmulPreference_t, cublasLtMatmulPreferenceAttributes_t)
HIPBUILD_LT_SETTER(cublasLtMatmulPreferenceSetAttribute, hipbuild_lt_preference,
                   cublasLtMatmulPreference_t, cublasLtMatmulPreferenceAttributes_t)

// Transforms

typedef struct {
  int32_t scale_type, pointer_mode, op_a, op_b;
} hipbuild_lt_transform;

HIPBUILD_LT_KIND(hipbuild_lt_transform, cublasLtMatrixTransformDescOpaque_t,
                 HIPBUILD_LT_AT(scale_type), HIPBUILD_LT_AT(pointer_mode), HIPBUILD_LT_AT(op_a),
                 HIPBUILD_LT_AT(op_b))

static inline cublasStatus_t cublasLtMatrixTransformDescInit_internal(
    cublasLtMatrixTransformDesc_t transform, size_t room, hipDataType scale_type) {
  const hipbuild_lt_transform made = {(int32_t)scale_type, 0, CUBLAS_OP_N, CUBLAS_OP_N};
  return hipbuild_lt_init(hipbuild_lt_transform_kind(), transform, room, &made, sizeof made);
}

static inline cublasStatus_t cublasLtMatrixTransformDescInit(
    cublasLtMatrixTransformDesc_t transform, hipDataType scale_type) {
  return cublasLtMatrixTransformDescInit_internal(transform, sizeof *transform, scale_type);
}

static inline cublasStatus_t cublasLtMatrixTransformDescCreate(
    cublasLtMatrixTransformDesc_t* transform, hipDataType scale_type) {
  return HIPBUILD_LT_CREATE(transform, cublasLtMatrixTransformDescInit(*transform, scale_type));
}

HIPBUILD_LT_DESTROYER(cublasLtMatrixTransformDescDestroy, cublasLtMatrixTransformDesc_t)
HIPBUILD_LT_GETTER(cublasLtMatrixTransformDescGetAttribute, hipbuild_lt_transform,
                   cublasLtMatrixTransformDesc_t, cublasLtMatrixTransformDescAttributes_t)
HIPBUILD_LT_SETTER(cublasLtMatrixTransformDescSetAttribute, hipbuild_lt_transform,
                   cublasLtMatrixTransformDesc_t, cublasLtMatrixTransformDescAttributes_t)

// Emulation, which is a hint: products are made in the real precision

#if HIPBUILD_CUDA_VERSION >= 13000
typedef struct {
  int32_t strategy, special_values, mantissa_control, most_bits, bit_offset;
  const void* bit_count;
} hipbuild_lt_emulation;

HIPBUILD_LT_KIND(hipbuild_lt_emulation, cublasLtEmulationDescOpaque_t, HIPBUILD_LT_AT(strategy),
                 HIPBUILD_LT_AT(special_values), HIPBUILD_LT_AT(mantissa_control),
                 HIPBUILD_LT_AT(most_bits), HIPBUILD_LT_AT(bit_offset), HIPBUILD_LT_AT(bit_count))

static inline cublasStatus_t cublasLtEmulationDescInit_internal(cublasLtEmulationDesc_t emulation,
                                                                size_t room) {
  const hipbuild_lt_emulation made = {0, 0xffff, 0, 0, 0, NULL};
  return hipbuild_lt_init(hipbuild_lt_emulation_kind(), emulation, room, &made, sizeof made);
}

static inline cublasStatus_t cublasLtEmulationDescInit(cublasLtEmulationDesc_t emulation) {
  return cublasLtEmulationDescInit_internal(emulation, sizeof *emulation);
}

static inline cublasStatus_t cublasLtEmulationDescCreate(cublasLtEmulationDesc_t* emulation) {
  return HIPBUILD_LT_CREATE(emulation, cublasLtEmulationDescInit(*emulation));
}

HIPBUILD_LT_DESTROYER(cublasLtEmulationDescDestroy, cublasLtEmulationDesc_t)
HIPBUILD_LT_GETTER(cublasLtEmulationDescGetAttribute, hipbuild_lt_emulation,
                   cublasLtEmulationDesc_t, cublasLtEmulationDescAttributes_t)
HIPBUILD_LT_SETTER(cublasLtEmulationDescSetAttribute, hipbuild_lt_emulation,
                   cublasLtEmulationDesc_t, cublasLtEmulationDescAttributes_t)
#endif

// Algorithms, whose configuration is a hint

typedef struct {
  uint8_t data[16];
  size_t workspace;
} hipbuild_lt_kernel;  // hipBLASLt's algorithm.

typedef struct {
  hipbuild_lt_kernel kernel;
  uint64_t problem;  // A digest of what the kernel was chosen for, or 0 if none was.
  uint32_t id, tile, splits, reduction, swizzling, option, stages;
  uint16_t inner_shape, cluster_shape;
} hipbuild_lt_algorithm;

HIPBUILD_LT_KIND(hipbuild_lt_algorithm, cublasLtMatmulAlgo_t, HIPBUILD_LT_AT(id),
                 HIPBUILD_LT_AT(tile), HIPBUILD_LT_AT(splits), HIPBUILD_LT_AT(reduction),
                 HIPBUILD_LT_AT(swizzling), HIPBUILD_LT_AT(option), HIPBUILD_LT_AT(stages),
                 HIPBUILD_LT_AT(inner_shape), HIPBUILD_LT_AT(cluster_shape))

static inline cublasStatus_t hipbuild_lt_init_algorithm(cublasLtMatmulAlgo_t* algorithm,
                                                        const hipbuild_lt_kernel* kernel,
                                                        uint64_t problem) {
  hipbuild_lt_algorithm made;
  memset(&made, 0, sizeof made);
  if (kernel) made.kernel = *kernel;
  made.problem = problem, made.splits = 1;
  return hipbuild_lt_init(hipbuild_lt_algorithm_kind(), algorithm, sizeof *algorithm, &made,
                          sizeof made);
}

HIPBUILD_LT_GETTER(cublasLtMatmulAlgoConfigGetAttribute, hipbuild_lt_algorithm,
                   const cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoConfigAttributes_t)
HIPBUILD_LT_SETTER(cublasLtMatmulAlgoConfigSetAttribute, hipbuild_lt_algorithm,
                   cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoConfigAttributes_t)
