// The parts of the runtime API that need more than a new name.
#pragma once

#include <hipbuild/api/runtime_devices.h>
#include <hipbuild/api/runtime_kernels.h>
#include <hipbuild/api/runtime_launches.h>
#include <hipbuild/api/runtime_memory.h>
#include <hipbuild/api/runtime_streams.h>

// Kernel files often have a variable of this name, and generated host files say `enum cudaError`.
#ifdef __HIP__
typedef hipError_t cudaError;
#else
#define cudaError hipError_t
#endif

static inline const char* cudaGetErrorName(hipError_t error) {
  const char* name = hipbuild_runtime_status_name(error);
  return name ? name : hipGetErrorName(error);
}

// ROCm's profilers record the whole run, and its versions of these two only return an error.
static inline hipError_t cudaProfilerStart(void) { return hipSuccess; }
static inline hipError_t cudaProfilerStop(void) { return hipSuccess; }

static inline hipError_t cudaRuntimeGetVersion(int* version) {
  if (!version) return hipErrorInvalidValue;
  *version = HIPBUILD_CUDA_VERSION;
  return hipSuccess;
}

static inline hipError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}

// Not macros, since projects use these names for their own members and variables.
#if !defined(MAJOR_VERSION) && !defined(MINOR_VERSION) && !defined(PATCH_LEVEL)
#ifdef __cplusplus
static const hipLibraryPropertyType MAJOR_VERSION = HIP_LIBRARY_MAJOR_VERSION,
                                    MINOR_VERSION = HIP_LIBRARY_MINOR_VERSION,
                                    PATCH_LEVEL = HIP_LIBRARY_PATCH_LEVEL;
#else
enum { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL };
#endif
#endif

// Behind each library's GetProperty. Returns whether the request is valid.
static inline int hipbuild_version_part(hipLibraryPropertyType part, int* value, int major,
                                        int minor) {
  if (!value || (unsigned)part > HIP_LIBRARY_PATCH_LEVEL) return 0;
  *value = part == HIP_LIBRARY_MAJOR_VERSION   ? major
           : part == HIP_LIBRARY_MINOR_VERSION ? minor
                                               : 0;
  return 1;
}
