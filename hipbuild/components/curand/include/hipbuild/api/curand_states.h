// The states of cuRAND's device API, with its public layouts: seeding, skipping and raw words.
#pragma once

#include <hipbuild/api/curand_variates.h>

// Normal numbers are made in pairs, and the second waits here.
#define HIPBUILD_SPARE_NORMALS               \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                     \
  double boxmuller_extra_double

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  HIPBUILD_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  HIPBUILD_SPARE_NORMALS;
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // How many words of the output have been used.
  HIPBUILD_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

#undef HIPBUILD_SPARE_NORMALS

// `i` is the index of the next point, `x` that point, and `c` the scrambling constant.
#define HIPBUILD_SOBOL_STATE(name, Word)      \
  struct name {                               \
    Word i, x, c;                             \
    Word direction_vectors[8 * sizeof(Word)]; \
  }

typedef HIPBUILD_SOBOL_STATE(curandStateSobol32, unsigned) curandStateSobol32_t;
typedef HIPBUILD_SOBOL_STATE(curandStateSobol64, unsigned long long) curandStateSobol64_t;
typedef HIPBUILD_SOBOL_STATE(curandStateScrambledSobol32, unsigned) curandStateScrambledSobol32_t;
typedef HIPBUILD_SOBOL_STATE(curandStateScrambledSobol64,
                             unsigned long long) curandStateScrambledSobol64_t;

#undef HIPBUILD_SOBOL_STATE

namespace hipbuild {
namespace random {

template <class State>
HIPBUILD_RANDOM void drop_spares(State* state) {
  state->boxmuller_flag = state->boxmuller_flag_double = 0;
  state->boxmuller_extra_double = state->boxmuller_extra = 0;
}

// The upper half of Philox's counter is the subsequence.
HIPBUILD_RANDOM void advance(curandStatePhilox4_32_10* state, uint64_t blocks,
                             uint64_t subsequences) {
  const uint4 old = state->ctr;
  const uint64_t low = (uint64_t{old.y} << 32 | old.x) + blocks;
  const uint64_t high = (uint64_t{old.w} << 32 | old.z) + subsequences + (low < blocks);
  state->ctr = make_uint4(uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32));
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

// Selects, because an index would move the state out of registers.
HIPBUILD_RANDOM unsigned element(uint4 words, unsigned index) {
  const unsigned x = words.x, y = words.y, z = words.z, w = words.w;
  return index & 2 ? (index & 1 ? w : z) : (index & 1 ? y : x);
}

template <class Sobol>
HIPBUILD_RANDOM void skip_points(Sobol* state, uint64_t count) {
  state->i += count;
  state->x =
      state->c ^ hipbuild_sobol_point(state->direction_vectors, 8 * sizeof state->x, state->i);
}

template <class Sobol, class Word>
HIPBUILD_RANDOM void start_points(Sobol* state, const Word* directions, Word scramble,
                                  Word offset) {
  for (unsigned i = 0; i < 8 * sizeof(Word); i++) state->direction_vectors[i] = directions[i];
  state->i = 0, state->c = scramble;
  skip_points(state, offset);
}

template <class Sobol>
HIPBUILD_RANDOM auto next_point(Sobol* state) -> decltype(state->x) {
  const auto point = state->x;
  const uint64_t last = uint64_t{1} << (8 * sizeof point - 1);
  state->x ^= state->direction_vectors[__builtin_ctzll(++state->i | last)];
  return point;
}

}  // namespace random
}  // namespace hipbuild

// XORWOW

HIPBUILD_RANDOM unsigned curand(curandStateXORWOW* state) {
  return hipbuild_xorwow_next(state->v, &state->d);
}

HIPBUILD_RANDOM void skipahead(unsigned long long count, curandStateXORWOW* state) {
  hipbuild_xorwow_skip(state->v, &state->d, count, 0);
}

HIPBUILD_RANDOM void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  hipbuild_xorwow_skip(state->v, &state->d, count, 67);
}

