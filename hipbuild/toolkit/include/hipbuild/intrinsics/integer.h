// Integer intrinsics: bit counts, byte permutation, averages and packed dot products.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/dialect/traits.h>

// HIP's results have the other signedness, which changes the arithmetic around them.
HIPBUILD_OVERRIDE int __popc(unsigned x) { return __builtin_popcount(x); }
HIPBUILD_OVERRIDE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPBUILD_OVERRIDE int __ffs(int x) { return __builtin_ffs(x); }
HIPBUILD_OVERRIDE int __ffs(unsigned x) { return __builtin_ffs(x); }
HIPBUILD_OVERRIDE int __ffsll(long long x) { return __builtin_ffsll(x); }
HIPBUILD_OVERRIDE int __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
HIPBUILD_OVERRIDE unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}

// CUDA has one overload of each, so it takes the integers that HIP's two find ambiguous.
template <class T, hipbuild::If<std::is_integral<T>::value> = 0>
HIPBUILD_DEVICE_INLINE int __ffs(T x) {
  return __builtin_ffs(x);
}

template <class T, hipbuild::If<std::is_integral<T>::value> = 0>
HIPBUILD_DEVICE_INLINE int __ffsll(T x) {
  return __builtin_ffsll(x);
}

// Before ROCm 7 these overflow in the sum.
HIPBUILD_OVERRIDE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
HIPBUILD_OVERRIDE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
HIPBUILD_OVERRIDE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
HIPBUILD_OVERRIDE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

// HIP's overflows in the difference.
HIPBUILD_OVERRIDE unsigned __sad(int x, int y, unsigned sum) {
  return sum + (x > y ? unsigned(x) - y : unsigned(y) - x);
}

// HIP's indexes an array in scratch memory. The instruction wants a byte for each of the nibbles.
HIPBUILD_OVERRIDE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned pairs = (selector & 0x77) | (selector & 0x7700) << 8;
  return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
}

HIPBUILD_FALLBACK HIPBUILD_INLINE unsigned short __nv_bswap16(unsigned short x) {
  return __builtin_bswap16(x);
}
HIPBUILD_FALLBACK HIPBUILD_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HIPBUILD_FALLBACK HIPBUILD_INLINE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE int __dp4a(int a, int b, int c) {
#if HIPBUILD_GPU_HAS_MIXED_SIGN_DOT
  return __builtin_amdgcn_sudot4(true, a, true, b, c, false);
#else
  return amd_mixed_dot(hipbuild::bit_cast<char4>(a), hipbuild::bit_cast<char4>(b), c, false);
#endif
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned __dp4a(unsigned a, unsigned b, unsigned c) {
  return amd_mixed_dot(hipbuild::bit_cast<uchar4>(a), hipbuild::bit_cast<uchar4>(b), c, false);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE int __dp4a(char4 a, char4 b, int c) {
  return __dp4a(hipbuild::bit_cast<int>(a), hipbuild::bit_cast<int>(b), c);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned __dp4a(uchar4 a, uchar4 b, unsigned c) {
  return amd_mixed_dot(a, b, c, false);
}

#define HIPBUILD_DP2A(name, first, second, T, Halves, Bytes)                     \
  HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE T name(Halves a, Bytes b, T c) {      \
    return unsigned(c) + a.x * b.first + a.y * b.second;                         \
  }                                                                              \
  HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE T name(T a, T b, T c) {               \
    return name(hipbuild::bit_cast<Halves>(a), hipbuild::bit_cast<Bytes>(b), c); \
  }

HIPBUILD_DP2A(__dp2a_lo, x, y, int, short2, char4)
HIPBUILD_DP2A(__dp2a_hi, z, w, int, short2, char4)
HIPBUILD_DP2A(__dp2a_lo, x, y, unsigned, ushort2, uchar4)
HIPBUILD_DP2A(__dp2a_hi, z, w, unsigned, ushort2, uchar4)

#undef HIPBUILD_DP2A
