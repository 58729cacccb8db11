// The continuous distributions of cuRAND's device API. Each takes as many words as NVIDIA's does.
#pragma once

#include <hipbuild/api/curand_states.h>

namespace hipbuild {
namespace random {

template <class State>
HIPBUILD_RANDOM double uniform_of_pair(State* state) {
  const unsigned first = curand(state);
  return hipbuild_uniform_of_pair(first, curand(state));
}

HIPBUILD_RANDOM double uniform_of_pair(curandStateMRG32k3a* state) {
  return hipbuild_mrg_uniform(hipbuild_mrg_next(state->s1, state->s2));
}

template <class State>
HIPBUILD_RANDOM void draw_normals(State* state, float* pair) {
  const unsigned first = curand(state);
  hipbuild_normal_floats(first, curand(state), pair);
}

HIPBUILD_RANDOM void draw_normals(curandStateMRG32k3a* state, float* pair) {
  const unsigned first = hipbuild_mrg_next(state->s1, state->s2);
  hipbuild_mrg_normal_floats(first, hipbuild_mrg_next(state->s1, state->s2), pair);
}

template <class State>
HIPBUILD_RANDOM void draw_normals(State* state, double* pair) {
  const double first = uniform_of_pair(state);
  hipbuild_normal_doubles(first, uniform_of_pair(state), pair);
}

// What becomes of a normal number. `flag` marks a spare as being of this kind.
struct standard {
  enum { flag = 1 };
  template <class Real>
  __host__ __device__ Real operator()(Real x) const {
    return x;
  }
};

template <class Real>
struct logarithmic {
  enum { flag = 2 };
  Real mean, deviation;
  __host__ __device__ float operator()(float x) const { return expf(mean + deviation * x); }
  __host__ __device__ double operator()(double x) const { return exp(mean + deviation * x); }
};

template <class Pair, class State, class Shape>
HIPBUILD_RANDOM Pair two_normals(State* state, Shape shape) {
  Pair result;
  decltype(+result.x) pair[2];
  draw_normals(state, pair);
  result.x = shape(pair[0]), result.y = shape(pair[1]);
  return result;
}

template <class Pair, class State, class Real, class Shape>
HIPBUILD_RANDOM Real one_normal(State* state, int& flag, Real& spare, Shape shape) {
  const bool has_spare = flag == Shape::flag;
  flag = has_spare ? 0 : int{Shape::flag};
  if (has_spare) return spare;
  const Pair pair = two_normals<Pair>(state, shape);
  spare = pair.y;
  return pair.x;
}

template <class Shape>
HIPBUILD_RANDOM float4 four_floats(uint4 words, Shape shape) {
  float normals[4];
  hipbuild_normal_floats(words.x, words.y, normals);
  hipbuild_normal_floats(words.z, words.w, normals + 2);
  return make_float4(shape(normals[0]), shape(normals[1]), shape(normals[2]), shape(normals[3]));
}

template <class Shape>
HIPBUILD_RANDOM double4 four_doubles(curandStatePhilox4_32_10* state, Shape shape) {
  const double2 first = two_normals<double2>(state, shape);
  const double2 second = two_normals<double2>(state, shape);
  return make_double4(first.x, first.y, second.x, second.y);
}

template <class Word>
HIPBUILD_RANDOM unsigned top_word(Word point) {
  return unsigned(point >> (8 * sizeof point - 32));
}

}  // namespace random
}  // namespace hipbuild

// Uniform

HIPBUILD_RANDOM float curand_uniform(curandStateXORWOW* state) {
  return hipbuild_uniform_float(curand(state));
}

HIPBUILD_RANDOM double curand_uniform_double(curandStateXORWOW* state) {
  return hipbuild::random::uniform_of_pair(state);
}

HIPBUILD_RANDOM double curand_uniform_double(curandStateMRG32k3a* state) {
  return hipbuild::random::uniform_of_pair(state);
}

HIPBUILD_RANDOM float curand_uniform(curandStateMRG32k3a* state) {
  return float(curand_uniform_double(state));
}

HIPBUILD_RANDOM float curand_uniform(curandStatePhilox4_32_10* state) {
  return hipbuild_uniform_float(curand(state));
}

HIPBUILD_RANDOM double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return hipbuild_uniform_of_word(curand(state));
}

HIPBUILD_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  return make_float4(hipbuild_uniform_float(words.x), hipbuild_uniform_float(words.y),
                     hipbuild_uniform_float(words.z), hipbuild_uniform_float(words.w));
}

HIPBUILD_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  return make_double2(hipbuild_uniform_of_pair(words.x, words.y),
                      hipbuild_uniform_of_pair(words.z, words.w));
}

