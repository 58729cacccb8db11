// Functions that are other intrinsics in another form.
#pragma once

#include <hipbuild/api/round_mode.h>
#include <hipbuild/intrinsics/conversions.h>
#include <hipbuild/intrinsics/memory.h>
#include <hipbuild/intrinsics/rounding.h>
#include <hipbuild/warp/barriers.h>

#define HIPBUILD_FUNCTION HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE

#define HIPBUILD_ON_PAIRS(mode)                                           \
  HIPBUILD_FUNCTION float2 __fadd2_##mode(float2 a, float2 b) {           \
    return {__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)};            \
  }                                                                       \
  HIPBUILD_FUNCTION float2 __fmul2_##mode(float2 a, float2 b) {           \
    return {__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)};            \
  }                                                                       \
  HIPBUILD_FUNCTION float2 __ffma2_##mode(float2 a, float2 b, float2 c) { \
    return {__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)};  \
  }

HIPBUILD_ON_PAIRS(rn)
HIPBUILD_ON_PAIRS(rz)
HIPBUILD_ON_PAIRS(ru)
HIPBUILD_ON_PAIRS(rd)

#define HIPBUILD_IN_MODE(name, ...)                       \
  (mode == cudaRoundZero     ? __##name##_rz(__VA_ARGS__) \
   : mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__) \
   : mode == cudaRoundMinInf ? __##name##_rd(__VA_ARGS__) \
                             : __##name##_rn(__VA_ARGS__))

#define HIPBUILD_ARITHMETIC(name)                                                            \
  HIPBUILD_FUNCTION double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) { \
    return HIPBUILD_IN_MODE(name, a, b);                                                     \
  }
#define HIPBUILD_CONVERSION(To, name, From, usual)                \
  HIPBUILD_FUNCTION To name(From x, cudaRoundMode mode = usual) { \
    return HIPBUILD_IN_MODE(name, x);                             \
  }
#define HIPBUILD_EXACT(name, From) \
  HIPBUILD_FUNCTION double name(From x, cudaRoundMode = cudaRoundNearest) { return x; }

HIPBUILD_ARITHMETIC(dadd)
HIPBUILD_ARITHMETIC(dsub)
HIPBUILD_ARITHMETIC(dmul)
HIPBUILD_CONVERSION(int, double2int, double, cudaRoundZero)
HIPBUILD_CONVERSION(unsigned, double2uint, double, cudaRoundZero)
HIPBUILD_CONVERSION(long long, double2ll, double, cudaRoundZero)
HIPBUILD_CONVERSION(unsigned long long, double2ull, double, cudaRoundZero)
HIPBUILD_CONVERSION(double, ll2double, long long, cudaRoundNearest)
HIPBUILD_CONVERSION(double, ull2double, unsigned long long, cudaRoundNearest)
HIPBUILD_EXACT(int2double, int)
HIPBUILD_EXACT(uint2double, unsigned)
HIPBUILD_EXACT(float2double, float)

HIPBUILD_FUNCTION double fma(double a, double b, double c, cudaRoundMode mode) {
  return HIPBUILD_IN_MODE(fma, a, b, c);
}

HIPBUILD_FUNCTION int syncthreads_count(bool holds) { return __syncthreads_count(holds); }
HIPBUILD_FUNCTION bool syncthreads_and(bool holds) { return __syncthreads_and(holds); }
HIPBUILD_FUNCTION bool syncthreads_or(bool holds) { return __syncthreads_or(holds); }

HIPBUILD_FUNCTION unsigned __isCtaShared(const void* address) { return __isShared(address); }
HIPBUILD_FUNCTION size_t __cvta_generic_to_grid_constant(const void* address) {
  return size_t(address);
}
HIPBUILD_FUNCTION void* __cvta_grid_constant_to_generic(size_t bits) { return (void*)bits; }

// These copy at once, and fill what the source lacks with zeros.
#define HIPBUILD_COPY(bytes)                                                                     \
  HIPBUILD_FUNCTION void __nv_memcpy_async_shared_global_##bytes(void* to, const void* from,     \
                                                                 unsigned size) {                \
    for (unsigned i = 0; i < bytes; ++i) ((char*)to)[i] = i < size ? ((const char*)from)[i] : 0; \
  }

HIPBUILD_COPY(4)
HIPBUILD_COPY(8)
HIPBUILD_COPY(16)

#undef HIPBUILD_COPY
#undef HIPBUILD_EXACT
#undef HIPBUILD_CONVERSION
#undef HIPBUILD_ARITHMETIC
#undef HIPBUILD_IN_MODE
#undef HIPBUILD_ON_PAIRS
#undef HIPBUILD_FUNCTION
