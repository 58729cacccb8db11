// Logic, shifts, bit fields and byte permutation.
#pragma once

#include <hipbuild/ptx/types.h>
#include <hipbuild/warp.h>

namespace hipbuild {
namespace ptx {

template <class T>
HIPBUILD_PTX T op_and(T a, T b) {
  return a & b;
}

template <class T>
HIPBUILD_PTX T op_or(T a, T b) {
  return a | b;
}

template <class T>
HIPBUILD_PTX T op_xor(T a, T b) {
  return a ^ b;
}

template <class T>
HIPBUILD_PTX T op_not(T a) {
  return a ^ T(-1);
}

template <class T>
HIPBUILD_PTX T op_cnot(T a) {
  return !a;
}

HIPBUILD_PTX unsigned choose_bits(unsigned mask, unsigned if_set, unsigned if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

// One input is decided at a time, a form that folds to an instruction or two for a constant table.
template <class T>
HIPBUILD_PTX T op_lop3(T a, T b, T c, unsigned table) {
  const auto by_a = [&](int row) {
    return choose_bits(a, -(table >> (row + 4) & 1), -(table >> row & 1));
  };
  return choose_bits(c, choose_bits(b, by_a(3), by_a(1)), choose_bits(b, by_a(2), by_a(0)));
}

template <class T>
HIPBUILD_PTX T op_shl(T a, unsigned count) {
  return count < 8 * sizeof(T) ? T(Unsigned<T>(a) << count) : 0;
}

template <class T>
HIPBUILD_PTX T op_shr(T a, unsigned count) {
  return count < 8 * sizeof(T) ? a >> count : a < 0 ? T(-1) : 0;
}

// A count as `.wrap` and `.clamp` take it.
template <Modifier... M>
HIPBUILD_PTX unsigned limited(unsigned count) {
  return has<M...>(kWrap) ? count & 31 : count < 32 ? count : 32;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_shf(T low, T high, unsigned count) {
  const unsigned long long both = static_cast<unsigned long long>(high) << 32 | low;
  return has<M...>(kL) ? both << limited<M...>(count) >> 32 : both >> limited<M...>(count);
}

template <class T>
HIPBUILD_PTX unsigned op_popc(T a) {
  return __builtin_popcountll(a);
}

template <class T>
HIPBUILD_PTX unsigned op_clz(T a) {
  return !a ? 8 * sizeof(T) : sizeof(T) == 8 ? __builtin_clzll(a) : __builtin_clz(a);
}

template <class T, Modifier... M>
HIPBUILD_PTX unsigned op_bfind(T a) {
  const Unsigned<T> magnitude = a < 0 ? ~a : a;
  if (!magnitude) return ~0u;
  return has<M...>(kShiftamt) ? op_clz(magnitude) : 8 * sizeof(T) - 1 - op_clz(magnitude);
}

template <class T>
HIPBUILD_PTX T op_fns(T mask, unsigned base, int offset) {
  return ::hipbuild_fns(mask, base, offset);
}

template <class T>
HIPBUILD_PTX T op_brev(T a) {
  return sizeof(T) == 8 ? __builtin_bitreverse64(a) : __builtin_bitreverse32(a);
}

template <class T>
HIPBUILD_PTX T op_bfe(T a, unsigned start, unsigned length) {
  constexpr unsigned width = 8 * sizeof(T);
  start &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  if (start + length >= width) return op_shr(a, start);
  return op_shl(a, width - start - length) >> (width - length);
}

template <class T>
HIPBUILD_PTX T field_mask(unsigned start, unsigned length) {
  return op_shl<T>(~op_shl<T>(~T(0), length), start);
}

template <class T>
HIPBUILD_PTX T op_bfi(T field, T base, unsigned start, unsigned length) {
  const T mask = field_mask<T>(start & 0xff, length & 0xff);
  return (op_shl(field, start & 0xff) & mask) | (base & ~mask);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_szext(T a, unsigned length) {
  return op_bfe(a, 0, limited<M...>(length));
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_bmsk(unsigned start, unsigned length) {
  return field_mask<T>(limited<M...>(start), limited<M...>(length));
}

// The general selector that one of prmt's modes makes of two bits.
template <Modifier... M>
HIPBUILD_PTX unsigned prmt_selector(unsigned c) {
  constexpr unsigned long long choices = has<M...>(kF4e)   ? 0x6543543243213210
                                         : has<M...>(kB4e) ? 0x0123701267015670
                                         : has<M...>(kRc8) ? 0x3333222211110000
                                         : has<M...>(kEcl) ? 0x3333322232113210
                                         : has<M...>(kEcr) ? 0x3210221011100000
                                                           : 0x3232101032321010;
  return (sizeof...(M) ? choices >> 16 * (c & 3) : c) & 0xffff;
}

// Bit 3 of a nibble asks for the byte's sign. v_perm_b32 has those of the odd bytes, as 8 to 11.
template <class T, Modifier... M>
HIPBUILD_PTX T op_prmt(T low, T high, T c) {
  const unsigned nibbles = prmt_selector<M...>(c);
  const unsigned pairs = (nibbles | nibbles << 8) & 0x00ff00ff;
  const unsigned bytes = (pairs | pairs << 4) & 0x0f0f0f0f;
  const unsigned signs = (bytes >> 3 & 0x01010101) * 0xff;
  bool known = __builtin_constant_p(nibbles);  // As a const it would be settled before inlining.
  if (known && (signs & ~bytes & 0x01010101) == 0) {
    const unsigned sign_of = 0x08080808 | (bytes >> 1 & 0x03030303);
    return __builtin_amdgcn_perm(high, low, choose_bits(signs, sign_of, bytes));
  }
  // Gather the bytes into one word, unless they are in one. Shifted, its even bytes become odd.
  const unsigned sides = bytes & 0x04040404;
  const bool together = known && (sides == 0 || sides == 0x04040404);
  const unsigned word =
      together ? (sides ? high : low) : __builtin_amdgcn_perm(high, low, bytes & 0x07070707);
  const unsigned places = together ? bytes & 0x03030303 : 0x03020100;
  const unsigned sign_of = 0x08080808 | (places >> 1 & 0x01010101) | (~places & 0x01010101) << 1;
  return __builtin_amdgcn_perm(word << 8, word, choose_bits(signs, sign_of, places));
}

}  // namespace ptx
}  // namespace hipbuild
