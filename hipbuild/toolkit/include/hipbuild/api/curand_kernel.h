// The part of cuRAND's device API that hipRAND lacks.
#pragma once

// The bare Philox function, which projects use to draw numbers without keeping a state.
static inline __host__ __device__ uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; round++) {
    const uint64_t first = uint64_t{0xD2511F53} * counter.x;
    const uint64_t second = uint64_t{0xCD9E8D57} * counter.z;
    counter = make_uint4(uint32_t(second >> 32) ^ counter.y ^ key.x, uint32_t(second),
                         uint32_t(first >> 32) ^ counter.w ^ key.y, uint32_t(first));
    key = make_uint2(key.x + 0x9E3779B9, key.y + 0xBB67AE85);
  }
  return counter;
}
