// cuBLASLt, on hipBLASLt.
#pragma once

#include <cublas_api.h>

// PyTorch hands a port hipBLASLt's handle, which is a plain pointer.
#if HIPBUILD_ROCM_ENUMS_cublas && !defined(cublasLtHandle_t)
typedef void* hipbuild_lt_any_handle;
#define cublasLtHandle_t hipbuild_lt_any_handle
#endif

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#include <hipbuild/aliases/cublaslt.h>
