// CUDA's runtime API and, in .cu files, the language's built-in functions.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#define __CHANNEL_DESCRIPTOR_H__
#define __DRIVER_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <cuda_runtime_api.h>
#include <hip/hip_runtime.h>

#ifdef __cplusplus
#include <hipbuild/dialect.h>
#endif

#ifdef __HIP__
#include <hipbuild/warp.h>

#include <hipbuild/intrinsics.h>
#endif

#endif
