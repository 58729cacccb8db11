#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#include <cuda_runtime_api.h>
#include <hip/hip_runtime.h>
#if defined(__cplusplus) && __has_include(<hipbuild/dialect.h>)
#include <hipbuild/dialect.h>
#endif
#ifdef __HIP__
#if __has_include(<hipbuild/warp.h>)
#include <hipbuild/warp.h>
#endif
#if __has_include(<hipbuild/intrinsics.h>)
#include <hipbuild/intrinsics.h>
#endif
#endif
#endif
