// float2 and its kin as CUDA has them: aggregates, with NVIDIA's sizes and alignments.
//
// HIP's are classes whose constructors refuse `float4 sums[4] = {0}` and whose operators collide
// with a project's own. These replace them under the same template name, so that ROCm's libraries
// take them and symbols mangle alike. setup.h includes this, having shut HIP's out.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

#define HIPBUILD_VECTOR_ALIGNMENT(T, N) \
  __align__(N == 3 ? sizeof(T) : N * sizeof(T) < 16 ? N * sizeof(T) : 16)

#ifdef __cplusplus
extern "C++" {
#include <hipbuild/dialect/vector_template.h>
}
#define HIPBUILD_VECTOR_TYPE(name, Key, T, N, ...) using name = HIP_vector_type<Key, N>;
#define HIPBUILD_VECTOR_MAKER static HIPBUILD_INLINE
#else
#define HIPBUILD_VECTOR_TYPE(name, Key, T, N, ...)      \
  typedef struct HIPBUILD_VECTOR_ALIGNMENT(T, N) name { \
    T __VA_ARGS__;                                      \
  } name;
#define HIPBUILD_VECTOR_MAKER static __inline__
#endif

// clang-format off
#define HIPBUILD_VECTOR_TYPES(name, Key, T)                                                        \
  HIPBUILD_VECTOR_TYPE(name##1, Key, T, 1, x)                                                      \
  HIPBUILD_VECTOR_TYPE(name##2, Key, T, 2, x, y)                                                   \
  HIPBUILD_VECTOR_TYPE(name##3, Key, T, 3, x, y, z)                                                \
  HIPBUILD_VECTOR_TYPE(name##4, Key, T, 4, x, y, z, w)                                             \
  HIPBUILD_VECTOR_MAKER name##1 make_##name##1(T x) { name##1 v = {x}; return v; }                 \
  HIPBUILD_VECTOR_MAKER name##2 make_##name##2(T x, T y) { name##2 v = {x, y}; return v; }         \
  HIPBUILD_VECTOR_MAKER name##3 make_##name##3(T x, T y, T z) { name##3 v = {x, y, z}; return v; } \
  HIPBUILD_VECTOR_MAKER name##4 make_##name##4(T x, T y, T z, T w) {                               \
    name##4 v = {x, y, z, w};                                                                      \
    return v;                                                                                      \
  }
// clang-format on

HIPBUILD_VECTOR_TYPES(char, char, signed char)
HIPBUILD_VECTOR_TYPES(uchar, unsigned char, unsigned char)
HIPBUILD_VECTOR_TYPES(short, short, short)
HIPBUILD_VECTOR_TYPES(ushort, unsigned short, unsigned short)
HIPBUILD_VECTOR_TYPES(int, int, int)
HIPBUILD_VECTOR_TYPES(uint, unsigned, unsigned)
HIPBUILD_VECTOR_TYPES(long, long, long)
HIPBUILD_VECTOR_TYPES(ulong, unsigned long, unsigned long)
HIPBUILD_VECTOR_TYPES(longlong, long long, long long)
HIPBUILD_VECTOR_TYPES(ulonglong, unsigned long long, unsigned long long)
HIPBUILD_VECTOR_TYPES(float, float, float)
HIPBUILD_VECTOR_TYPES(double, double, double)

// Projects define these for the releases that lack them.
#if HIPBUILD_CUDA_VERSION >= 13000
#define HIPBUILD_ALIGNED_VECTOR(name, T, bytes)                \
  typedef struct __align__(bytes) name {                       \
    T x, y, z, w;                                              \
  } name;                                                      \
  HIPBUILD_VECTOR_MAKER name make_##name(T x, T y, T z, T w) { \
    name v = {x, y, z, w};                                     \
    return v;                                                  \
  }
#define HIPBUILD_ALIGNED_VECTORS(name, T) \
  HIPBUILD_ALIGNED_VECTOR(name##4_16a, T, 16) HIPBUILD_ALIGNED_VECTOR(name##4_32a, T, 32)

HIPBUILD_ALIGNED_VECTORS(long, long)
HIPBUILD_ALIGNED_VECTORS(ulong, unsigned long)
HIPBUILD_ALIGNED_VECTORS(longlong, long long)
HIPBUILD_ALIGNED_VECTORS(ulonglong, unsigned long long)
HIPBUILD_ALIGNED_VECTORS(double, double)

#undef HIPBUILD_ALIGNED_VECTORS
#undef HIPBUILD_ALIGNED_VECTOR
#endif

#undef HIPBUILD_VECTOR_TYPES
#undef HIPBUILD_VECTOR_TYPE
#undef HIPBUILD_VECTOR_MAKER
#undef HIPBUILD_VECTOR_ALIGNMENT
