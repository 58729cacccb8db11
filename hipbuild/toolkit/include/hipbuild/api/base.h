// What the API headers are written with. They serve C, C++ and HIP alike.
//
// The headers in this folder use HIP's names, and spell a CUDA name other than an enum's only where
// they define it: that is how tools/generate_names knows which names to leave to them. Each is
// included by the generated header of the same name in hipbuild/aliases/.
#pragma once

#include <hipbuild/config.h>

#ifdef __cplusplus
#define HIPBUILD_DEFAULT(value) = value
#define HIPBUILD_EXTERN_C extern "C"
#else
#define HIPBUILD_DEFAULT(value)
#define HIPBUILD_EXTERN_C extern
#endif

#define HIPBUILD_QUOTE(text) #text

// Makes a declaration with CUDA's types refer to the ROCm function that takes the same bits.
// ROCm's own macros (versioned and per-thread symbols) are expanded first.
#define HIPBUILD_BIND(function) __asm__(HIPBUILD_QUOTE(function))

#if defined(__clang__) || __GNUC__ >= 12
#define HIPBUILD_UNAVAILABLE(why) __attribute__((unavailable(why)))
#else
#define HIPBUILD_UNAVAILABLE(why) __attribute__((error(why)))
#endif

// Any call is an error at the caller's line. In C++, a project's own definition is a better match.
#ifdef __cplusplus
#define HIPBUILD_REFUSE(function, why) \
  __host__ __device__ int function(...) HIPBUILD_UNAVAILABLE(why)
#else
#define HIPBUILD_REFUSE(function, why) int function() HIPBUILD_UNAVAILABLE(why)
#endif

#define HIPBUILD_CUDA_MAJOR (HIPBUILD_CUDA_VERSION / 1000)
#define HIPBUILD_CUDA_MINOR (HIPBUILD_CUDA_VERSION % 1000 / 10)
