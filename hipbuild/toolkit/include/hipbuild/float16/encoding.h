// Rounding to a narrow floating-point format in software, alike on the host and the device.
#pragma once

#include <hipbuild/dialect/traits.h>

namespace hipbuild {

// To nearest even, towards zero, down and up.
enum class Rounding { rn, rz, rd, ru };

// A float or a double, taken apart.
template <class Float>
struct Parts {
  using Word = typename std::conditional<sizeof(Float) == 4, unsigned, unsigned long long>::type;
  enum { digits = sizeof(Float) == 4 ? 23 : 52, bias = sizeof(Float) == 4 ? 127 : 1023 };

  bool negative;
  Word magnitude;

  HIPBUILD_INLINE explicit Parts(Float x)
      : negative(bit_cast<Word>(x) >> (8 * sizeof x - 1)), magnitude(bit_cast<Word>(x) << 1 >> 1) {}

  HIPBUILD_INLINE bool is_nan() const { return magnitude > Word(2 * bias + 1) << digits; }
  HIPBUILD_INLINE bool is_infinite() const { return magnitude == Word(2 * bias + 1) << digits; }

  HIPBUILD_INLINE bool rounds_outwards(Rounding mode) const {
    return mode == (negative ? Rounding::rd : Rounding::ru);
  }

  // The magnitude's encoding with `Digits` fraction bits, as if the exponent had no upper limit.
  template <int Bias, int Digits>
  HIPBUILD_INLINE unsigned rounded(Rounding mode) const {
    const int stored = magnitude >> digits;
    const Word significand = stored ? magnitude - (Word(stored - 1) << digits) : magnitude;
    const int exponent = (stored ? stored : 1) - bias + Bias;
    const int wanted = digits - Digits + (exponent < 1 ? 1 - exponent : 0);
    const int dropped = wanted < digits + 2 ? wanted : digits + 2;
    const Word below_one = (Word(1) << dropped) - 1;
    const Word nudge = mode == Rounding::rn    ? below_one / 2 + (significand >> dropped & 1)
                       : rounds_outwards(mode) ? below_one
                                               : 0;
    return (exponent < 1 ? 0 : (exponent - 1) << Digits) + ((significand + nudge) >> dropped);
  }
};

// The 16-bit encoding of `x`, with CUDA's one NaN.
template <int Bias, int Digits, class Float>
HIPBUILD_INLINE unsigned short encode(Float x, Rounding mode) {
  const unsigned infinity = (2 * Bias + 1) << Digits;
  const Parts<Float> parts(x);
  if (parts.is_nan()) return 0x7fff;
  const bool may_overflow =
      mode == Rounding::rn || parts.rounds_outwards(mode) || parts.is_infinite();
  const unsigned limit = may_overflow ? infinity : infinity - 1;
  const unsigned magnitude = parts.template rounded<Bias, Digits>(mode);
  return parts.negative << 15 | (magnitude < limit ? magnitude : limit);
}

// An integer as a float whose last bit says whether digits were lost. Rounding that to fewer digits
// gives what rounding the integer would.
template <class Integer>
HIPBUILD_INLINE float sticky_float(Integer value) {
  if (sizeof(Integer) <= 2) return value;
  using Word = typename std::conditional<sizeof(Integer) <= 4, unsigned, unsigned long long>::type;
  const bool negative = value < Integer(1) && value != Integer(0);
  const Word magnitude = negative ? 0 - Word(value) : Word(value);
  const int excess = 40 - __builtin_clzll(magnitude | 0x800000);
  const Word lost = (Word(1) << excess) - 1;
  const float kept = (magnitude | ((magnitude & lost) + lost)) & ~lost;
  return negative ? -kept : kept;
}

// Saturates. NaN gives zero, or only the top bit of a 64-bit integer.
template <class Integer>
HIPBUILD_INLINE Integer to_integer(float x, Rounding mode) {
  const unsigned long long top_bit = 1ull << (8 * sizeof(Integer) - 1);
  const bool is_signed = std::is_signed<Integer>::value;
  const Integer lowest = is_signed ? top_bit : 0;
  const float whole = mode == Rounding::rn   ? __builtin_rintf(x)
                      : mode == Rounding::rd ? __builtin_floorf(x)
                      : mode == Rounding::ru ? __builtin_ceilf(x)
                                             : x;
  if (Parts<float>(x).is_nan()) return sizeof(Integer) == 8 ? top_bit : 0;
  if (whole >= (is_signed ? 1.0f : 2.0f) * top_bit) return ~lowest;
  return whole <= float(lowest) ? lowest : Integer(whole);
}

template <>
HIPBUILD_INLINE bool to_integer<bool>(float x, Rounding) {
  return Parts<float>(x).magnitude != 0;
}

}  // namespace hipbuild
