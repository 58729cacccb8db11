// How half and bfloat16 values are computed with.
//
// A format widens its bits to the type that it computes in, and narrows the result again. Where
// that is float, there are enough digits for the second rounding of +, -, * and / to be harmless.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/float16/encoding.h>

#ifdef __HIP__
typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));
#endif

namespace hipbuild {

// The compiler's own 16-bit types, which code written for HIP mixes with the structures.
template <class T>
struct IsCompilerFloat16 : std::false_type {};
#ifdef __HIP__
template <>
struct IsCompilerFloat16<_Float16> : std::true_type {};
#if __clang_major__ >= 17
template <>
struct IsCompilerFloat16<__bf16> : std::true_type {};
#endif
#endif

// The types that convert by a template. As in CUDA, float and double share one plain conversion, so
// that a call to a function overloaded on them is not ambiguous.
template <class T>
using IfIntegerOrFloat16 = If<std::is_integral<T>::value || IsCompilerFloat16<T>::value>;

template <class T>
using IfNumber = If<std::is_arithmetic<T>::value || IsCompilerFloat16<T>::value>;

// The parts of a format that follow from `Scalar`'s conversions, when it computes in float.
template <class Scalar>
struct InFloat : Scalar {
  using Wide = float;
  typedef float Wide2 __attribute__((vector_size(8)));

  static HIPBUILD_INLINE float widen(unsigned short bits) { return Scalar::to_float(bits); }
  static HIPBUILD_INLINE unsigned short narrow(float x) { return Scalar::from_float(x); }
  static HIPBUILD_INLINE Wide2 widen2(unsigned bits) {
    return Wide2{widen(bits), widen(bits >> 16)};
  }
  static HIPBUILD_INLINE unsigned narrow2(Wide2 x) {
    return narrow(x[0]) | unsigned(narrow(x[1])) << 16;
  }

  // A sum that lands on a tie of the narrow format may only have been rounded onto it. Moving it
  // one step towards the exact sum leaves a single rounding.
  static HIPBUILD_INLINE float fma(float a, float b, float c) {
    const float sum = __builtin_fmaf(a, b, c);
    const unsigned bits = bit_cast<unsigned>(sum);
    if (__builtin_expect(!Scalar::may_be_tie(bits), 1)) return sum;
    const double product = double{a} * b;
    const double error = __builtin_fabs(product) > __builtin_fabsf(c) ? product - sum + c
                                                                      : double{c} - sum + product;
    if (!(error < 0 || error > 0) || sum == 0 || __builtin_isinf(sum)) return sum;
    return bit_cast<float>((error < 0) == (sum < 0) ? bits + 1 : bits - 1);
  }

  static HIPBUILD_INLINE Wide2 fma(Wide2 a, Wide2 b, Wide2 c) {
    return Wide2{fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
  }
};

struct BFloat16Scalar {
  enum { bias = 127, digits = 7 };

  static HIPBUILD_INLINE float to_float(unsigned short bits) {
    return bit_cast<float>(unsigned{bits} << 16);
  }

  static HIPBUILD_INLINE unsigned short from_float(float x) {
#if HIPBUILD_GPU_HAS_BF16_CONVERSION
    return bit_cast<unsigned short>(static_cast<__bf16>(x));
#else
    const unsigned bits = bit_cast<unsigned>(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
  }

  static HIPBUILD_INLINE bool may_be_tie(unsigned bits) { return (bits & 0xffff) == 0x8000; }
};

using BFloat16 = InFloat<BFloat16Scalar>;

#ifdef __HIP_DEVICE_COMPILE__

struct Half {
  enum { bias = 15, digits = 10 };
  using Wide = _Float16;
  using Wide2 = _Float16_2;

  static HIPBUILD_INLINE Wide widen(unsigned short bits) { return bit_cast<Wide>(bits); }
  static HIPBUILD_INLINE unsigned short narrow(Wide x) { return bit_cast<unsigned short>(x); }
  static HIPBUILD_INLINE Wide2 widen2(unsigned bits) { return bit_cast<Wide2>(bits); }
  static HIPBUILD_INLINE unsigned narrow2(Wide2 x) { return bit_cast<unsigned>(x); }
  static HIPBUILD_INLINE float to_float(unsigned short bits) { return widen(bits); }
  static HIPBUILD_INLINE unsigned short from_float(float x) { return narrow(x); }
  static HIPBUILD_INLINE Wide fma(Wide a, Wide b, Wide c) { return __builtin_fmaf16(a, b, c); }

