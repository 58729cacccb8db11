// CUDA's runtime API, on HIP's.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

// Builds read this line as text.
// clang-format off
#define CUDART_VERSION @CUDA_VERSION@
// clang-format on

// The guards of the headers that NVIDIA's includes, which projects test.
#define __BUILTIN_TYPES_H__
#define __DEVICE_TYPES_H__
#define __DRIVER_TYPES_H__
#define __HOST_DEFINES_H__
#define __LIBRARY_TYPES_H__
#define __SURFACE_TYPES_H__
#define __TEXTURE_TYPES_H__
#define __VECTOR_TYPES_H__

#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
extern "C++" {
#endif
#include <hipbuild/api/hip.h>
#ifdef __cplusplus
}
#endif

#include <hipbuild/aliases/runtime.h>

#endif
