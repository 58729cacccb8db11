// hipBLASLt, which is opened when it is first needed. Many programs name cuBLASLt and never call
// it, or link only cuBLAS, and hipBLASLt is a large package whose header is for C++ alone.
#pragma once

#if HIP_VERSION_MAJOR >= 7
#define HIPBUILD_LT_FILE "libhipblaslt.so.1"
#else
#define HIPBUILD_LT_FILE "libhipblaslt.so.0"
#endif

// hipBLASLt's numbers for attributes.
enum {
  hipbuild_lt_layout_count = 0,
  hipbuild_lt_layout_stride = 1,
  hipbuild_lt_layout_order = 3,
  hipbuild_lt_preference_workspace = 1,
  hipbuild_lt_product_op_a = 0,
  hipbuild_lt_product_op_b = 1,
  hipbuild_lt_product_epilogue = 2,
  hipbuild_lt_product_bias = 3,
  hipbuild_lt_product_bias_type = 4,
  hipbuild_lt_product_scale_a = 5,
  hipbuild_lt_product_scale_b = 6,
  hipbuild_lt_product_scale_c = 7,
  hipbuild_lt_product_scale_d = 8,
  hipbuild_lt_product_aux = 10,
  hipbuild_lt_product_aux_leading = 11,
  hipbuild_lt_product_aux_stride = 12,
  hipbuild_lt_product_pointer_mode = 13,
  hipbuild_lt_product_amax_d = 14,
  hipbuild_lt_product_aux_type = 22,
  hipbuild_lt_product_mode_a = 31,
  hipbuild_lt_product_mode_b = 32
};

typedef struct {
  hipbuild_lt_kernel kernel;
  size_t workspace;
  hipblasStatus_t state;
  float waves;
  int reserved[4];
} hipbuild_lt_choice;

typedef hipblasStatus_t (*hipbuild_lt_setter)(void*, int, const void*, size_t);
typedef hipblasStatus_t (*hipbuild_lt_destroyer)(void*);

// Each is named as in the library, less its prefix.
typedef struct {
  hipblasStatus_t (*Create)(void**);
  hipblasStatus_t (*MatrixLayoutCreate)(void**, int, uint64_t, uint64_t, int64_t);
  hipblasStatus_t (*MatmulDescCreate)(void**, int, int);
  hipblasStatus_t (*MatmulPreferenceCreate)(void**);
  hipblasStatus_t (*MatrixTransformDescCreate)(void**, int);
  hipbuild_lt_setter MatrixLayoutSetAttribute, MatmulDescSetAttribute, MatmulPreferenceSetAttribute;
  hipbuild_lt_destroyer Destroy, MatrixLayoutDestroy, MatmulDescDestroy, MatmulPreferenceDestroy,
      MatrixTransformDescDestroy;
  hipblasStatus_t (*MatmulAlgoGetHeuristic)(void*, void*, void*, void*, void*, void*, void*, int,
                                            hipbuild_lt_choice*, int*);
  hipblasStatus_t (*Matmul)(void*, void*, const void*, const void*, void*, const void*, void*,
                            const void*, const void*, void*, void*, void*,
                            const hipbuild_lt_kernel*, void*, size_t, hipStream_t);
  hipblasStatus_t (*MatrixTransform)(void*, void*, const void*, const void*, void*, const void*,
                                     const void*, void*, void*, void*, hipStream_t);
} hipbuild_lt_functions;

// The caller's handle may be cuBLAS's or PyTorch's, so it is only a key to handles of our own.
// There is one for each stream, because hipBLASLt's kernels synchronise through its memory.
typedef struct hipbuild_lt_handle {
  struct hipbuild_lt_handle* next;
  const void *owner, *stream;
  int device;
  void* handle;
} hipbuild_lt_handle;

typedef struct {
  pthread_mutex_t lock;  // All zeros is unlocked.
  int is_tried, is_open;
  hipbuild_lt_functions call;
  hipbuild_lt_handle* handles;
} hipbuild_lt_state;

HIPBUILD_PROCESS_WIDE hipbuild_lt_state hipbuild_lt;

