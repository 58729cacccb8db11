// cuda::std's maths for half and bfloat16. The standard's overloads would take them for floats,
// and return floats.
#pragma once

#include <hipbuild/libcu/functional.h>

#include <cmath>

namespace hipbuild {

template <class T>
using IfNarrow = If<std::is_same<T, __half>::value || std::is_same<T, __nv_bfloat16>::value>;

}  // namespace hipbuild

namespace cuda {
namespace std {

#define HIPBUILD_NARROW(Result, name, parameters, ...)    \
  using ::std::name;                                      \
  template <class T, hipbuild::IfNarrow<T> = 0>           \
  HIPBUILD_INLINE Result name parameters {                \
    return static_cast<Result>(::std::name(__VA_ARGS__)); \
  }
#define HIPBUILD_UNARY(name) HIPBUILD_NARROW(T, name, (T x), float(x))
#define HIPBUILD_BINARY(name) HIPBUILD_NARROW(T, name, (T x, T y), float(x), float(y))
#define HIPBUILD_QUERY(Result, name) HIPBUILD_NARROW(Result, name, (T x), float(x))

// clang-format off
HIPBUILD_UNARY(abs) HIPBUILD_UNARY(fabs) HIPBUILD_UNARY(sqrt) HIPBUILD_UNARY(cbrt)
HIPBUILD_UNARY(exp) HIPBUILD_UNARY(exp2) HIPBUILD_UNARY(expm1) HIPBUILD_UNARY(log)
HIPBUILD_UNARY(log2) HIPBUILD_UNARY(log10) HIPBUILD_UNARY(log1p) HIPBUILD_UNARY(logb)
HIPBUILD_UNARY(sin) HIPBUILD_UNARY(cos) HIPBUILD_UNARY(tan) HIPBUILD_UNARY(asin)
HIPBUILD_UNARY(acos) HIPBUILD_UNARY(atan) HIPBUILD_UNARY(sinh) HIPBUILD_UNARY(cosh)
HIPBUILD_UNARY(tanh) HIPBUILD_UNARY(asinh) HIPBUILD_UNARY(acosh) HIPBUILD_UNARY(atanh)
HIPBUILD_UNARY(lgamma) HIPBUILD_UNARY(tgamma) HIPBUILD_UNARY(ceil) HIPBUILD_UNARY(floor)
HIPBUILD_UNARY(trunc) HIPBUILD_UNARY(round) HIPBUILD_UNARY(rint) HIPBUILD_UNARY(nearbyint)
HIPBUILD_BINARY(pow) HIPBUILD_BINARY(hypot) HIPBUILD_BINARY(atan2) HIPBUILD_BINARY(copysign)
HIPBUILD_BINARY(fmax) HIPBUILD_BINARY(fmin) HIPBUILD_BINARY(nextafter)
HIPBUILD_QUERY(bool, isnan) HIPBUILD_QUERY(bool, isinf) HIPBUILD_QUERY(bool, isfinite)
HIPBUILD_QUERY(bool, signbit) HIPBUILD_QUERY(int, ilogb)
HIPBUILD_QUERY(long, lrint) HIPBUILD_QUERY(long, lround)
HIPBUILD_QUERY(long long, llrint) HIPBUILD_QUERY(long long, llround)
HIPBUILD_NARROW(T, frexp, (T x, int* exponent), float(x), exponent)
HIPBUILD_NARROW(T, ldexp, (T x, int exponent), float(x), exponent)
HIPBUILD_NARROW(T, scalbn, (T x, int exponent), float(x), exponent)
HIPBUILD_NARROW(T, scalbln, (T x, long exponent), float(x), exponent)
// clang-format on

#undef HIPBUILD_QUERY
#undef HIPBUILD_BINARY
#undef HIPBUILD_UNARY
#undef HIPBUILD_NARROW

                                                                using ::std::fpclassify;
using ::std::isnormal;

// A subnormal half is a normal float.
template <class T, hipbuild::IfNarrow<T> = 0>
HIPBUILD_INLINE int fpclassify(T x) {
  const float size = ::std::fabs(float(x));
  const bool is_tiny = size > 0 && size < float(numeric_limits<T>::min());
  return is_tiny ? FP_SUBNORMAL : ::std::fpclassify(size);
}

template <class T, hipbuild::IfNarrow<T> = 0>
HIPBUILD_INLINE bool isnormal(T x) {
  return fpclassify(x) == FP_NORMAL;
}

}  // namespace std
}  // namespace cuda
