// What the API headers are written with. They serve C, C++ and HIP alike.
//
// The headers in this folder call HIP's functions, and spell the name of one of CUDA's only where
// they define it: that is how tools/generate_names knows which to leave to them. Each is included
// by the generated header of the same name in hipbuild/aliases/, after its types.
#pragma once

#include <hipbuild/api/unsupported.h>
#include <hipbuild/config.h>

#ifdef __cplusplus
#define HIPBUILD_DEFAULT(value) = value
#define HIPBUILD_EXTERN_C extern "C"
#else
#define HIPBUILD_DEFAULT(value)
#define HIPBUILD_EXTERN_C extern
#endif

#define HIPBUILD_QUOTE(text) #text

// What components/names.py calls ONLY_IN_CUDA.
#define HIPBUILD_ONLY_IN_CUDA 0x10000

// A member that ROCm's enum lacks. To clang, a cast beyond the others' range is no constant.
#ifndef __cplusplus
#define HIPBUILD_MEMBER(Enum, name, number) enum { name = number }
#elif defined(__clang__) && __cplusplus >= 201103L
#define HIPBUILD_MEMBER(Enum, name, number) constexpr Enum name = __builtin_bit_cast(Enum, number)
#else
#define HIPBUILD_MEMBER(Enum, name, number) const Enum name = (Enum)number
#endif

// Is given a call's arguments and then 12 names, and picks by the count of arguments, from the end.
#define HIPBUILD_BY_COUNT(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, name, ...) name

// Helpers for a hint that may be ignored, and for a question about what AMD GPUs lack. Every
// library's success is 0, and 1 is an error.
#define HIPBUILD_IGNORED(...) 0
#define HIPBUILD_ZERO_IN_FIRST(answer, ...) (answer ? (memset(answer, 0, sizeof *answer), 0) : 1)
#define HIPBUILD_ZERO_IN_SECOND(handle, answer) HIPBUILD_ZERO_IN_FIRST(answer, handle)

// Makes a declaration with CUDA's types refer to the ROCm function that takes the same bits.
// ROCm's own macros (versioned and per-thread symbols) are expanded first.
#define HIPBUILD_BIND(function) __asm__(HIPBUILD_QUOTE(function))
// Likewise, but its address is null if the library lacks it.
#define HIPBUILD_IF_PRESENT(function) __attribute__((weakref(HIPBUILD_QUOTE(function))))

#if defined(__clang__) || __GNUC__ >= 12
#define HIPBUILD_UNAVAILABLE(why) __attribute__((unavailable(why)))
#else
#define HIPBUILD_UNAVAILABLE(why) __attribute__((error(why)))
#endif

// For a function that this ROCm lacks. A port's own of that name is a better match than a template.
#if defined(__cplusplus) && __cplusplus >= 201103L
#define HIPBUILD_UNLESS_SUPPLIED template <int = 0>
#else
#define HIPBUILD_UNLESS_SUPPLIED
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
