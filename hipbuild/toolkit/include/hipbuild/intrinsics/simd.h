// The SIMD video intrinsics: arithmetic on the two halfwords or four bytes of a word.
#pragma once

namespace hipbuild {
namespace simd {

template <class Vector>
HIPBUILD_INLINE unsigned word(Vector vector) {
  return __builtin_bit_cast(unsigned, vector);
}

template <class Lane>
struct Of {
  static constexpr int bits = 8 * sizeof(Lane);
  static constexpr bool is_signed = Lane(-1) < 0;
  static constexpr unsigned mask = (1u << bits) - 1;
  static constexpr unsigned low_bits = ~0u / mask;
  static constexpr unsigned top_bits = low_bits << (bits - 1);

  // As a vector, so that the compiler picks packed instructions where there are any.
  typedef Lane Vector __attribute__((ext_vector_type(32 / bits)));
  static HIPBUILD_INLINE Vector lanes(unsigned word) { return __builtin_bit_cast(Vector, word); }

  // No GPU adds packed bytes, but with their top bits held back no carry crosses a lane.
  static HIPBUILD_INLINE unsigned add(unsigned a, unsigned b) {
    if (bits == 16) return word(lanes(a) + lanes(b));
    return ((a & ~top_bits) + (b & ~top_bits)) ^ ((a ^ b) & top_bits);
  }

  static HIPBUILD_INLINE unsigned sub(unsigned a, unsigned b) {
    if (bits == 16) return word(lanes(a) - lanes(b));
    return ((a | top_bits) - (b & ~top_bits)) ^ ((a ^ ~b) & top_bits);
  }

  static HIPBUILD_INLINE unsigned add_saturated(unsigned a, unsigned b) {
    return word(__builtin_elementwise_add_sat(lanes(a), lanes(b)));
  }

  static HIPBUILD_INLINE unsigned sub_saturated(unsigned a, unsigned b) {
    return word(__builtin_elementwise_sub_sat(lanes(a), lanes(b)));
  }

  static HIPBUILD_INLINE unsigned max(unsigned a, unsigned b) {
    return word(__builtin_elementwise_max(lanes(a), lanes(b)));
  }

  static HIPBUILD_INLINE unsigned min(unsigned a, unsigned b) {
    return word(__builtin_elementwise_min(lanes(a), lanes(b)));
  }

  static HIPBUILD_INLINE unsigned distance(unsigned a, unsigned b) {
    return sub(max(a, b), min(a, b));
  }

  static HIPBUILD_INLINE unsigned average_down(unsigned a, unsigned b) {
    return (a & b) + ((a ^ b) >> 1 & ~top_bits);
  }

  // Halves round away from zero.
  static HIPBUILD_INLINE unsigned average(unsigned a, unsigned b) {
    if (!is_signed) return (a | b) - ((a ^ b) >> 1 & ~top_bits);
    unsigned result = 0;
#pragma unroll
    for (int at = 0; at < 32; at += bits) {
      const int sum = Lane(a >> at) + Lane(b >> at);
      result |= ((sum + (sum >= 0)) >> 1 & mask) << at;
    }
    return result;
  }

  // The instructions are unsigned, and flipping the top bits keeps every distance.
  static HIPBUILD_DEVICE_INLINE unsigned total_distance(unsigned a, unsigned b) {
    const unsigned flip = is_signed ? top_bits : 0;
    return bits == 8 ? __builtin_amdgcn_sad_u8(a ^ flip, b ^ flip, 0)
                     : __builtin_amdgcn_sad_u16(a ^ flip, b ^ flip, 0);
  }
};

}  // namespace simd
}  // namespace hipbuild

// In `value`, S and U are the signed and the unsigned lanes.
#define HIPBUILD_SIMD_WIDTH(name, Lane, parameters, value)            \
  HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned name parameters { \
    using S = hipbuild::simd::Of<signed Lane>;                        \
    using U = hipbuild::simd::Of<unsigned Lane>;                      \
    return value;                                                     \
  }
#define HIPBUILD_SIMD(name, parameters, value)                \
  HIPBUILD_SIMD_WIDTH(__v##name##2, short, parameters, value) \
  HIPBUILD_SIMD_WIDTH(__v##name##4, char, parameters, value)
#define HIPBUILD_UNARY(name, value) HIPBUILD_SIMD(name, (unsigned a), value)
#define HIPBUILD_BINARY(name, value) HIPBUILD_SIMD(name, (unsigned a, unsigned b), value)
#define HIPBUILD_COMPARISON(name, Sign, op)                                          \
  HIPBUILD_BINARY(cmp##name, hipbuild::simd::word(Sign::lanes(a) op Sign::lanes(b))) \
  HIPBUILD_BINARY(set##name, hipbuild::simd::word(Sign::lanes(a) op Sign::lanes(b)) & U::low_bits)

HIPBUILD_UNARY(neg, U::sub(0, a))
HIPBUILD_UNARY(negss, S::sub_saturated(0, a))
HIPBUILD_UNARY(abs, S::max(a, U::sub(0, a)))
HIPBUILD_UNARY(absss, S::max(a, S::sub_saturated(0, a)))
HIPBUILD_BINARY(add, U::add(a, b))
HIPBUILD_BINARY(addss, S::add_saturated(a, b))
HIPBUILD_BINARY(addus, U::add_saturated(a, b))
HIPBUILD_BINARY(sub, U::sub(a, b))
HIPBUILD_BINARY(subss, S::sub_saturated(a, b))
HIPBUILD_BINARY(subus, U::sub_saturated(a, b))
HIPBUILD_BINARY(avgs, S::average(a, b))
HIPBUILD_BINARY(avgu, U::average(a, b))
HIPBUILD_BINARY(haddu, U::average_down(a, b))
HIPBUILD_BINARY(maxs, S::max(a, b))
HIPBUILD_BINARY(maxu, U::max(a, b))
HIPBUILD_BINARY(mins, S::min(a, b))
HIPBUILD_BINARY(minu, U::min(a, b))
HIPBUILD_BINARY(absdiffs, S::distance(a, b))
HIPBUILD_BINARY(absdiffu, U::distance(a, b))
HIPBUILD_BINARY(sads, S::total_distance(a, b))
HIPBUILD_BINARY(sadu, U::total_distance(a, b))
HIPBUILD_COMPARISON(eq, U, ==)
HIPBUILD_COMPARISON(ne, U, !=)
HIPBUILD_COMPARISON(ges, S, >=)
HIPBUILD_COMPARISON(geu, U, >=)
HIPBUILD_COMPARISON(gts, S, >)
HIPBUILD_COMPARISON(gtu, U, >)
HIPBUILD_COMPARISON(les, S, <=)
HIPBUILD_COMPARISON(leu, U, <=)
HIPBUILD_COMPARISON(lts, S, <)
HIPBUILD_COMPARISON(ltu, U, <)

#undef HIPBUILD_COMPARISON
#undef HIPBUILD_BINARY
#undef HIPBUILD_UNARY
#undef HIPBUILD_SIMD
#undef HIPBUILD_SIMD_WIDTH
