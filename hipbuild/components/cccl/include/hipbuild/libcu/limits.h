// cuda::std::numeric_limits, which also knows CUDA's narrow floats. The standard's must stay
// unspecialised, because projects specialise it themselves.
#pragma once

#include <hipbuild/dialect/traits.h>

#include <limits>

struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace hipbuild {

// The limits of a format with a sign, `Exponent` bits of exponent and `Fraction` bits of fraction.
template <class T, class Bits, int Exponent, int Fraction, bool HasInfinity = true>
class narrow_limits : public std::numeric_limits<float> {
  static constexpr int bias = (1 << (Exponent - 1)) - 1, sign = 1 << (Exponent + Fraction);
  // The first encoding that is not finite.
  static constexpr int beyond = sign - (HasInfinity ? 1 << Fraction : 1);

  static constexpr T encoded(Bits bits) {
#if defined(__clang__) || __GNUC__ >= 11
    return __builtin_bit_cast(T, bits);
#else
    return bit_cast<T>(bits);
#endif
  }

 public:
  static constexpr bool has_infinity = HasInfinity, has_signaling_NaN = HasInfinity;
  static constexpr bool is_iec559 = sizeof(Bits) == 2;
  // 0.301 is the decimal logarithm of two.
  static constexpr int digits = Fraction + 1, digits10 = Fraction * 301 / 1000;
  static constexpr int max_digits10 = 2 + digits * 301 / 1000;
  static constexpr int min_exponent = 2 - bias, max_exponent = bias + 1;
  static constexpr int min_exponent10 = (1 - bias) * 301 / 1000;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

  static constexpr T min() noexcept { return encoded(1 << Fraction); }
  static constexpr T max() noexcept { return encoded(beyond - 1); }
  static constexpr T lowest() noexcept { return encoded(sign | (beyond - 1)); }
  static constexpr T epsilon() noexcept { return encoded((bias - Fraction) << Fraction); }
  static constexpr T round_error() noexcept { return encoded((bias - 1) << Fraction); }
  static constexpr T denorm_min() noexcept { return encoded(1); }
  static constexpr T infinity() noexcept { return encoded(HasInfinity ? beyond : 0); }
  static constexpr T quiet_NaN() noexcept { return encoded(beyond | 1 << (Fraction - 1)); }
  static constexpr T signaling_NaN() noexcept {
    return encoded(HasInfinity ? beyond | 1 << (Fraction - 2) : 0);
  }
};

}  // namespace hipbuild

namespace cuda {
namespace std {

template <class T>
class numeric_limits : public ::std::numeric_limits<T> {};
template <class T>
class numeric_limits<const T> : public numeric_limits<T> {};
template <class T>
class numeric_limits<volatile T> : public numeric_limits<T> {};
template <class T>
class numeric_limits<const volatile T> : public numeric_limits<T> {};

template <>
class numeric_limits<__half> : public hipbuild::narrow_limits<__half, unsigned short, 5, 10> {};
template <>
class numeric_limits<__nv_bfloat16>
    : public hipbuild::narrow_limits<__nv_bfloat16, unsigned short, 8, 7> {};

// libcu++ counts the exponents of these two otherwise than C does.
template <>
class numeric_limits<__nv_fp8_e4m3>
    : public hipbuild::narrow_limits<__nv_fp8_e4m3, unsigned char, 4, 3, false> {
 public:
  static constexpr int min_exponent = -6, min_exponent10 = -2;
};
template <>
class numeric_limits<__nv_fp8_e5m2>
    : public hipbuild::narrow_limits<__nv_fp8_e5m2, unsigned char, 5, 2> {
 public:
  static constexpr int min_exponent = -15, min_exponent10 = -5, max_exponent = 15;
};

}  // namespace std
}  // namespace cuda
