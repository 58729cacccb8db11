// CUDA's overloads of min and max. HIP's host side has only the one for int, through which it
// passes everything.
#pragma once

#define HIPBUILD_MIN_MAX(low, high, Result, A, B)                                  \
  HIPBUILD_FALLBACK HIPBUILD_INLINE Result low(A a, B b) { return a < b ? a : b; } \
  HIPBUILD_FALLBACK HIPBUILD_INLINE Result high(A a, B b) { return a > b ? a : b; }

#define HIPBUILD_UNSIGNED_MIN_MAX(T)                             \
  HIPBUILD_MIN_MAX(min, max, unsigned T, unsigned T, unsigned T) \
  HIPBUILD_MIN_MAX(min, max, unsigned T, unsigned T, T)          \
  HIPBUILD_MIN_MAX(min, max, unsigned T, T, unsigned T)

HIPBUILD_UNSIGNED_MIN_MAX(int)
HIPBUILD_UNSIGNED_MIN_MAX(long)
HIPBUILD_UNSIGNED_MIN_MAX(long long)
HIPBUILD_MIN_MAX(min, max, long, long, long)
HIPBUILD_MIN_MAX(min, max, long long, long long, long long)
HIPBUILD_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
HIPBUILD_MIN_MAX(llmin, llmax, long long, long long, long long)
HIPBUILD_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#undef HIPBUILD_UNSIGNED_MIN_MAX
#undef HIPBUILD_MIN_MAX

HIPBUILD_FALLBACK inline float min(float a, float b) { return __builtin_fminf(a, b); }
HIPBUILD_FALLBACK inline float max(float a, float b) { return __builtin_fmaxf(a, b); }
HIPBUILD_FALLBACK inline double min(double a, double b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK inline double max(double a, double b) { return __builtin_fmax(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double min(float a, double b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double max(float a, double b) { return __builtin_fmax(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double min(double a, float b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double max(double a, float b) { return __builtin_fmax(a, b); }
