// C++20's <bit>, which libcu++ has under every standard.
#pragma once

#include <hipbuild/libcu/base.h>

#if __cplusplus >= 202002L
#include <bit>
#else
namespace cuda {
namespace std {

template <class To, class From>
constexpr To bit_cast(const From& value) {
  return __builtin_bit_cast(To, value);
}

#define HIPBUILD_BIT_FUNCTION                                                   \
  template <class T, hipbuild::If<is_unsigned<T>::value && sizeof(T) <= 8> = 0> \
  constexpr

HIPBUILD_BIT_FUNCTION int popcount(T x) { return __builtin_popcountll(x); }
HIPBUILD_BIT_FUNCTION int bit_width(T x) { return x ? 64 - __builtin_clzll(x) : 0; }
HIPBUILD_BIT_FUNCTION int countl_zero(T x) { return 8 * sizeof(T) - bit_width(x); }
HIPBUILD_BIT_FUNCTION int countr_zero(T x) { return x ? __builtin_ctzll(x) : 8 * sizeof(T); }
HIPBUILD_BIT_FUNCTION int countl_one(T x) { return countl_zero(T(~x)); }
HIPBUILD_BIT_FUNCTION int countr_one(T x) { return countr_zero(T(~x)); }
HIPBUILD_BIT_FUNCTION bool has_single_bit(T x) { return popcount(x) == 1; }
HIPBUILD_BIT_FUNCTION T bit_floor(T x) { return x ? T(1) << (bit_width(x) - 1) : 0; }
HIPBUILD_BIT_FUNCTION T bit_ceil(T x) { return x > 1 ? T(1) << bit_width(T(x - 1)) : 1; }
HIPBUILD_BIT_FUNCTION T rotl(T x, int by) {
  return x << (by & (8 * sizeof(T) - 1)) | x >> (-by & (8 * sizeof(T) - 1));
}
HIPBUILD_BIT_FUNCTION T rotr(T x, int by) { return rotl(x, -by); }

#undef HIPBUILD_BIT_FUNCTION

}  // namespace std
}  // namespace cuda
#endif
