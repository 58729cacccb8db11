// A thread's place in its warp, and masks of lanes.
#pragma once

// clang-format off
#include <hipbuild/dialect/setup.h>
#include <hipbuild/warp/setup.h>
#include <hip/hip_runtime.h>
// clang-format on

namespace hipbuild {

constexpr int wave_size = HIPBUILD_WAVE_SIZE;
constexpr int warp_size = HIPBUILD_WARP_SIZE;

#ifdef __HIP_DEVICE_COMPILE__
constexpr bool waves_are_split = warp_size < wave_size;
#else
constexpr bool waves_are_split = false;
#endif

// One bit for each lane of the caller's warp.
#if HIPBUILD_WARP_NATIVE
using lane_mask = unsigned long long;
#else
using lane_mask = unsigned;
#endif

HIPBUILD_DEVICE_INLINE constexpr lane_mask first_lanes(unsigned count) {
  return count >= 8 * sizeof(lane_mask) ? ~lane_mask(0) : (lane_mask(1) << count) - 1;
}

HIPBUILD_DEVICE_INLINE unsigned wave_lane_id() {
  unsigned low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return wave_size == 64 ? __builtin_amdgcn_mbcnt_hi(~0u, low) : low;
}

HIPBUILD_DEVICE_INLINE unsigned lane_id() { return wave_lane_id() & (warp_size - 1); }

HIPBUILD_DEVICE_INLINE lane_mask lanes_below() { return (lane_mask(1) << lane_id()) - 1; }

// The part of a wave-wide mask that belongs to the caller's warp.
HIPBUILD_DEVICE_INLINE lane_mask own_warp(unsigned long long wave) {
  return lane_mask(waves_are_split ? wave >> (wave_lane_id() & 32) : wave);
}

HIPBUILD_DEVICE_INLINE lane_mask ballot(bool predicate) { return own_warp(::__ballot(predicate)); }

// A mask as users pass it. On a 64-lane warp, one of 32 bits speaks for both halves.
template <class Mask>
HIPBUILD_DEVICE_INLINE lane_mask members(Mask mask) {
  return warp_size == 64 && sizeof(Mask) < 8 ? lane_mask(unsigned(mask) * 0x100000001ull)
                                             : lane_mask(mask);
}

HIPBUILD_DEVICE_INLINE int count_lanes(lane_mask mask) { return __builtin_popcountll(mask); }

// Both give -1 for an empty mask.
HIPBUILD_DEVICE_INLINE int lowest_lane(lane_mask mask) { return mask ? __builtin_ctzll(mask) : -1; }
HIPBUILD_DEVICE_INLINE int highest_lane(lane_mask mask) {
  return mask ? 63 - __builtin_clzll(mask) : -1;
}

// The member that has `rank` members below it. There must be one.
HIPBUILD_DEVICE_INLINE int nth_lane(lane_mask mask, int rank) {
  int lane = 0;
  for (int step = warp_size / 2; step > 0; step /= 2) {
    if (count_lanes(mask & first_lanes(lane + step)) <= rank) lane += step;
  }
  return lane;
}

// A source lane as PTX defines it: in groups of `width`, and from the operand's low bits only.
HIPBUILD_DEVICE_INLINE unsigned source_at(unsigned lane, unsigned width) {
  unsigned inside = (width - 1) & (warp_size - 1);
  return (wave_lane_id() & ~inside) | (lane & inside);
}

// Passes each 32 bits of a value through `move`.
template <class T, class Move>
HIPBUILD_DEVICE_INLINE T by_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<void*>(__builtin_addressof(value)), sizeof(T));
#pragma unroll
  for (int& word : words) word = move(word);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
  return value;
}

// For operations that a warp must reach together, and so in lockstep. It only has to keep the
// compiler from moving code across it.
HIPBUILD_DEVICE_INLINE void sync_warp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace hipbuild

constexpr int hipbuild_warpSize = hipbuild::warp_size;

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __activemask() { return hipbuild::ballot(true); }

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE unsigned hipbuild_lane_id() { return hipbuild::lane_id(); }

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_lanemask_eq() {
  return hipbuild::lanes_below() + 1;
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_lanemask_lt() {
  return hipbuild::lanes_below();
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_lanemask_gt() {
  return hipbuild::first_lanes(hipbuild::warp_size) &
         ~hipbuild::first_lanes(hipbuild::lane_id() + 1);
}

// The position of the `offset`th set bit of `mask`, counting from `base` in the direction of its
// sign.
HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE unsigned hipbuild_fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  unsigned searched = mask & (offset > 0 ? ~0u << base : ~0u >> (31 - base));
  int count = __builtin_popcount(searched), rank = offset > 0 ? offset - 1 : count + offset;
  return rank >= 0 && rank < count ? hipbuild::nth_lane(searched, rank) : ~0u;
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE void __barrier_sync(unsigned) { __syncthreads(); }
