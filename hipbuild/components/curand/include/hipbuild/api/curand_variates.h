// How cuRAND turns a generator's words into uniform and normal numbers. In C, like the engines.
#pragma once

#include <hipbuild/api/curand_engines.h>
#include <math.h>

#define HIPBUILD_RANDOM_ULP32 (1 / 4294967296.0)
#define HIPBUILD_RANDOM_ULP53 (1 / 9007199254740992.0)
#define HIPBUILD_RANDOM_PI 3.14159265358979323846

// Uniform numbers exclude 0 and, after rounding, include 1.

HIPBUILD_RANDOM float hipbuild_uniform_float(uint32_t word) {
  return (float)word * (float)HIPBUILD_RANDOM_ULP32 + (float)(HIPBUILD_RANDOM_ULP32 / 2);
}

HIPBUILD_RANDOM double hipbuild_uniform_of_word(uint32_t word) {
  return (word + 1.0) * HIPBUILD_RANDOM_ULP32;
}

HIPBUILD_RANDOM double hipbuild_uniform_of_53_bits(uint64_t bits) {
  return (double)bits * HIPBUILD_RANDOM_ULP53 + HIPBUILD_RANDOM_ULP53 / 2;
}

HIPBUILD_RANDOM double hipbuild_uniform_of_pair(uint32_t first, uint32_t second) {
  return hipbuild_uniform_of_53_bits(first ^ (uint64_t)second << 21);
}

// MRG32k3a's values fall short of 32 bits, so they are scaled.

HIPBUILD_RANDOM double hipbuild_mrg_uniform(uint32_t value) {
  return value * 2.3283065498378288e-10;
}

HIPBUILD_RANDOM uint32_t hipbuild_mrg_word(uint32_t value) {
  return value == HIPBUILD_MRG_FIRST_MODULUS ? UINT32_MAX : (uint32_t)(value * 1.000000048662);
}

// Box and Muller's pair of normal numbers, with the sine first.

HIPBUILD_RANDOM void hipbuild_polar_floats(float uniform, float angle, float* pair) {
  const float radius = sqrtf(-2 * logf(uniform));
#ifdef __HIP_DEVICE_COMPILE__
  pair[0] = radius * __sinf(angle), pair[1] = radius * __cosf(angle);
#else
  pair[0] = radius * sinf(angle), pair[1] = radius * cosf(angle);
#endif
}

HIPBUILD_RANDOM void hipbuild_normal_floats(uint32_t first, uint32_t second, float* pair) {
  const float step = (float)(2 * HIPBUILD_RANDOM_PI * HIPBUILD_RANDOM_ULP32);
  hipbuild_polar_floats(hipbuild_uniform_float(first), (float)second * step + step / 2, pair);
}

HIPBUILD_RANDOM void hipbuild_mrg_normal_floats(uint32_t first, uint32_t second, float* pair) {
  const float angle = (float)hipbuild_mrg_uniform(second) * (float)(2 * HIPBUILD_RANDOM_PI);
  hipbuild_polar_floats((float)hipbuild_mrg_uniform(first), angle, pair);
}

HIPBUILD_RANDOM void hipbuild_normal_doubles(double uniform, double turn, double* pair) {
  const double radius = sqrt(-2 * log(uniform));
#ifdef __HIP_DEVICE_COMPILE__
  sincospi(2 * turn, &pair[0], &pair[1]);
#else
  pair[0] = sin(2 * turn * HIPBUILD_RANDOM_PI), pair[1] = cos(2 * turn * HIPBUILD_RANDOM_PI);
#endif
  pair[0] *= radius, pair[1] *= radius;
}

// The x beyond which the normal distribution has the mass `tail`, for about a half or less.
HIPBUILD_RANDOM double hipbuild_normal_beyond(double tail) {
  const double root_two = 1.41421356237309504880;
#ifdef __HIP_DEVICE_COMPILE__
  return root_two * erfcinv(2 * tail);
#else
  // Newton's method on the mass's logarithm, which is concave, from a start beyond the answer.
  double x = tail < 0.5 ? sqrt(-2 * log(2 * tail)) : 0;
  for (int i = 0; i < 6; i++) {
    const double mass = erfc(x / root_two) / 2;
    x += log(mass / tail) * mass * sqrt(2 * HIPBUILD_RANDOM_PI) * exp(x * x / 2);
  }
  return x;
#endif
}

// Quasirandom points go through the inverse of the distribution, which keeps their spacing. Each
// half is measured from its own end, where it is precise.

HIPBUILD_RANDOM float hipbuild_normal_quantile_float(uint32_t point) {
  const int is_upper = point > 0x80000000u;
  const float tail = hipbuild_uniform_float(is_upper ? ~point : point);
#ifdef __HIP_DEVICE_COMPILE__
  const float x = 1.4142135f * erfcinvf(2 * tail);
#else
  const float x = (float)hipbuild_normal_beyond(tail);
#endif
  return is_upper ? x : -x;
}

HIPBUILD_RANDOM double hipbuild_normal_quantile(uint64_t point, int bits) {
  if (bits == 64) point >>= 11, bits = 53;
  const uint64_t count = (uint64_t)1 << bits;
  const int is_upper = point > count / 2;
  const double rank = (double)(is_upper ? count - 1 - point : point);
  const double x = hipbuild_normal_beyond((rank + 0.5) / (double)count);
  return is_upper ? x : -x;
}

HIPBUILD_RANDOM double hipbuild_uniform_of_point(uint64_t point, int bits) {
  return bits == 32 ? hipbuild_uniform_of_word((uint32_t)point)
                    : hipbuild_uniform_of_53_bits(point >> 11);
}