// The lock is held.
static inline int hipbuild_lt_open(void) {
  if (hipbuild_lt.is_tried) return hipbuild_lt.is_open;
  hipbuild_lt.is_tried = 1;
  void* library = dlopen(HIPBUILD_LT_FILE, RTLD_LAZY);
#define HIPBUILD_LT_HAS(name) \
  (hipbuild_lt.call.name = (__typeof__(hipbuild_lt.call.name))dlsym(library, "hipblasLt" #name))
  hipbuild_lt.is_open =
      library && HIPBUILD_LT_HAS(Create) && HIPBUILD_LT_HAS(Destroy) &&
      HIPBUILD_LT_HAS(MatrixLayoutCreate) && HIPBUILD_LT_HAS(MatrixLayoutSetAttribute) &&
      HIPBUILD_LT_HAS(MatrixLayoutDestroy) && HIPBUILD_LT_HAS(MatmulDescCreate) &&
      HIPBUILD_LT_HAS(MatmulDescSetAttribute) && HIPBUILD_LT_HAS(MatmulDescDestroy) &&
      HIPBUILD_LT_HAS(MatmulPreferenceCreate) && HIPBUILD_LT_HAS(MatmulPreferenceSetAttribute) &&
      HIPBUILD_LT_HAS(MatmulPreferenceDestroy) && HIPBUILD_LT_HAS(MatmulAlgoGetHeuristic) &&
      HIPBUILD_LT_HAS(Matmul) && HIPBUILD_LT_HAS(MatrixTransformDescCreate) &&
      HIPBUILD_LT_HAS(MatrixTransformDescDestroy) && HIPBUILD_LT_HAS(MatrixTransform);
#undef HIPBUILD_LT_HAS
  return hipbuild_lt.is_open;
}

static inline int hipbuild_lt_is_installed(void) {
  pthread_mutex_lock(&hipbuild_lt.lock);
  const int is_open = hipbuild_lt_open();
  pthread_mutex_unlock(&hipbuild_lt.lock);
  return is_open;
}

static inline int hipbuild_lt_is_captured(hipStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  return stream && hipStreamIsCapturing(stream, &status) == hipSuccess &&
         status != hipStreamCaptureStatusNone;
}

// By this name, null is never the thread's own stream.
HIPBUILD_EXTERN_C hipError_t hipbuild_lt_wait_for(hipStream_t) __asm__("hipStreamSynchronize");

// The lock is held. If nothing is to be launched, the handle of any stream serves.
static inline cublasStatus_t hipbuild_lt_find_handle(const void* owner, int device,
                                                     hipStream_t stream, int launches,
                                                     void** handle) {
  const void* key = stream == hipStreamPerThread ? (const void*)&errno : stream;
  const hipbuild_lt_handle* other = NULL;
  for (const hipbuild_lt_handle* each = hipbuild_lt.handles; each; each = each->next) {
    if (each->owner != owner || each->device != device) continue;
    other = each;
    if (!launches || each->stream == key) return *handle = each->handle, CUBLAS_STATUS_SUCCESS;
  }
  if (hipbuild_lt_is_captured(stream)) {  // Making a handle allocates, which ends a capture.
    if (!other) return HIPBUILD_LT_REFUSE("a handle's first use during a graph's capture");
    return *handle = other->handle, CUBLAS_STATUS_SUCCESS;
  }
  hipbuild_lt_handle* made = (hipbuild_lt_handle*)malloc(sizeof *made);
  if (!made) return CUBLAS_STATUS_ALLOC_FAILED;
  const hipblasStatus_t status = hipbuild_lt.call.Create(&made->handle);
  if (status) return free(made), hipbuild_from_rocm_cublasStatus_t(status);
  // The new handle's memory is cleared on the null stream, which this one need not wait for.
  if (stream) (void)hipbuild_lt_wait_for(NULL);
  made->next = hipbuild_lt.handles, made->owner = owner, made->stream = key, made->device = device;
  hipbuild_lt.handles = made;
  return *handle = made->handle, CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t hipbuild_lt_handle_for(const void* owner, hipStream_t stream,
                                                    int launches, void** handle) {
  int device;
  if (!owner || hipGetDevice(&device) != hipSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  cublasStatus_t status = CUBLAS_STATUS_NOT_SUPPORTED;
  pthread_mutex_lock(&hipbuild_lt.lock);
  if (hipbuild_lt_open())
    status = hipbuild_lt_find_handle(owner, device, stream, launches, handle);
  else
    hipbuild_unsupported("cuBLASLt needs " HIPBUILD_LT_FILE
                         ", from the package hipblaslt (AMD's repositories) or libhipblaslt-dev "
                         "(Debian, Ubuntu), and it cannot be loaded");
  pthread_mutex_unlock(&hipbuild_lt.lock);
  return status;
}

// This succeeds without hipBLASLt: callers fall back when they find no algorithm, and not before.
static inline cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
  void *owner = malloc(1), *first;
  if (!owner) return CUBLAS_STATUS_ALLOC_FAILED;
  const cublasStatus_t status = hipbuild_lt_is_installed()
                                    ? hipbuild_lt_handle_for(owner, NULL, 0, &first)
                                    : CUBLAS_STATUS_SUCCESS;
  if (status) return free(owner), status;
  *handle = (cublasLtHandle_t)owner;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  pthread_mutex_lock(&hipbuild_lt.lock);
  for (hipbuild_lt_handle** link = &hipbuild_lt.handles; *link;) {
    hipbuild_lt_handle* each = *link;
    if (each->owner != handle) {
      link = &each->next;
      continue;
    }
    *link = each->next;
    hipbuild_lt.call.Destroy(each->handle);
    free(each);
  }
  pthread_mutex_unlock(&hipbuild_lt.lock);
  free(handle);
  return CUBLAS_STATUS_SUCCESS;
}

// `*made` is to be destroyed even after a failure.
static inline hipblasStatus_t hipbuild_lt_make_layout(const hipbuild_lt_layout* of, void** made) {
  const hipbuild_lt_setter set = hipbuild_lt.call.MatrixLayoutSetAttribute;
  hipblasStatus_t status =
      hipbuild_lt.call.MatrixLayoutCreate(made, of->type, of->rows, of->columns, of->leading);
  if (!status) status = set(*made, hipbuild_lt_layout_count, &of->count, sizeof of->count);
  if (!status) status = set(*made, hipbuild_lt_layout_stride, &of->stride, sizeof of->stride);
  if (!status) status = set(*made, hipbuild_lt_layout_order, &of->order, sizeof of->order);
  return status;
}

static inline void hipbuild_lt_destroy_layouts(void** layouts, int count) {
  for (int at = 0; at < count; at++)
    if (layouts[at]) hipbuild_lt.call.MatrixLayoutDestroy(layouts[at]);
}
