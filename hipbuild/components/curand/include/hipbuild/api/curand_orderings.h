// Where in its generator's sequences cuRAND's host API finds each number that it returns.
//
// Pseudorandom numbers come from many subsequences, the lanes, which take turns. A turn gives one
// number or one normal pair, or with Philox four numbers of any kind. Turns of different lanes are
// independent, so a kernel can run the same code as the host.
#pragma once

#include <hipbuild/api/curand_variates.h>

enum hipbuild_variate {
  HIPBUILD_VARIATE_BITS,
  HIPBUILD_VARIATE_UNIFORM,
  HIPBUILD_VARIATE_NORMAL,
  HIPBUILD_VARIATE_LOG_NORMAL
};

// What a lane of XORWOW or MRG32k3a keeps. One of Philox only counts its blocks.
#define HIPBUILD_LANE_WORDS 6

typedef struct hipbuild_draw {
  hiprandRngType_t engine;
  unsigned lanes, dimensions;
  uint64_t seed;
  uint64_t position;  // In turns, but for Philox in numbers and for Sobol in points.
  void* tables;       // The lanes' words, or Sobol's directions.

  enum hipbuild_variate variate;
  int is_wide;  // Whether a number has 64 bits.
  double mean, deviation;
  void* output;
  size_t count;
} hipbuild_draw;

// The width of a quasirandom engine's points, and 0 for the others.
HIPBUILD_RANDOM int hipbuild_sobol_bits(hiprandRngType_t engine) {
  return engine == HIPRAND_RNG_QUASI_SOBOL32 ? 32 : engine == HIPRAND_RNG_QUASI_SOBOL64 ? 64 : 0;
}

HIPBUILD_RANDOM int hipbuild_draws_pairs(const hipbuild_draw* draw) {
  return draw->variate >= HIPBUILD_VARIATE_NORMAL &&
         (draw->engine == HIPRAND_RNG_PSEUDO_XORWOW || draw->engine == HIPRAND_RNG_PSEUDO_MRG32K3A);
}

HIPBUILD_RANDOM size_t hipbuild_turns(const hipbuild_draw* draw) {
  if (draw->engine == HIPRAND_RNG_PSEUDO_PHILOX4_32_10)
    return (draw->position % 4 + draw->count + 3) / 4;
  return hipbuild_draws_pairs(draw) ? draw->count / 2 : draw->count;
}

// A double holds a word or a float exactly, so every kind of number is stored through one.
HIPBUILD_RANDOM void hipbuild_store(const hipbuild_draw* draw, size_t index, double value) {
  const int is_normal = draw->variate >= HIPBUILD_VARIATE_NORMAL;
  const int is_logarithmic = draw->variate == HIPBUILD_VARIATE_LOG_NORMAL;
  if (draw->variate == HIPBUILD_VARIATE_BITS) {
    ((unsigned*)draw->output)[index] = (unsigned)value;
  } else if (draw->is_wide) {
    if (is_normal) value = draw->mean + draw->deviation * value;
    ((double*)draw->output)[index] = is_logarithmic ? exp(value) : value;
  } else {
    float narrow = (float)value;
    if (is_normal) narrow = (float)draw->mean + (float)draw->deviation * narrow;
    ((float*)draw->output)[index] = is_logarithmic ? expf(narrow) : narrow;
  }
}

// Makes one number, or a pair if they are normal, from the full words of XORWOW or Philox.
HIPBUILD_RANDOM void hipbuild_from_words(const hipbuild_draw* draw, const uint32_t* words,
                                         double* values) {
  float pair[2];
  if (draw->variate == HIPBUILD_VARIATE_BITS) {
    values[0] = words[0];
  } else if (draw->variate == HIPBUILD_VARIATE_UNIFORM) {
    values[0] = draw->is_wide ? hipbuild_uniform_of_pair(words[0], words[1])
                              : hipbuild_uniform_float(words[0]);
  } else if (draw->is_wide) {
    hipbuild_normal_doubles(hipbuild_uniform_of_pair(words[0], words[1]),
                            hipbuild_uniform_of_pair(words[2], words[3]), values);
  } else {
    hipbuild_normal_floats(words[0], words[1], pair);
    values[0] = pair[0], values[1] = pair[1];
  }
}

HIPBUILD_RANDOM void hipbuild_from_mrg(const hipbuild_draw* draw, uint32_t* lane, double* values) {
  const uint32_t first = hipbuild_mrg_next(lane, lane + 3);
  float pair[2];
  if (draw->variate == HIPBUILD_VARIATE_BITS) {
    values[0] = hipbuild_mrg_word(first);
  } else if (draw->variate == HIPBUILD_VARIATE_UNIFORM) {
    values[0] = hipbuild_mrg_uniform(first);
  } else if (draw->is_wide) {
    hipbuild_normal_doubles(hipbuild_mrg_uniform(first),
                            hipbuild_mrg_uniform(hipbuild_mrg_next(lane, lane + 3)), values);
  } else {
    hipbuild_mrg_normal_floats(first, hipbuild_mrg_next(lane, lane + 3), pair);
    values[0] = pair[0], values[1] = pair[1];
  }
}

