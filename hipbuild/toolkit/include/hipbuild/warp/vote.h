// Votes and matches. Lanes that have exited count for nothing, as on NVIDIA GPUs.
#pragma once

#include <hipbuild/warp/lanes.h>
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

// The active lanes of the caller's warp that hold the caller's value. It takes one round for each
// distinct value, and the whole wave goes through all of them, so that it stays converged.
template <class T>
HIPBUILD_DEVICE_INLINE lane_mask peers(T value) {
  unsigned long long key = match_key(value), found = 0;
  int low = int(key), high = int(key >> 32);
  for (unsigned long long pending = ::__ballot(true); pending != 0;) {
    int leader = __builtin_ctzll(pending);
    bool same = low == int(__builtin_amdgcn_readlane(low, leader));
    if (sizeof(T) > 4) same &= high == int(__builtin_amdgcn_readlane(high, leader));
    unsigned long long group = ::__ballot(same);
    found = same ? group : found;
    pending &= ~group;
  }
  return own_warp(found);
}

}  // namespace hipbuild

template <class Mask>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __ballot_sync(Mask mask, int predicate) {
  return hipbuild::ballot(predicate) & hipbuild::members(mask);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __any_sync(Mask mask, int predicate) {
  return (hipbuild::ballot(predicate) & hipbuild::members(mask)) != 0;
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __all_sync(Mask mask, int predicate) {
  return !::__any_sync(mask, !predicate);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int __uni_sync(Mask mask, int predicate) {
  return ::__all_sync(mask, predicate) | ::__all_sync(mask, !predicate);
}

template <class Mask, class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_any_sync(Mask mask, T value) {
  return hipbuild::peers<hipbuild::warp_operand<T>>(value) & hipbuild::members(mask);
}

template <class Mask, class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_all_sync(Mask mask, T value, int* predicate) {
  using operand = hipbuild::warp_operand<T>;
  hipbuild::lane_mask present = hipbuild::ballot(true) & hipbuild::members(mask);
  operand first = hipbuild::read_lane<operand>(value, hipbuild::lowest_lane(present));
  *predicate =
      ::__all_sync(mask, hipbuild::match_key<operand>(value) == hipbuild::match_key(first));
  return *predicate ? present : 0;
}

template <class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_any(T value) {
  return ::__match_any_sync(~0u, value);
}

template <class T>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask __match_all(T value, int* predicate) {
  return ::__match_all_sync(~0u, value, predicate);
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_ballot(int predicate) {
  return hipbuild::ballot(predicate);
}

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE int hipbuild_any(int predicate) { return hipbuild::ballot(predicate) != 0; }

HIPBUILD_FALLBACK
HIPBUILD_DEVICE_INLINE int hipbuild_all(int predicate) { return hipbuild::ballot(!predicate) == 0; }
