// HIP's runtime API, as CUDA code expects to find it.
#pragma once

#include <hipbuild/aliases/tags.h>
#include <hipbuild/api/base.h>
#include <hipbuild/dialect/setup.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIP_API_PER_THREAD_DEFAULT_STREAM
#endif

#include <hipbuild/api/hip_discardable.h>

#include <hip/channel_descriptor.h>
#include <hip/hip_vector_types.h>
#include <hip/library_types.h>

// CUDA leaves this word to a host compiler, whose own library has it in attributes.
#if HIP_VERSION_MAJOR < 7 && !defined(__HIP__)
#undef __noinline__
#endif

#ifndef __cplusplus
typedef enum hipComputeMode hipComputeMode;
typedef enum hipLimit_t hipLimit_t;
#endif

// Spellings that ROCm gained in the course of version 6.
#ifndef hipHostAllocDefault
#define hipHostAllocDefault hipHostMallocDefault
#define hipHostAllocPortable hipHostMallocPortable
#define hipHostAllocMapped hipHostMallocMapped
#define hipHostAllocWriteCombined hipHostMallocWriteCombined
#endif
#ifndef hipEventWaitDefault
#define hipEventWaitDefault 0
#endif
#if !defined(hipStreamLegacy) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define hipStreamLegacy ((hipStream_t)0)
#endif
#if HIP_VERSION_MAJOR < 6
#define hipMemoryTypeUnregistered ((hipMemoryType)2)  // hipMemoryTypeArray, which no pointer has.
#define hipMemoryTypeManaged hipMemoryTypeUnified
#endif
