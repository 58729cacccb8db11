// Reads HIP's device runtime with a few of its names moved aside, and declares them as CUDA does.
#pragma once

#include <hip/amd_detail/amd_hip_vector_types.h>

#ifndef __HIP__
// A host compiler may know no include folder but the toolkit's.
#include <hipbuild/rocm-include/hip/amd_detail/amd_hip_runtime.h>
#else

// This reads the runtime API, whose structures have members named blockDim and gridDim.
#include <hipbuild/warp/setup.h>

#include <hipbuild/dialect/cycles.h>

#define __builtin_readcyclecounter hipbuild::cycles
#define threadIdx __hip_threadIdx
#define blockIdx __hip_blockIdx
#define blockDim __hip_blockDim
#define gridDim __hip_gridDim
#define atomicAdd __hip_atomicAdd
#define atomicSub __hip_atomicSub
#define atomicExch __hip_atomicExch
#define atomicMin __hip_atomicMin
#define atomicMax __hip_atomicMax
#define atomicAnd __hip_atomicAnd
#define atomicOr __hip_atomicOr
#define atomicXor __hip_atomicXor
#define atomicCAS __hip_atomicCAS
#define safeAtomicAdd __hip_safeAtomicAdd
#define safeAtomicMin __hip_safeAtomicMin
#define safeAtomicMax __hip_safeAtomicMax
#define tex2Dgather __hip_tex2Dgather

// clang-format off
#include <hipbuild/dialect/constructor_syntax.inc>
#include_next <hip/amd_detail/amd_hip_runtime.h>
#include <hipbuild/dialect/constructor_syntax.inc>
// clang-format on

#undef __builtin_readcyclecounter
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
#undef atomicAdd
#undef atomicSub
#undef atomicExch
#undef atomicMin
#undef atomicMax
#undef atomicAnd
#undef atomicOr
#undef atomicXor
#undef atomicCAS
#undef safeAtomicAdd
#undef safeAtomicMin
#undef safeAtomicMax
#undef tex2Dgather

// HIP leaves these two defined, and projects use the names.
#undef MASK1
#undef MASK2

#include <hipbuild/dialect/gather.h>
#include <hipbuild/dialect/hip_only.h>
#include <hipbuild/dialect/indices.h>
#include <hipbuild/intrinsics/atomics.h>

#endif
