// Votes and matches. Lanes that have exited count for nothing, as on NVIDIA GPUs.
#pragma once

#include <hipbuild/warp/meetings.h>
#include <hipbuild/warp/shuffle.h>

namespace hipbuild {

// Matches compare bits: a NaN matches itself, and 0.0 does not match -0.0.
template <class T>
HIPBUILD_DEVICE_INLINE unsigned long long match_key(T value) {
  static_assert(sizeof(T) <= 8, "a match takes a value of at most 64 bits");
  unsigned long long key = 0;
  __builtin_memcpy(&key, static_cast<void*>(__builtin_addressof(value)), sizeof(T));
  return key;
}

// The lanes of `mask` that hold the caller's value. It takes one round for each distinct value.
template <class T>
HIPBUILD_DEVICE_INLINE lane_mask peers(lane_mask mask, T value) {
  using key_type = typename std::conditional<(sizeof(T) > 4), unsigned long long, unsigned>::type;
  const key_type key = match_key(value);
  lane_mask found = 0;
  for (lane_mask pending = census(mask); pending != 0;) {
    const bool same = key == from_member(mask, key, lowest_lane(pending));
    const lane_mask group = vote(meeting::census, mask, same);
    found = same ? group : found;
    pending &= ~group;
  }
  return found;
}

}  // namespace hipbuild

template <class Mask>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __ballot_sync(Mask mask, int predicate) {
  return hipbuild::vote(hipbuild::meeting::ballot, hipbuild::members(mask), predicate);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __any_sync(Mask mask, int predicate) {
  return hipbuild::vote(hipbuild::meeting::any, hipbuild::members(mask), predicate) != 0;
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __all_sync(Mask mask, int predicate) {
  return hipbuild::vote(hipbuild::meeting::all, hipbuild::members(mask), !predicate) == 0;
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __uni_sync(Mask mask, int predicate) {
  return ::__all_sync(mask, predicate) | ::__all_sync(mask, !predicate);
}

template <class Mask, class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_any_sync(Mask mask, T value) {
  return hipbuild::peers<hipbuild::warp_operand<T>>(hipbuild::members(mask), value);
}

template <class Mask, class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_all_sync(Mask mask, T value, int* predicate) {
  using operand = hipbuild::warp_operand<T>;
  hipbuild::lane_mask present = hipbuild::census(hipbuild::members(mask));
  operand first = hipbuild::from_member<operand>(present, value, hipbuild::lowest_lane(present));
  *predicate =
      ::__all_sync(mask, hipbuild::match_key<operand>(value) == hipbuild::match_key(first));
  return *predicate ? present : 0;
}

template <class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_any(T value) {
  return ::__match_any_sync(hipbuild::ballot(true), value);
}

template <class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_all(T value, int* predicate) {
  return ::__match_all_sync(hipbuild::ballot(true), value, predicate);
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_ballot(int predicate) {
  return hipbuild::ballot(predicate);
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE int hipbuild_any(int predicate) { return hipbuild::ballot(predicate) != 0; }

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE int hipbuild_all(int predicate) { return hipbuild::ballot(!predicate) == 0; }
