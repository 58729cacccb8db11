// The namespace cub, and the macros and utilities of CUB that hipCUB renames or lacks.
#pragma once

#include <cuda_runtime_api.h>
#include <hipbuild/cccl_version.h>
#include <hipbuild/cub.h>
#include <hipbuild/cub/bfloat16.h>
#include <stdio.h>
#include <stdlib.h>
#include <cub/version.cuh>

// An alias, because ports to AMD declare the same one.
namespace cub = hipcub;
#undef HIPBUILD_CUB
#define HIPBUILD_CUB hipcub

#ifdef THRUST_CUB_WRAPPED_NAMESPACE
#define CUB_WRAPPED_NAMESPACE THRUST_CUB_WRAPPED_NAMESPACE
#endif
#ifdef CUB_WRAPPED_NAMESPACE
namespace CUB_WRAPPED_NAMESPACE {
namespace cub = ::hipcub;
}
#endif

#define CUB_NAMESPACE_BEGIN BEGIN_HIPCUB_NAMESPACE
#define CUB_NAMESPACE_END END_HIPCUB_NAMESPACE
#ifndef CUB_NS_QUALIFIER
#define CUB_NS_QUALIFIER ::hipcub
#endif
#ifndef CUB_RUNTIME_FUNCTION
#define CUB_RUNTIME_FUNCTION __host__
#endif

#ifdef __HIP_DEVICE_COMPILE__
#define CUB_PTX_ARCH HIPBUILD_COMPUTE_CAPABILITY
#else
#define CUB_PTX_ARCH 0
#endif
#define CUB_PTX_WARP_THREADS HIPBUILD_WARP_SIZE
#define CUB_PTX_LOG_WARP_THREADS (HIPBUILD_WARP_SIZE == 64 ? 6 : 5)
#define CUB_WARP_THREADS(arch) CUB_PTX_WARP_THREADS
#define CUB_LOG_WARP_THREADS(arch) CUB_PTX_LOG_WARP_THREADS
#define CUB_PTX_SMEM_BANKS 32
#define CUB_PTX_LOG_SMEM_BANKS 5
#define CUB_SMEM_BANKS(arch) CUB_PTX_SMEM_BANKS
#define CUB_LOG_SMEM_BANKS(arch) CUB_PTX_LOG_SMEM_BANKS
#define CUB_MAX_DEVICES 128

#define CUB_ALIGN(bytes) __attribute__((aligned(bytes)))
#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_QUOTIENT_CEILING(x, y) CUB_QUOTIENT_FLOOR((x) + (y) - 1, y)
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))

#ifndef CubDebug
#define CubDebug(status) ::hipcub::Debug((hipError_t)(status), __FILE__, __LINE__)
#endif
#ifndef CubDebugExit
#define CubDebugExit(status) \
  if (CubDebug(status)) {    \
    exit(1);                 \
  }
#endif
#ifndef _CubLog
#define _CubLog(...) printf(__VA_ARGS__)
#endif

namespace hipcub {

inline int CurrentDevice() {
  int device;
  return hipGetDevice(&device) == hipSuccess ? device : -1;
}

inline int DeviceCount() {
  int count;
  return hipGetDeviceCount(&count) == hipSuccess ? count : -1;
}

inline hipError_t PtxVersion(int& version, int = 0) {
  version = HIPBUILD_COMPUTE_CAPABILITY;
  return hipSuccess;
}

inline hipError_t SmVersion(int& version, int = 0) { return PtxVersion(version); }

inline hipError_t SyncStream(hipStream_t stream) { return hipStreamSynchronize(stream); }

template <class Kernel>
hipError_t MaxSmOccupancy(int& blocks, Kernel kernel, int threads, int shared_bytes = 0) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
}

}  // namespace hipcub
