// Values for every lane of a wave, and loops over them that the host's compiler can vectorise.
#pragma once

#include <emmintrin.h>

#include <array>

#include "device/target.h"

namespace sim {

template <class T>
struct alignas(64) PerLane : std::array<T, kMaxWaveSize> {};

// Lets a range-for visit the set bits of a lane mask.
class Lanes {
 public:
  explicit Lanes(u64 mask) : mask_(mask) {}
  Lanes begin() const { return *this; }
  Lanes end() const { return Lanes(0); }
  int operator*() const { return __builtin_ctzll(mask_); }
  void operator++() { mask_ &= mask_ - 1; }
  bool operator!=(Lanes other) const { return mask_ != other.mask_; }

 private:
  u64 mask_;
};

constexpr size_t kGroupLanes = 16;

// Visits the lanes of `mask` and their neighbours, 16 at a time. So `body` must be harmless on any
// bits, and must not depend on what it did for another lane.
template <class Body>
[[gnu::always_inline]] inline void for_lane_groups(u64 mask, Body body) {
  for (size_t first = 0; mask != 0; first += kGroupLanes, mask >>= kGroupLanes) {
    if (u16(mask) == 0) continue;
#pragma GCC ivdep
    for (size_t i = 0; i < kGroupLanes; ++i) body(first + i);
  }
}

// The lanes of `mask` for which `test`, which is run as by for_lane_groups, holds.
template <class Test>
[[gnu::always_inline]] inline u64 lanes_where(u64 mask, Test test) {
  u64 found = 0;
  for (size_t first = 0; first < kMaxWaveSize; first += kGroupLanes) {
    if (u16(mask >> first) == 0) continue;
    alignas(64) i32 flags[kGroupLanes];
#pragma GCC ivdep
    for (size_t i = 0; i < kGroupLanes; ++i) flags[i] = -i32{test(first + i)};
    const auto* quads = reinterpret_cast<const __m128i*>(flags);
    const __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(quads[0], quads[1]), _mm_packs_epi32(quads[2], quads[3]));
    found |= u64{u32(_mm_movemask_epi8(bytes))} << first;
  }
  return found & mask;
}

// Each bit of a mask as a word of all zeroes or all ones, for selecting without a branch.
inline PerLane<u32> spread(u64 mask) {
  PerLane<u32> words;
  for (size_t first = 0; first < kMaxWaveSize; first += kGroupLanes) {
    const u32 group = mask >> first;
    for (u32 i = 0; i < kGroupLanes; ++i) words[first + i] = -(group >> i & 1);
  }
  return words;
}

}  // namespace sim