HIPBUILD_RANDOM void hipbuild_linear_turn(const hipbuild_draw* draw, size_t turn) {
  uint32_t* lane =
      (uint32_t*)draw->tables + (draw->position + turn) % draw->lanes * HIPBUILD_LANE_WORDS;
  const int count = 1 + hipbuild_draws_pairs(draw);
  double values[2] = {0, 0};
  if (draw->engine == HIPRAND_RNG_PSEUDO_MRG32K3A) {
    hipbuild_from_mrg(draw, lane, values);
  } else {
    uint32_t words[4] = {0, 0, 0, 0};
    for (int i = 0; i < count << draw->is_wide; i++)
      words[i] = hipbuild_xorwow_next(lane, lane + 5);
    hipbuild_from_words(draw, words, values);
  }
  for (int i = 0; i < count; i++) hipbuild_store(draw, turn * count + i, values[i]);
}

// A call may begin or end inside a turn. The lane moves on only when the turn's last is taken.
HIPBUILD_RANDOM void hipbuild_philox_turn(const hipbuild_draw* draw, size_t turn) {
  const uint32_t subsequence = (uint32_t)((draw->position / 4 + turn) % draw->lanes);
  uint64_t* blocks = (uint64_t*)draw->tables + subsequence;
  uint32_t words[8] = {0, 0, 0, 0, 0, 0, 0, 0};
  double values[4];
  for (int i = 0; i <= draw->is_wide; i++) {
    uint32_t* block = words + 4 * i;
    block[0] = (uint32_t)(*blocks + i), block[1] = (uint32_t)((*blocks + i) >> 32);
    block[2] = subsequence;
    hipbuild_philox(block, (uint32_t)draw->seed, (uint32_t)(draw->seed >> 32));
  }
  for (int i = 0; i < 4; i += draw->variate >= HIPBUILD_VARIATE_NORMAL ? 2 : 1)
    hipbuild_from_words(draw, words + (i << draw->is_wide), values + i);
  for (int i = 0; i < 4; i++) {
    const size_t index = 4 * turn + i - draw->position % 4;  // Too large, if it is before the call.
    if (index >= draw->count) continue;
    hipbuild_store(draw, index, values[i]);
    if (i == 3) *blocks += 1 + draw->is_wide;
  }
}

// The output holds one dimension after another.
HIPBUILD_RANDOM void hipbuild_sobol_turn(const hipbuild_draw* draw, size_t turn, int bits) {
  const size_t points = draw->count / draw->dimensions;
  const char* directions = (const char*)draw->tables + turn / points * (bits * bits / 8);
  const uint64_t point = hipbuild_sobol_point(directions, bits, draw->position + turn % points);
  const uint32_t top = (uint32_t)(point >> (bits - 32));
  if (draw->variate == HIPBUILD_VARIATE_BITS && draw->is_wide)
    ((unsigned long long*)draw->output)[turn] = point;
  else if (draw->variate == HIPBUILD_VARIATE_BITS)
    hipbuild_store(draw, turn, top);
  else if (draw->variate == HIPBUILD_VARIATE_UNIFORM)
    hipbuild_store(
        draw, turn,
        draw->is_wide ? hipbuild_uniform_of_point(point, bits) : hipbuild_uniform_float(top));
  else
    hipbuild_store(draw, turn,
                   draw->is_wide ? hipbuild_normal_quantile(point, bits)
                                 : hipbuild_normal_quantile_float(top));
}

HIPBUILD_RANDOM void hipbuild_take_turns(const hipbuild_draw* draw, size_t first, size_t stride) {
  const int bits = hipbuild_sobol_bits(draw->engine);
  for (size_t turn = first, turns = hipbuild_turns(draw); turn < turns; turn += stride) {
    if (bits)
      hipbuild_sobol_turn(draw, turn, bits);
    else if (draw->engine == HIPRAND_RNG_PSEUDO_PHILOX4_32_10)
      hipbuild_philox_turn(draw, turn);
    else
      hipbuild_linear_turn(draw, turn);
  }
}

// Sets every lane to where it would be had all turns so far taken one word, or with Philox a block.
static inline void hipbuild_seed_lanes(const hipbuild_draw* draw, void* tables) {
  const int is_philox = draw->engine == HIPRAND_RNG_PSEUDO_PHILOX4_32_10;
  const int is_xorwow = draw->engine == HIPRAND_RNG_PSEUDO_XORWOW;
  const uint64_t turns = is_philox ? draw->position / 4 : draw->position;
  const uint64_t rounds = turns / draw->lanes, ahead = turns % draw->lanes;
  uint32_t next[HIPBUILD_LANE_WORDS];
  if (is_philox) {
    for (unsigned i = 0; i < draw->lanes; i++) ((uint64_t*)tables)[i] = rounds + (i < ahead);
    return;
  }
  if (is_xorwow) {
    hipbuild_xorwow_seed(next, next + 5, draw->seed);
    hipbuild_xorwow_skip(next, next + 5, rounds, 0);
  } else {
    hipbuild_mrg_seed(next, next + 3, draw->seed);
    hipbuild_mrg_skip(next, next + 3, rounds, 0);
  }
  for (unsigned i = 0; i < draw->lanes; i++) {
    uint32_t* lane = (uint32_t*)tables + i * HIPBUILD_LANE_WORDS;
    memcpy(lane, next, sizeof next);
    if (is_xorwow) {
      hipbuild_xorwow_skip(lane, lane + 5, i < ahead, 0);
      hipbuild_xorwow_skip(next, next + 5, 1, 67);
    } else {
      hipbuild_mrg_skip(lane, lane + 3, i < ahead, 0);
      hipbuild_mrg_skip(next, next + 3, 1, 76);
    }
  }
}