HIPBUILD_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStateXORWOW* state) {
  hipbuild_xorwow_seed(state->v, &state->d, seed);
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
  hipbuild::random::drop_spares(state);
}

// MRG32k3a

HIPBUILD_RANDOM double curand_MRG32k3a(curandStateMRG32k3a* state) {
  return hipbuild_mrg_next(state->s1, state->s2);
}

HIPBUILD_RANDOM unsigned curand(curandStateMRG32k3a* state) {
  return hipbuild_mrg_word(hipbuild_mrg_next(state->s1, state->s2));
}

HIPBUILD_RANDOM void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
  hipbuild_mrg_skip(state->s1, state->s2, count, 0);
}

HIPBUILD_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  hipbuild_mrg_skip(state->s1, state->s2, count, 76);
}

HIPBUILD_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  hipbuild_mrg_skip(state->s1, state->s2, count, 127);
}

HIPBUILD_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStateMRG32k3a* state) {
  hipbuild_mrg_seed(state->s1, state->s2, seed);
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
  hipbuild::random::drop_spares(state);
}

// Philox

HIPBUILD_RANDOM unsigned curand(curandStatePhilox4_32_10* state) {
  const unsigned word = hipbuild::random::element(state->output, state->STATE);
  state->STATE = (state->STATE + 1) % 4;
  if (!state->STATE) hipbuild::random::advance(state, 1, 0);
  return word;
}

HIPBUILD_RANDOM uint4 curand4(curandStatePhilox4_32_10* state) {
  const uint4 old = state->output;
  hipbuild::random::advance(state, 1, 0);
  unsigned words[4];
  for (unsigned i = 0; i < 4; i++) {
    const unsigned index = state->STATE + i;
    words[i] = index < 4 ? hipbuild::random::element(old, index)
                         : hipbuild::random::element(state->output, index);
  }
  return make_uint4(words[0], words[1], words[2], words[3]);
}

HIPBUILD_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned used = state->STATE + count % 4;
  state->STATE = used % 4;
  hipbuild::random::advance(state, count / 4 + used / 4, 0);
}

HIPBUILD_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  hipbuild::random::advance(state, 0, count);
}

HIPBUILD_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStatePhilox4_32_10* state) {
  state->ctr = make_uint4(0, 0, 0, 0);
  state->key = make_uint2(uint32_t(seed), uint32_t(seed >> 32));
  state->STATE = offset % 4;
  hipbuild::random::advance(state, offset / 4, subsequence);
  hipbuild::random::drop_spares(state);
}

// Sobol. These are not templates, since hipRAND's skipahead is one and would be as good a match.

#define HIPBUILD_SOBOL(Plain, Scrambled, Word)                                                  \
  HIPBUILD_RANDOM Word curand(Plain* state) { return hipbuild::random::next_point(state); }     \
  HIPBUILD_RANDOM Word curand(Scrambled* state) { return hipbuild::random::next_point(state); } \
  HIPBUILD_RANDOM void skipahead(unsigned long long count, Plain* state) {                      \
    hipbuild::random::skip_points(state, count);                                                \
  }                                                                                             \
  HIPBUILD_RANDOM void skipahead(unsigned long long count, Scrambled* state) {                  \
    hipbuild::random::skip_points(state, count);                                                \
  }                                                                                             \
  HIPBUILD_RANDOM void curand_init(const Word* directions, Word offset, Plain* state) {         \
    hipbuild::random::start_points<Plain, Word>(state, directions, 0, offset);                  \
  }                                                                                             \
  HIPBUILD_RANDOM void curand_init(const Word* directions, Word scramble, Word offset,          \
                                   Scrambled* state) {                                          \
    hipbuild::random::start_points(state, directions, scramble, offset);                        \
  }

HIPBUILD_SOBOL(curandStateSobol32, curandStateScrambledSobol32, unsigned)
HIPBUILD_SOBOL(curandStateSobol64, curandStateScrambledSobol64, unsigned long long)

#undef HIPBUILD_SOBOL
