// The OCP formats of 8, 6 and 4 bits that NVIDIA uses. gfx942's instructions are for other formats.
#pragma once

#include <cuda_bf16.h>
#include <hipbuild/api/round_mode.h>
#include <hipbuild/capabilities.h>

namespace hipbuild {

// E4M3 has no infinity, and overflows to NaN.
template <class Float>
HIPBUILD_INLINE unsigned char encode_fp8(Float x, bool saturate, bool e5m2) {
  const Parts<Float> parts(x);
  if (parts.is_nan()) return 0x7f;
  const unsigned limit = (e5m2 ? 0x7b : 0x7e) + !saturate;
  const unsigned magnitude = e5m2 ? parts.template rounded<15, 2>(Rounding::rn)
                                  : parts.template rounded<7, 3>(Rounding::rn);
  return parts.negative << 7 | (magnitude < limit ? magnitude : limit);
}

#if HIPBUILD_GPU_HAS_OCP_FP8
HIPBUILD_DEVICE_INLINE unsigned char encode_fp8(float x, bool saturate, bool e5m2) {
  if (!saturate || x != x) return encode_fp8<float>(x, saturate, e5m2);
  return e5m2 ? __builtin_amdgcn_cvt_pk_bf8_f32(__builtin_amdgcn_fmed3f(x, -57344, 57344), 0, 0,
                                                false)
              : __builtin_amdgcn_cvt_pk_fp8_f32(__builtin_amdgcn_fmed3f(x, -448, 448), 0, 0, false);
}
#endif

// Returns the bits of a half, which holds every value of both formats.
HIPBUILD_INLINE unsigned short decode_fp8(unsigned char byte, bool e5m2) {
  const unsigned magnitude = byte & 0x7f;
  if (magnitude > (e5m2 ? 0x7cu : 0x7eu)) return 0x7fff;
  if (e5m2) return byte << 8;
  // The biases differ by eight, and a product also normalises the subnormals.
  return Half::narrow(Half::widen((byte & 0x80) << 8 | magnitude << 7) * Half::Wide(256));
}

// Each format below gives the bits that a value takes up in a pair, the encoding of its types'
// constructors, and an encoding's value.

template <bool E5M2>
struct Fp8 {
  enum { stride = 8 };

  template <class Float>
  static HIPBUILD_INLINE unsigned char encode(Float x) {
    return encode_fp8(x, true, E5M2);
  }
  static HIPBUILD_INLINE __half to_half(unsigned char x) {
    return __ushort_as_half(decode_fp8(x, E5M2));
  }
  static HIPBUILD_INLINE float to_float(unsigned char x) { return __half2float(to_half(x)); }
  static HIPBUILD_INLINE double to_double(unsigned char x) { return to_float(x); }
};

// A format with neither infinity nor NaN. Both become the largest value, and NaN loses its sign.
template <int Exponent, int Digits>
struct Finite {
  enum {
    sign = 1 << (Exponent + Digits),
    bias = (1 << (Exponent - 1)) - 1,
    stride = sign < 16 ? 4 : 8
  };

  template <class Float>
  static HIPBUILD_INLINE unsigned char encode(Float x, cudaRoundMode mode = cudaRoundNearest) {
    const Parts<Float> parts(x);
    const unsigned magnitude = parts.template rounded<bias, Digits>(
        mode == cudaRoundNearest ? Rounding::rn : Rounding::rz);
    return (parts.negative && !parts.is_nan()) * sign | (magnitude < sign ? magnitude : sign - 1);
  }
  static HIPBUILD_INLINE __half to_half(unsigned char x) {
    const unsigned short bits = (x & sign ? 0x8000 : 0) | (x & (sign - 1)) << (10 - Digits);
    return __ushort_as_half(Half::narrow(Half::widen(bits) * Half::Wide(1 << (15 - bias))));
  }
  static HIPBUILD_INLINE float to_float(unsigned char x) { return __half2float(to_half(x)); }
  static HIPBUILD_INLINE double to_double(unsigned char x) { return to_float(x); }
};

using E2M1 = Finite<2, 1>;
using E2M3 = Finite<2, 3>;
using E3M2 = Finite<3, 2>;

// The powers of two from 2^-127 to 2^127, and NaN. A number's sign is ignored.
struct E8M0 {
  enum { stride = 8 };

  template <class Float>
  static HIPBUILD_INLINE unsigned char encode(Float x, bool saturate = true,
                                              cudaRoundMode mode = cudaRoundPosInf) {
    Parts<Float> parts(x);
    if (parts.is_nan()) return 0xff;
    parts.negative = false;
    // A float's exponent and one digit. That tells 2^-127, which is subnormal, from what is above.
    const bool up = mode == cudaRoundPosInf;
    const unsigned bits = parts.template rounded<127, 1>(up ? Rounding::ru : Rounding::rz);
    const unsigned exponent = (bits + (up && bits > 1)) / 2, limit = 0xff - saturate;
    return exponent < limit ? exponent : limit;
  }
  static HIPBUILD_INLINE unsigned short to_bfloat16(unsigned char x) {
    return x == 0xff ? 0x7fff : x ? x << 7 : 0x40;
  }
  static HIPBUILD_INLINE __half to_half(unsigned char x) { return __float2half(to_float(x)); }
  static HIPBUILD_INLINE float to_float(unsigned char x) {
    return bit_cast<float>(unsigned{to_bfloat16(x)} << 16);
  }
  // The least value is a subnormal float, which a conversion may flush.
  static HIPBUILD_INLINE double to_double(unsigned char x) {
    return x == 0xff ? to_float(x) : bit_cast<double>((x + 1023ull - 127) << 52);
  }
};

template <class Format, int Count, int Bits = Count * Format::stride>
using Packed = typename std::conditional<
    Bits == 8, unsigned char,
    typename std::conditional<Bits == 16, unsigned short, unsigned>::type>::type;

template <class Format, class Pair>
HIPBUILD_INLINE Packed<Format, 2> pack(Pair v) {
  return Format::encode(v.x) | Format::encode(v.y) << Format::stride;
}

}  // namespace hipbuild
