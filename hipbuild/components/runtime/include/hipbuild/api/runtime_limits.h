// Launches that CUDA allows and AMD GPUs refuse.
//
// A program that never fails on NVIDIA has no reason to check, and would go on with stale data. So
// these are reported on stderr. What CUDA refuses too is only an error code, as it is there.
#pragma once

#include <hipbuild/api/runtime_errors.h>

enum {
  hipbuild_least_shared_limit = 64 * 1024,  // Of any AMD GPU.
  hipbuild_most_cuda_shared = 227 * 1024    // That a block can opt in to on any NVIDIA GPU.
};

#define HIPBUILD_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()

// A call's file and line if they are known, and otherwise its kernel in one of the two forms.
struct hipbuild_site {
  const char* file;
  int line;
  const void* kernel;
  hipFunction_t function;
};

// Requests for dynamic shared memory, over all kernels: `<<<>>>` does not tell which one it runs.
struct hipbuild_opt_ins {
  size_t largest, refused;
};

HIPBUILD_PROCESS_WIDE struct hipbuild_opt_ins hipbuild_shared_opt_ins;

static inline struct hipbuild_site hipbuild_kernel_site(const void* kernel, const char* file,
                                                        int line) {
  const struct hipbuild_site site = {file, line, kernel, NULL};
  return site;
}

HIPBUILD_RARE void hipbuild_report(struct hipbuild_site site, const char* message) {
  // A launch in a loop is reported once.
  static __thread int last_line;
  static __thread const char* last_name;
  const char* name = site.file       ? site.file
                     : site.function ? hipKernelNameRef(site.function)
                                     : hipKernelNameRefByPtr(site.kernel, NULL);
  if (name && name == last_name && site.line == last_line) return;
  last_line = site.line;
  last_name = name;
  if (site.file) {
    fprintf(stderr, "hipbuild: error: %s:%d: %s\n", name, site.line, message);
  } else {
    fprintf(stderr, "hipbuild: error: kernel %s: %s\n", name ? name : "of unknown name", message);
  }
}

// Zero if there is no device to ask.
static inline size_t hipbuild_shared_limit(void) {
  int device, bytes;
  if (hipGetDevice(&device) != hipSuccess ||
      hipDeviceGetAttribute(&bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, device) !=
          hipSuccess)
    return 0;
  return (size_t)bytes;
}

HIPBUILD_RARE void hipbuild_report_shared(struct hipbuild_site site, size_t bytes, size_t limit) {
  char message[400];
  snprintf(message, sizeof message,
           "the kernel cannot run with %zu bytes of dynamic shared memory: this GPU gives a block "
           "%zu bytes, static and dynamic together\n"
           "  Size it by cudaDevAttrMaxSharedMemoryPerBlockOptin, or build with a lower "
           "HIPBUILD_COMPUTE_CAPABILITY (7.5 has 64 KiB) if the program goes by that.",
           bytes, limit);
  hipbuild_report(site, message);
}

// Judges a request for `bytes` of dynamic shared memory by a kernel that has `fixed` of static.
static inline hipError_t hipbuild_opt_in(struct hipbuild_site site, size_t fixed, size_t bytes) {
  if (fixed + bytes <= hipbuild_least_shared_limit) return hipSuccess;
  const size_t limit = hipbuild_shared_limit();
  if (fixed + bytes <= limit) return hipSuccess;
  if (fixed + bytes <= hipbuild_most_cuda_shared) {
    size_t* largest = &hipbuild_shared_opt_ins.largest;
    size_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
    while (seen < bytes && !__atomic_compare_exchange_n(largest, &seen, bytes, 1, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    __atomic_store_n(&hipbuild_shared_opt_ins.refused, bytes, __ATOMIC_RELAXED);
    hipbuild_report_shared(site, bytes, limit);
  }
  return hipbuild_keep_error(hipErrorInvalidValue);
}

// HIP runs some of the shapes that this refuses. Subtracting one sends zero out of range.
static inline int hipbuild_cuda_allows(dim3 grid, dim3 block) {
  return grid.x - 1 < INT_MAX && grid.y - 1 < 65535 && grid.z - 1 < 65535 && block.x - 1 < 1024 &&
         block.y - 1 < 1024 && block.z - 1 < 64 && block.x * block.y * block.z <= 1024;
}

// AMD GPUs count a grid's threads, not its blocks, in 32 bits. CUDA's limits keep y and z below
// that.
static inline int hipbuild_can_dispatch(dim3 grid, dim3 block) {
  return hipbuild_cuda_allows(grid, block) && (uint64_t)grid.x * block.x <= UINT32_MAX;
}

// Finds out from a launch's configuration why it failed, and returns and keeps CUDA's error.
// `status` is HIP's, which may be left from an earlier call, or already cleared by a later one.
HIPBUILD_RARE hipError_t hipbuild_launch_failed(struct hipbuild_site site, dim3 grid, dim3 block,
                                                size_t shared, hipError_t status) {
  if (!hipbuild_cuda_allows(grid, block)) return hipbuild_keep_error(hipErrorInvalidConfiguration);
  if (!hipbuild_can_dispatch(grid, block)) {
    char message[300];
    snprintf(message, sizeof message,
             "the kernel cannot run with %u blocks of %u threads in x: AMD GPUs take fewer than "
             "2^32 threads in one dimension\n"
             "  Launch at most %u blocks and loop over the rest, or spread them over y.",
             grid.x, block.x, UINT32_MAX / block.x);
    hipbuild_report(site, message);
    return hipbuild_keep_error(hipErrorInvalidConfiguration);
  }
  const size_t limit = shared ? hipbuild_shared_limit() : 0;
  const size_t refused = __atomic_load_n(&hipbuild_shared_opt_ins.refused, __ATOMIC_RELAXED);
  if (limit && (shared > limit || (shared == refused && status != hipSuccess))) {
    if (shared <= __atomic_load_n(&hipbuild_shared_opt_ins.largest, __ATOMIC_RELAXED))
      hipbuild_report_shared(site, shared, limit);
    return hipbuild_keep_error(hipErrorInvalidValue);
  }
  return status == hipSuccess ? status : hipbuild_keep_error(status);
}