HIPBUILD_RANDOM double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}

// Normal and log-normal. These are overloads, because projects pass classes derived from a state.

#define HIPBUILD_PSEUDORANDOM_NORMALS(State, Real, one, two, log_one, log_two, flag, spare) \
  HIPBUILD_RANDOM Real one(State* state) {                                                  \
    return hipbuild::random::one_normal<Real##2>(state, state->flag, state->spare,          \
                                                 hipbuild::random::standard{});             \
  }                                                                                         \
  HIPBUILD_RANDOM Real##2 two(State* state) {                                               \
    return hipbuild::random::two_normals<Real##2>(state, hipbuild::random::standard{});     \
  }                                                                                         \
  HIPBUILD_RANDOM Real log_one(State* state, Real mean, Real deviation) {                   \
    const hipbuild::random::logarithmic<Real> shape{mean, deviation};                       \
    return hipbuild::random::one_normal<Real##2>(state, state->flag, state->spare, shape);  \
  }                                                                                         \
  HIPBUILD_RANDOM Real##2 log_two(State* state, Real mean, Real deviation) {                \
    const hipbuild::random::logarithmic<Real> shape{mean, deviation};                       \
    return hipbuild::random::two_normals<Real##2>(state, shape);                            \
  }

#define HIPBUILD_PSEUDORANDOM(State)                                                            \
  HIPBUILD_PSEUDORANDOM_NORMALS(State, float, curand_normal, curand_normal2, curand_log_normal, \
                                curand_log_normal2, boxmuller_flag, boxmuller_extra)            \
  HIPBUILD_PSEUDORANDOM_NORMALS(State, double, curand_normal_double, curand_normal2_double,     \
                                curand_log_normal_double, curand_log_normal2_double,            \
                                boxmuller_flag_double, boxmuller_extra_double)

HIPBUILD_PSEUDORANDOM(curandStateXORWOW)
HIPBUILD_PSEUDORANDOM(curandStateMRG32k3a)
HIPBUILD_PSEUDORANDOM(curandStatePhilox4_32_10)

#undef HIPBUILD_PSEUDORANDOM
#undef HIPBUILD_PSEUDORANDOM_NORMALS

HIPBUILD_RANDOM float4 curand_normal4(curandStatePhilox4_32_10* state) {
  return hipbuild::random::four_floats(curand4(state), hipbuild::random::standard{});
}

HIPBUILD_RANDOM double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  return hipbuild::random::four_doubles(state, hipbuild::random::standard{});
}

HIPBUILD_RANDOM float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean,
                                          float deviation) {
  const hipbuild::random::logarithmic<float> shape{mean, deviation};
  return hipbuild::random::four_floats(curand4(state), shape);
}

HIPBUILD_RANDOM double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean,
                                                  double deviation) {
  return hipbuild::random::four_doubles(state,
                                        hipbuild::random::logarithmic<double>{mean, deviation});
}

// A quasirandom generator spends one point on a number of any kind.

#define HIPBUILD_QUASIRANDOM(State)                                                              \
  HIPBUILD_RANDOM float curand_uniform(State* state) {                                           \
    return hipbuild_uniform_float(hipbuild::random::top_word(curand(state)));                    \
  }                                                                                              \
  HIPBUILD_RANDOM double curand_uniform_double(State* state) {                                   \
    return hipbuild_uniform_of_point(curand(state), 8 * sizeof state->x);                        \
  }                                                                                              \
  HIPBUILD_RANDOM float curand_normal(State* state) {                                            \
    return hipbuild_normal_quantile_float(hipbuild::random::top_word(curand(state)));            \
  }                                                                                              \
  HIPBUILD_RANDOM double curand_normal_double(State* state) {                                    \
    return hipbuild_normal_quantile(curand(state), 8 * sizeof state->x);                         \
  }                                                                                              \
  HIPBUILD_RANDOM float curand_log_normal(State* state, float mean, float deviation) {           \
    return expf(mean + deviation * curand_normal(state));                                        \
  }                                                                                              \
  HIPBUILD_RANDOM double curand_log_normal_double(State* state, double mean, double deviation) { \
    return exp(mean + deviation * curand_normal_double(state));                                  \
  }

HIPBUILD_QUASIRANDOM(curandStateSobol32)
HIPBUILD_QUASIRANDOM(curandStateSobol64)
HIPBUILD_QUASIRANDOM(curandStateScrambledSobol32)
HIPBUILD_QUASIRANDOM(curandStateScrambledSobol64)

#undef HIPBUILD_QUASIRANDOM