  static HIPBUILD_INLINE Wide2 fma(Wide2 a, Wide2 b, Wide2 c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#else
    return Wide2{fma(a.x, b.x, c.x), fma(a.y, b.y, c.y)};
#endif
  }
};

#else

// Not every host compiler has _Float16, and those that do call a library that not every linker
// adds.
struct HalfScalar {
  enum { bias = 15, digits = 10 };

  static HIPBUILD_INLINE float to_float(unsigned short bits) {
    const unsigned magnitude = bits & 0x7fff;
    if (magnitude > 0x7c00) return bit_cast<float>(0x7fffffff);
    const float value = magnitude == 0x7c00 ? __builtin_inff()
                        : magnitude < 0x400
                            ? magnitude / 16777216.0f
                            : bit_cast<float>((magnitude << 13) + ((127 - bias) << 23));
    return bits & 0x8000 ? -value : value;
  }

  static HIPBUILD_INLINE unsigned short from_float(float x) {
    return encode<bias, digits>(x, Rounding::rn);
  }

  // A subnormal's tie lies further left.
  static HIPBUILD_INLINE bool may_be_tie(unsigned bits) { return (bits & 0xfff) == 0; }
};

using Half = InFloat<HalfScalar>;

#endif

#if HIPBUILD_GPU_HAS_PACKED_ATOMICS

HIPBUILD_DEVICE_INLINE unsigned packed_atomic_add(Half, unsigned* address, unsigned value) {
  return bit_cast<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2f16(
      reinterpret_cast<_Float16_2*>(address), bit_cast<_Float16_2>(value)));
}

HIPBUILD_DEVICE_INLINE unsigned packed_atomic_add(BFloat16, unsigned* address, unsigned value) {
  typedef short Pair __attribute__((ext_vector_type(2)));
  return bit_cast<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2bf16(
      reinterpret_cast<Pair*>(address), bit_cast<Pair>(value)));
}
#endif

// The bits of a number in `Format`.
template <class Format>
HIPBUILD_INLINE unsigned short bits_of(float x, Rounding mode = Rounding::rn) {
  return mode == Rounding::rn ? Format::from_float(x)
                              : encode<Format::bias, Format::digits>(x, mode);
}

template <class Format>
HIPBUILD_INLINE unsigned short bits_of(double x) {
  return encode<Format::bias, Format::digits>(x, Rounding::rn);
}

template <class Format>
HIPBUILD_INLINE unsigned short bits_of(long double x) {
  return bits_of<Format>(static_cast<double>(x));
}

// An integer that a float cannot hold is beyond the range of half anyway.
template <class Format, class Integer, If<std::is_integral<Integer>::value> = 0>
HIPBUILD_INLINE unsigned short bits_of(Integer x, Rounding mode = Rounding::rn) {
  return bits_of<Format>(std::is_same<Format, Half>::value ? float(x) : sticky_float(x), mode);
}

template <class Format, class T, If<IsCompilerFloat16<T>::value> = 0>
HIPBUILD_INLINE unsigned short bits_of(T x) {
  return Format::from_float(x);
}

// A conversion operator's result.
template <class Integer, If<std::is_integral<Integer>::value> = 0>
HIPBUILD_INLINE Integer value_as(float x) {
  return to_integer<Integer>(x, Rounding::rz);
}

template <class T, If<!std::is_integral<T>::value> = 0>
HIPBUILD_INLINE T value_as(float x) {
  return static_cast<T>(x);
}

// The larger and the smaller, where NaN loses and -0 is below +0, as in the GPU's instructions.
HIPBUILD_INLINE float larger(float a, float b) {
#ifndef __HIP_DEVICE_COMPILE__
  if (a == b) return __builtin_signbit(a) ? b : a;
#endif
  return __builtin_fmaxf(a, b);
}

HIPBUILD_INLINE float smaller(float a, float b) {
#ifndef __HIP_DEVICE_COMPILE__
  if (a == b) return __builtin_signbit(a) ? a : b;
#endif
  return __builtin_fminf(a, b);
}

}  // namespace hipbuild
