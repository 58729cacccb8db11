// CUDA's driver API, on HIP's.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

// Builds read this line as text.
// clang-format off
#define CUDA_VERSION @CUDA_VERSION@
// clang-format on

#define CUDAAPI
#define CUDA_CB

#include <cuda_runtime_api.h>

// HIP makes this a macro for its own success. That suits only a port that has renamed the type.
#ifndef CUresult
#undef CUDA_SUCCESS
#endif

// HIP gave this member of an allocation's properties CUDA's name late.
#if HIP_VERSION < 70200000
#define requestedHandleTypes requestedHandleType
#endif

#include <hipbuild/aliases/driver.h>
#include <hipbuild/aliases/driver_typedefs_finder.h>

#ifndef cudaGetDriverEntryPoint
#define cudaGetDriverEntryPoint hipbuild_entry_point_now
#endif
#if CUDA_VERSION >= 12050 && !defined(cudaGetDriverEntryPointByVersion)
#define cudaGetDriverEntryPointByVersion hipbuild_entry_point_by_version
#endif

#endif
