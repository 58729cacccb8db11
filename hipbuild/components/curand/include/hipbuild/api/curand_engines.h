// The recurrences behind cuRAND's generators, seeded as it seeds them. In C, so that the host API
// can share them with kernels.
#pragma once

#include <hipbuild/aliases/jumps.h>
#include <stdint.h>

#ifdef __HIP__
#define HIPBUILD_RANDOM static inline __host__ __device__
#else
#define HIPBUILD_RANDOM static inline
#endif

// XORWOW (Marsaglia, 2003): five words of xorshift, added to a counter. Subsequences are 2^67
// apart.

#define HIPBUILD_XORWOW_INCREMENT 362437u

HIPBUILD_RANDOM void hipbuild_xorwow_shift(uint32_t* words) {
  const uint32_t oldest = words[0] ^ words[0] >> 2, newest = words[4];
  for (int i = 0; i < 4; i++) words[i] = words[i + 1];
  words[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
}

HIPBUILD_RANDOM uint32_t hipbuild_xorwow_next(uint32_t* words, uint32_t* counter) {
  hipbuild_xorwow_shift(words);
  return words[4] + (*counter += HIPBUILD_XORWOW_INCREMENT);
}

HIPBUILD_RANDOM void hipbuild_xorwow_seed(uint32_t* words, uint32_t* counter, uint64_t seed) {
  const uint32_t low = ((uint32_t)seed ^ 0xaad26b49u) * 1099087573u;
  const uint32_t high = ((uint32_t)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  words[0] = 123456789u + low, words[1] = 362436069u ^ low;
  words[2] = 521288629u + high, words[3] = 88675123u ^ high;
  words[4] = 5783321u + low, *counter = 6615241u + low + high;
}

// Takes count * 2^scale steps.
HIPBUILD_RANDOM void hipbuild_xorwow_skip(uint32_t* words, uint32_t* counter, uint64_t count,
                                          int scale) {
  static const uint32_t jumps[][5] = HIPBUILD_XORWOW_JUMPS;
  uint32_t now[5];
  for (int i = 0; i < 5; i++) now[i] = words[i];
  if (scale < 32) *counter += HIPBUILD_XORWOW_INCREMENT * ((uint32_t)count << scale);
  // A jump costs more than 256 steps.
  for (; scale == 0 && count % 256; count--) hipbuild_xorwow_shift(now);
  for (; count; count &= count - 1) {
    const uint32_t* jump = jumps[scale + __builtin_ctzll(count)];
    uint32_t sum[5] = {0, 0, 0, 0, 0};
    for (int degree = 0; degree < 160; degree++) {
      const uint32_t mask = 0u - (jump[degree / 32] >> degree % 32 & 1);
      for (int i = 0; i < 5; i++) sum[i] ^= now[i] & mask;
      hipbuild_xorwow_shift(now);
    }
    for (int i = 0; i < 5; i++) now[i] = sum[i];
  }
  for (int i = 0; i < 5; i++) words[i] = now[i];
}

// MRG32k3a (L'Ecuyer, 1999): the difference of two recurrences of three words each.
// Subsequences are 2^76 apart, and sequences 2^127.

#define HIPBUILD_MRG_FIRST_MODULUS 4294967087u
#define HIPBUILD_MRG_SECOND_MODULUS 4294944443u

HIPBUILD_RANDOM uint32_t hipbuild_mrg_reduce(uint64_t value, int is_second) {
  return (uint32_t)(is_second ? value % HIPBUILD_MRG_SECOND_MODULUS
                              : value % HIPBUILD_MRG_FIRST_MODULUS);
}

HIPBUILD_RANDOM uint32_t hipbuild_mrg_shift(uint32_t* words, int is_second) {
  const uint64_t sum =
      is_second ? 527612ull * words[2] + 1370589ull * (HIPBUILD_MRG_SECOND_MODULUS - words[0])
                : 1403580ull * words[1] + 810728ull * (HIPBUILD_MRG_FIRST_MODULUS - words[0]);
  words[0] = words[1], words[1] = words[2];
  return words[2] = hipbuild_mrg_reduce(sum, is_second);
}

// From 1 to the first modulus.
HIPBUILD_RANDOM uint32_t hipbuild_mrg_next(uint32_t* first, uint32_t* second) {
  const uint32_t a = hipbuild_mrg_shift(first, 0), b = hipbuild_mrg_shift(second, 1);
  return a > b ? a - b : a - b + HIPBUILD_MRG_FIRST_MODULUS;
}

HIPBUILD_RANDOM void hipbuild_mrg_seed(uint32_t* first, uint32_t* second, uint64_t seed) {
  const uint64_t mixed = seed ? seed ^ 0xaaaaaaaa55555555u : 0x100000001u;
  const uint64_t halves[2] = {12345 * (mixed & 0xffffffffu), 12345 * (mixed >> 32)};
  for (int i = 0; i < 3; i++) {
    first[i] = hipbuild_mrg_reduce(halves[i % 2], 0);
    second[i] = hipbuild_mrg_reduce(halves[1 - i % 2], 1);
  }
}

HIPBUILD_RANDOM void hipbuild_mrg_jump(uint32_t* words, const uint32_t* jump, int is_second) {
  uint64_t sum[3] = {0, 0, 0};
  for (int degree = 0; degree < 3; degree++) {
    if (degree) hipbuild_mrg_shift(words, is_second);
    for (int i = 0; i < 3; i++)
      sum[i] += hipbuild_mrg_reduce((uint64_t)jump[degree] * words[i], is_second);
  }
  for (int i = 0; i < 3; i++) words[i] = hipbuild_mrg_reduce(sum[i], is_second);
}

// Takes count * 2^scale steps.
HIPBUILD_RANDOM void hipbuild_mrg_skip(uint32_t* first, uint32_t* second, uint64_t count,
                                       int scale) {
  static const uint32_t first_jumps[][3] = HIPBUILD_MRG_FIRST_JUMPS;
  static const uint32_t second_jumps[][3] = HIPBUILD_MRG_SECOND_JUMPS;
  for (; count; count &= count - 1) {
    const int row = scale + __builtin_ctzll(count);
    hipbuild_mrg_jump(first, first_jumps[row], 0);
    hipbuild_mrg_jump(second, second_jumps[row], 1);
  }
}

// Philox4x32-10 (Salmon et al., 2011), which turns a counter into four words in place.
HIPBUILD_RANDOM void hipbuild_philox(uint32_t* words, uint32_t low_key, uint32_t high_key) {
  for (int i = 0; i < 10; i++, low_key += 0x9e3779b9u, high_key += 0xbb67ae85u) {
    const uint64_t a = 0xd2511f53ull * words[0], b = 0xcd9e8d57ull * words[2];
    words[0] = (uint32_t)(b >> 32) ^ words[1] ^ low_key, words[1] = (uint32_t)b;
    words[2] = (uint32_t)(a >> 32) ^ words[3] ^ high_key, words[3] = (uint32_t)a;
  }
}

// Sobol's sequence in Gray code order (Antonov and Saleev, 1979). The directions are words of 32
// or 64 bits, and there are as many of them.
HIPBUILD_RANDOM uint64_t hipbuild_sobol_point(const void* directions, int bits, uint64_t index) {
  uint64_t point = 0;
  if (bits == 32) index = (uint32_t)index;
  for (uint64_t code = index ^ index >> 1; code; code &= code - 1) {
    const int bit = __builtin_ctzll(code);
    point ^= bits == 32 ? ((const unsigned*)directions)[bit]
                        : ((const unsigned long long*)directions)[bit];
  }
  return point;
}
