#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION @CUDA_VERSION@
#include <hipbuild/config.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#include <hipbuild/aliases/runtime.h>
#endif
