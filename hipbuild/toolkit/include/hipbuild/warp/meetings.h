// The three ways in which the lanes of a mask meet, which all the *_sync functions are made of.
//
// As written they serve lanes that are at the same call. Lanes in different branches meet too, from
// compute capability 7.0: hipbuild/ir/meetings.py finds these functions by name, to see to that.
#pragma once

#include <hipbuild/warp/lanes.h>

extern "C" {

HIPBUILD_DEVICE_INLINE int hipbuild_meet_shuffle(int, int, unsigned long long, int address,
                                                 int word) {
  return __builtin_amdgcn_ds_bpermute(address, word);
}

HIPBUILD_DEVICE_INLINE unsigned long long hipbuild_meet_vote(int, int, unsigned long long,
                                                             bool predicate) {
  return ::__ballot(predicate);
}

HIPBUILD_DEVICE_INLINE void hipbuild_meet_sync(int, int, unsigned long long) {
  __builtin_amdgcn_wave_barrier();
}
}

namespace hipbuild {

// Only calls of one kind meet. scheduler.hip knows where the votes start.
enum class meeting { sync, at, up, down, butterfly, combine, ballot = 16, any, all, census };

// The value that lane `source` of the wave holds.
template <class T>
HIPBUILD_DEVICE_INLINE T shuffle(meeting kind, lane_mask mask, T value, unsigned source) {
  return by_words(value, [=](int word) {
    return hipbuild_meet_shuffle(int(kind), warp_size, mask, source << 2, word);
  });
}

// The lanes of `mask` whose predicate holds.
HIPBUILD_DEVICE_INLINE lane_mask vote(meeting kind, lane_mask mask, bool predicate) {
  return own_warp(hipbuild_meet_vote(int(kind), warp_size, mask, predicate)) & mask;
}

// The lanes of `mask` that have not exited.
HIPBUILD_DEVICE_INLINE lane_mask census(lane_mask mask) {
  return vote(meeting::census, mask, true);
}

// The value that lane `lane` of the caller's warp holds, as a step of a larger operation.
template <class T>
HIPBUILD_DEVICE_INLINE T from_member(lane_mask mask, T value, unsigned lane) {
  return shuffle(meeting::combine, mask, value, source_at(lane, warp_size));
}

HIPBUILD_DEVICE_INLINE void sync_lanes(lane_mask mask) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  hipbuild_meet_sync(int(meeting::sync), warp_size, mask);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace hipbuild

template <class Mask = unsigned>
HIPBUILD_DEVICE_INLINE void __syncwarp(Mask mask = Mask(~0u)) {
  hipbuild::sync_lanes(hipbuild::members(mask));
}
