// Floating-point formats: widening, rounding, and the modifiers that adjust a value.
#pragma once

#include <hipbuild/float16/formats.h>
#include <hipbuild/ptx/types.h>

namespace hipbuild {
namespace ptx {

template <class T>
struct Elements {
  using type = T;
};

template <class T, int N>
struct Elements<Pack<T, N>> {
  using type = T;
};

template <>
struct Elements<Float16x2> {
  using type = _Float16;
};

template <class T>
using Element = typename Elements<T>::type;

// The type that holds every value of T, and that the GPU computes in.
template <class T>
using Wide = typename std::conditional<std::is_same<T, double>::value, double, float>::type;

template <class T>
HIPBUILD_PTX constexpr bool is_half() {
  return std::is_same<Element<T>, _Float16>::value;
}

template <class T>
HIPBUILD_PTX Element<T> element(T value, int index) {
  return __builtin_bit_cast(Pack<Element<T>, sizeof(T) / sizeof(Element<T>)>, value).at[index];
}

// Applies `function` to scalars, or to each half of pairs.
template <class T, class Function, class... Operands>
HIPBUILD_PTX T each(Function function, Operands... operands) {
  if constexpr (std::is_same<T, Element<T>>::value) {
    return function(operands...);
  } else {
    const Pack<Element<T>, 2> pair = {
        {function(ptx::element(operands, 0)...), function(ptx::element(operands, 1)...)}};
    return __builtin_bit_cast(T, pair);
  }
}

HIPBUILD_PTX double widen(double x) { return x; }
HIPBUILD_PTX float widen(float x) { return x; }
HIPBUILD_PTX float widen(_Float16 x) { return x; }
HIPBUILD_PTX float widen(Bfloat16 x) { return from_bits<float>(unsigned{x.bits} << 16); }
HIPBUILD_PTX float widen(Tensor32 x) { return from_bits<float>(x.bits & 0xffffe000); }
HIPBUILD_PTX float widen(Float8e5m2 x) { return from_bits<_Float16>(x.bits << 8); }

HIPBUILD_PTX float widen(Float8e4m3 x) {
  if ((x.bits & 0x7f) == 0x7f) return __builtin_nanf("");
  return 256 * widen(from_bits<_Float16>((x.bits & 0x80) << 8 | (x.bits & 0x7f) << 7));
}

// The integer that the rounding modifier picks.
template <Modifier... M, class F>
HIPBUILD_PTX F whole(F x) {
  if constexpr (has<M...>(kRz, kRzi)) return ::trunc(x);
  if constexpr (has<M...>(kRm, kRmi)) return ::floor(x);
  if constexpr (has<M...>(kRp, kRpi)) return ::ceil(x);
  return ::rint(x);
}

// Rounds to any of the small formats, in any direction.
template <class Format, Modifier... M, class F>
HIPBUILD_PTX Format encode(F x) {
  constexpr Rounding mode = has<M...>(kRz, kRna) ? Rounding::rz
                            : has<M...>(kRm)     ? Rounding::rd
                            : has<M...>(kRp)     ? Rounding::ru
                                                 : Rounding::rn;
  constexpr int mantissa = Format::mantissa_bits, bias = (1 << (Format::exponent_bits - 1)) - 1;
  constexpr unsigned sign = 1 << (Format::exponent_bits + mantissa);
  constexpr bool has_infinity = !std::is_same<Format, Float8e4m3>::value;
  constexpr unsigned largest = has_infinity ? sign - (1 << mantissa) - 1 : sign - 2;

  Parts<F> parts(x);
  if (parts.is_nan()) return from_bits<Format>(~0u >> (33 - 8 * sizeof(Format)));
  const bool may_overflow =
      !has<M...>(kSatfinite) &&
      (!has<M...>(kRz, kRm, kRp) || parts.rounds_outwards(mode) || parts.is_infinite());
  if (has<M...>(kRna)) parts.magnitude += 1ull << (Parts<F>::digits - mantissa - 1);
  const unsigned code = parts.template rounded<bias, mantissa>(mode);
  const unsigned magnitude = code <= largest ? code : largest + may_overflow;
  return from_bits<Format>((parts.negative * sign + magnitude) << Format::padding_bits);
}

// Rounds a float or a double once, to T.
template <class T, Modifier... M, class F>
HIPBUILD_PTX T narrow(F x) {
  constexpr bool plain = sizeof(F) == 4 && !has<M...>(kRz, kRm, kRp, kSatfinite);
  if constexpr (std::is_same<T, float>::value && sizeof(F) == 8) {
    if constexpr (has<M...>(kRz)) return ::__double2float_rz(x);
    if constexpr (has<M...>(kRm)) return ::__double2float_rd(x);
    if constexpr (has<M...>(kRp)) return ::__double2float_ru(x);
    return x;
  } else if constexpr (std::is_same<T, Wide<T>>::value) {
    return x;
  } else if constexpr (std::is_same<T, _Float16>::value) {
    if constexpr (plain) return x;
    return from_bits<T>(encode<Encoded<unsigned short, 5, 10>, M...>(x).bits);
  } else if constexpr (std::is_same<T, Bfloat16>::value && plain) {
    return {BFloat16::from_float(x)};
  } else {
    return encode<T, M...>(x);
  }
}

template <class T>
HIPBUILD_PTX constexpr Unsigned<T> sign_bit() {
  return Unsigned<T>(1) << (8 * sizeof(T) - 1);
}

// NVIDIA's NaN: every bit but the sign.
template <class T>
HIPBUILD_PTX T not_a_number() {
  return from_bits<T>(sign_bit<T>() - 1);
}

template <class T>
HIPBUILD_PTX bool is_tiny(T x) {
  constexpr int mantissa = std::is_same<T, double>::value     ? 52
                           : std::is_same<T, float>::value    ? 23
                           : std::is_same<T, _Float16>::value ? 10
                                                              : 7;
  return (to_bits(x) & (sign_bit<T>() - 1)) >> mantissa == 0;
}

// `.ftz`
template <Modifier... M, class T>
HIPBUILD_PTX T flushed(T value) {
  if constexpr (has<M...>(kFtz)) {
    using E = Element<T>;
    return each<T>([](E x) { return is_tiny(x) ? from_bits<E>(to_bits(x) & sign_bit<E>()) : x; },
                   value);
  }
  return value;
}

// `.sat` and `.relu`
template <Modifier... M, class T>
HIPBUILD_PTX T clamped(T value) {
  if constexpr (has<M...>(kSat, kRelu)) {
    using E = Element<T>;
    const auto clamp = [](E x) -> E {
      const Wide<E> wide = widen(x);
      if (has<M...>(kRelu) && wide != wide) return not_a_number<E>();
      if (has<M...>(kSat) && wide > 1) return narrow<E>(1.0f);
      return wide > 0 ? x : E{};
    };
    return each<T>(clamp, value);
  }
  return value;
}

}  // namespace ptx
}  // namespace hipbuild
