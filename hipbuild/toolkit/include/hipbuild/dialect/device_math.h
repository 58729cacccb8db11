// The device's maths functions where clang's break CUDA's error bounds or special cases. Part of
// __clang_hip_math.h, which gives clang's own the prefix __hip_.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

namespace hipbuild {

// The recurrence of both kinds of Bessel function, from the values at orders 0 and 1.
__device__ inline double bessel_upwards(int order, double x, double value, double next) {
  for (int k = 1; k <= order && !__builtin_isinf(value); ++k) {
    const double previous = value;
    value = next;
    next = 2.0 * k / x * value - previous;
  }
  return value;
}

// The recurrence is stable only while the order is below x. From there on, the ratios of
// neighbouring orders come from a continued fraction.
__device__ inline double bessel_j(int order, double signed_x) {
  if (order < 0) return __builtin_nan("");
  const double x = __builtin_fabs(signed_x);
  const int stable = x < order ? int(x) : order;
  double value = bessel_upwards(stable, x, j0(x), __hip_j1(x)), ratio = 0, product = 1;
  if (stable < order) {
    for (double k = order + 16.0 + 4 * int(sqrtf(order)); k > stable; --k) {
      ratio = x / (2 * k - x * ratio);
      if (k <= order) product *= ratio;
    }
  }
  value = __builtin_isinf(x) ? 0 : value * product;
  return order % 2 && __builtin_signbit(signed_x) ? -value : value;
}

__device__ inline double bessel_y(int order, double x) {
  return order < 0 ? __builtin_nan("") : bessel_upwards(order, x, y0(x), y1(x));
}

// exp(x * x) * erfc(x) by its continued fraction, for x >= 25.
HIPBUILD_INLINE double scaled_erfc_tail(double x) {
  double fraction = x;
  for (int k = 10; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return M_2_SQRTPI / 2 / fraction;
}

HIPBUILD_DEVICE_INLINE double expm1_series(double x) {
  double rest = 1;
#pragma unroll
  for (int k = 16; k > 2; --k) rest = __builtin_fma(x * (1.0 / k), rest, 1);
  return __builtin_fma(x * x / 2, rest, x);
}

// NaN gives the least value.
template <class T>
HIPBUILD_DEVICE_INLINE long long saturated(T x) {
  const T limit = -T(LLONG_MIN);
  return x >= limit ? LLONG_MAX : x > -limit ? static_cast<long long>(x) : LLONG_MIN;
}

}  // namespace hipbuild

#define HIPBUILD_MATH static HIPBUILD_DEVICE_INLINE

// Adding zero turns -0 into +0. Lengths are scaled by their largest part, so no square overflows.
#define HIPBUILD_MATH_FOR(T, f)                                                              \
  HIPBUILD_MATH T jn##f(int order, T x) { return hipbuild::bessel_j(order, x); }             \
  HIPBUILD_MATH T yn##f(int order, T x) { return hipbuild::bessel_y(order, x); }             \
  HIPBUILD_MATH T j1##f(T x) { return x == 0 ? x : __hip_j1##f(x); }                         \
  HIPBUILD_MATH T normcdfinv##f(T x) { return __hip_normcdfinv##f(x) + 0; }                  \
  HIPBUILD_MATH T cospi##f(T x) { return __hip_cospi##f(x) + 0; }                            \
  HIPBUILD_MATH T sinpi##f(T x) {                                                            \
    const T sine = __hip_sinpi##f(x);                                                        \
    return sine == 0 ? x * 0 : sine;                                                         \
  }                                                                                          \
  HIPBUILD_MATH void sincospi##f(T x, T* sine, T* cosine) {                                  \
    T s, c;                                                                                  \
    __hip_sincospi##f(x, &s, &c);                                                            \
    *sine = s == 0 ? x * 0 : s;                                                              \
    *cosine = c + 0;                                                                         \
  }                                                                                          \
  HIPBUILD_MATH int ilogb##f(T x) { return x != x || x == 0 ? INT_MIN : __hip_ilogb##f(x); } \
  HIPBUILD_MATH long lrint##f(T x) { return hipbuild::saturated(rint##f(x)); }               \
  HIPBUILD_MATH long lround##f(T x) { return hipbuild::saturated(round##f(x)); }             \
  HIPBUILD_MATH long long llrint##f(T x) { return lrint##f(x); }                             \
  HIPBUILD_MATH long long llround##f(T x) { return lround##f(x); }                           \
  namespace hipbuild {                                                                       \
  HIPBUILD_MATH T scaled_squares(int count, const T* parts, int* exponent) {                 \
    T largest = 0, sum = 0;                                                                  \
    for (int i = 0; i < count; ++i) largest = fmax##f(largest, fabs##f(parts[i]));           \
    *exponent = 0;                                                                           \
    if (__builtin_isinf(largest)) return largest;                                            \
    frexp##f(largest, exponent);                                                             \
    for (int i = 0; i < count; ++i) {                                                        \
      const T part = ldexp##f(parts[i], -*exponent);                                         \
      sum = fma##f(part, part, sum);                                                         \
    }                                                                                        \
    return sum;                                                                              \
  }                                                                                          \
  }                                                                                          \
  HIPBUILD_MATH T norm##f(int count, const T* parts) {                                       \
    int exponent;                                                                            \
    const T squares = hipbuild::scaled_squares(count, parts, &exponent);                     \
    return ldexp##f(sqrt##f(squares), exponent);                                             \
  }                                                                                          \
  HIPBUILD_MATH T rnorm##f(int count, const T* parts) {                                      \
    int exponent;                                                                            \
    const T squares = hipbuild::scaled_squares(count, parts, &exponent);                     \
    return ldexp##f(rsqrt##f(squares), -exponent);                                           \
  }

HIPBUILD_MATH_FOR(float, f)
HIPBUILD_MATH_FOR(double, )

HIPBUILD_MATH double log1p(double x) { return x == 0 ? x : __hip_log1p(x); }
HIPBUILD_MATH double cyl_bessel_i1(double x) { return copysign(__hip_cyl_bessel_i1(fabs(x)), x); }
HIPBUILD_MATH double erfcx(double x) {
  return x >= 25 ? hipbuild::scaled_erfc_tail(x) : __hip_erfcx(x);
}
HIPBUILD_MATH float expm1f(float x) { return x == 0 ? x : __hip_expm1f(x); }

// Each of these is otherwise one ulp beyond its bound.
HIPBUILD_MATH float erfinvf(float x) { return erfinv(double(x)); }
HIPBUILD_MATH float tgammaf(float x) { return x < 0 ? tgamma(double(x)) : __hip_tgammaf(x); }
HIPBUILD_MATH double expm1(double x) {
  if (x > 0.34 && x < 0.5) return hipbuild::expm1_series(x);
  return x == 0 ? x : __hip_expm1(x);
}

#undef HIPBUILD_MATH_FOR
#undef HIPBUILD_MATH
