// CUDA's function and variable qualifiers, and those that the toolkit's own headers use.
#pragma once

#include <hipbuild/config.h>

#include <hip/amd_detail/host_defines.h>

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __inline_hint__
#define __nv_pure__ __attribute__((pure))
// AMD kernels read their parameters in place already.
#define __grid_constant__

#ifndef __HIP__
#ifndef __managed__
#define __managed__
#endif
#define __maxnreg__(count)
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif
#endif

#ifdef __HIP__
#define HIPBUILD_INLINE __host__ __device__ inline __attribute__((always_inline))
#else
#define HIPBUILD_INLINE inline
#endif
#define HIPBUILD_DEVICE_INLINE __device__ inline __attribute__((always_inline))

// Projects define what HIP or an old GPU lacks, and a template loses to their plain function. Its
// parameter matches no explicit argument, so `max<double>(1, 2)` can only mean the project's own.
#define HIPBUILD_FALLBACK template <decltype(nullptr) = nullptr>

// Of two functions with one signature, clang picks the one that has a condition. That replaces a
// HIP function whose result is not CUDA's.
#define HIPBUILD_PREFERRED __attribute__((enable_if(true, "")))
#define HIPBUILD_OVERRIDE HIPBUILD_PREFERRED HIPBUILD_DEVICE_INLINE
