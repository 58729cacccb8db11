// CUDA's overloads of min and max. They replace HIP's, whose templates beat a project's own and
// take mixed integers to double, and whose host side passes everything through int.
#pragma once

#include <hipbuild/dialect/traits.h>

#include <utility>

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
HIPBUILD_MIN_MAX(min, max, int, int, int)
HIPBUILD_MIN_MAX(min, max, long, long, long)
HIPBUILD_MIN_MAX(min, max, long long, long long, long long)
HIPBUILD_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
HIPBUILD_MIN_MAX(llmin, llmax, long long, long long, long long)
HIPBUILD_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#undef HIPBUILD_UNSIGNED_MIN_MAX
#undef HIPBUILD_MIN_MAX

HIPBUILD_FALLBACK HIPBUILD_INLINE float min(float a, float b) { return __builtin_fminf(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE float max(float a, float b) { return __builtin_fmaxf(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double min(double a, double b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double max(double a, double b) { return __builtin_fmax(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double min(float a, double b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double max(float a, double b) { return __builtin_fmax(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double min(double a, float b) { return __builtin_fmin(a, b); }
HIPBUILD_FALLBACK HIPBUILD_INLINE double max(double a, float b) { return __builtin_fmax(a, b); }

namespace hipbuild {

template <class A, class B>
HIPBUILD_INLINE auto cuda_has_max(int)
    -> decltype(::max(std::declval<A>(), std::declval<B>()), std::true_type());
template <class A, class B>
HIPBUILD_INLINE std::false_type cuda_has_max(...);

// The common type of two numbers or pointers that none of the above takes.
template <class A, class B, class T = typename std::common_type<A, B>::type>
using OnlyHipCompares = If<!decltype(cuda_has_max<A, B>(0))::value &&
                               (std::is_scalar<T>::value || std::is_constructible<float, T>::value),
                           T>;

}  // namespace hipbuild

// For ROCm's headers and code written for HIP. The first pack takes no explicit argument, and the
// last ranks these below any template of the project's.
#define HIPBUILD_MIXED(name, op)                                              \
  template <int&..., class A, class B, class... Lowest>                       \
  HIPBUILD_INLINE hipbuild::OnlyHipCompares<A, B> name(A a, B b, Lowest...) { \
    const hipbuild::OnlyHipCompares<A, B> x = a, y = b;                       \
    return x op y || y != y ? x : y;                                          \
  }

HIPBUILD_MIXED(min, <)
HIPBUILD_MIXED(max, >)

#undef HIPBUILD_MIXED
