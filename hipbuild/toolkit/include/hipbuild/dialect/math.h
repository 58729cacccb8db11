// The maths functions that nvcc adds to the C library, for the host, and their float overloads.
#pragma once

#include <math.h>

namespace hipbuild {

// sin(pi * (x + quarters / 2)). The reduction is exact, which a product with pi would not be.
inline double sin_half_turns(double x, int quarters) {
  int quadrant = 0;
  const double angle = remquo(x, 0.5, &quadrant) * M_PI;
  quadrant += quarters;
  const double value = quadrant & 1 ? cos(angle) : sin(angle);
  if (value == 0) return quarters ? 0.0 : copysign(0.0, x);
  return quadrant & 2 ? -value : value;
}

// exp(x * x) * erfc(x), whose factors overflow and underflow long before it does.
inline double scaled_erfc(double x) {
  if (x < 25) return static_cast<double>(expl(static_cast<long double>(x) * x) * erfcl(x));
  return scaled_erfc_tail(x);
}

// Newton's method, for |y| <= 1/2.
inline double central_inverse_erf(double y) {
  double x = y / M_2_SQRTPI;
  for (int step = 0; step < 6 && x != 0; ++step) x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
  return x;
}

inline double inverse_erfc(double y) {
  if (y > 1.5) return -inverse_erfc(2 - y);
  if (y >= 0.5) return central_inverse_erf(1 - y);
  if (y == 0) return HUGE_VAL;
  // Newton's method on the logarithm, which is nearly a parabola in the tail.
  double x = sqrt(-log(y));
  for (int step = 0; step < 8; ++step) {
    const double scaled = scaled_erfc(x);
    x += (log(scaled) - x * x - log(y)) * scaled / M_2_SQRTPI;
  }
  return x;
}

inline double inverse_erf(double y) {
  return fabs(y) <= 0.5 ? central_inverse_erf(y) : copysign(inverse_erfc(1 - fabs(y)), y);
}

}  // namespace hipbuild

// Only a float selects this overload, so that an integer still means the double function.
#define HIPBUILD_FLOAT_OVERLOAD(side, name)          \
  template <class T, hipbuild::IfSame<T, float> = 0> \
  side inline float name(T x) {                      \
    return name##f(x);                               \
  }

// Recent C libraries have some of these, and theirs win.
#define HIPBUILD_HOST_MATH(name, value)                                       \
  HIPBUILD_FALLBACK inline double name(double x) { return value; }            \
  HIPBUILD_FALLBACK inline float name##f(float x) { return name(double{x}); } \
  HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, name)

HIPBUILD_HOST_MATH(rsqrt, 1 / sqrt(x))
HIPBUILD_HOST_MATH(rcbrt, 1 / cbrt(x))
HIPBUILD_HOST_MATH(sinpi, hipbuild::sin_half_turns(x, 0))
HIPBUILD_HOST_MATH(cospi, hipbuild::sin_half_turns(x, 1))
HIPBUILD_HOST_MATH(erfcx, hipbuild::scaled_erfc(x))
HIPBUILD_HOST_MATH(erfinv, hipbuild::inverse_erf(x))
HIPBUILD_HOST_MATH(erfcinv, hipbuild::inverse_erfc(x))
HIPBUILD_HOST_MATH(normcdf, erfcl(-x / sqrtl(2)) / 2)
HIPBUILD_HOST_MATH(normcdfinv, 0 - M_SQRT2 * hipbuild::inverse_erfc(2 * x))
HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, exp10)
HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, j0)
HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, j1)
HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, y0)
HIPBUILD_FLOAT_OVERLOAD(__host__ __device__, y1)
HIPBUILD_FLOAT_OVERLOAD(__device__, cyl_bessel_i0)
HIPBUILD_FLOAT_OVERLOAD(__device__, cyl_bessel_i1)

#undef HIPBUILD_HOST_MATH
#undef HIPBUILD_FLOAT_OVERLOAD

// Since C++11 this is computed in double, which HIP's is not. A square is exact there.
HIPBUILD_OVERRIDE double pow(float x, int n) {
  return __builtin_constant_p(n) && n == 2 ? double{x} * x : pow(double{x}, n);
}

namespace std {
using ::pow;
}

template <class T, hipbuild::IfSame<T, float> = 0>
HIPBUILD_INLINE float jn(int order, T x) {
  return jnf(order, x);
}

template <class T, hipbuild::IfSame<T, float> = 0>
HIPBUILD_INLINE float yn(int order, T x) {
  return ynf(order, x);
}

HIPBUILD_FALLBACK inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

HIPBUILD_FALLBACK inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

HIPBUILD_FALLBACK HIPBUILD_INLINE void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}

HIPBUILD_FALLBACK HIPBUILD_INLINE void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}
