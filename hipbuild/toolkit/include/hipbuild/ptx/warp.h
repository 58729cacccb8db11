// Instructions and special registers that involve the lanes of a warp.
#pragma once

#include <hipbuild/ptx/registers.h>
#include <hipbuild/warp.h>

namespace hipbuild {
namespace ptx {

constexpr lane_mask every_lane = ~lane_mask(0);

__host__ __device__ constexpr bool holds_lane_mask(int bytes) { return 8 * bytes >= warp_size; }

// Literals arrive as long long, and stand for 32 bits unless they need more.
template <class T>
HIPBUILD_PTX lane_mask member_mask(T mask) {
  const bool is_literal = std::is_same<T, long long>::value && extended(mask) >> 32 == 0;
  return is_literal ? members(unsigned(mask)) : members(mask);
}

HIPBUILD_PTX unsigned special_warp_sz() { return warp_size; }
HIPBUILD_PTX unsigned special_laneid() { return lane_id(); }
HIPBUILD_PTX unsigned special_warpid() { return thread_in_block() / warp_size; }
HIPBUILD_PTX unsigned special_nwarpid() { return 2048 / warp_size; }
HIPBUILD_PTX lane_mask special_lanemask_eq() { return lanes_below() + 1; }
HIPBUILD_PTX lane_mask special_lanemask_lt() { return lanes_below(); }
HIPBUILD_PTX lane_mask special_lanemask_le() { return 2 * lanes_below() + 1; }
HIPBUILD_PTX lane_mask special_lanemask_ge() { return first_lanes(warp_size) & ~lanes_below(); }
HIPBUILD_PTX lane_mask special_lanemask_gt() {
  return first_lanes(warp_size) & ~special_lanemask_le();
}

// `bounds` has the last lane of a segment in its low byte, and the mask of segments in the next.
template <class T, Modifier Mode>
HIPBUILD_PTX Flagged<T> op_shfl(T value, unsigned b, unsigned bounds, lane_mask mask = every_lane) {
  constexpr int lanes = warp_size - 1;
  // On 64 lanes, 31 still means the whole segment, and segments tile the whole warp.
  const int segment = (bounds >> 8 & lanes) | (bounds >> 8 & 31 ? lanes - 31 : 0);
  const int clamp = (bounds & 31) == 31 ? lanes : bounds & lanes;
  const int self = lane_id(), offset = b & lanes;
  const int limit = (self & segment) | (clamp & ~segment);
  const int source = Mode == kUp     ? self - offset
                     : Mode == kDown ? self + offset
                     : Mode == kBfly ? self ^ offset
                                     : (self & segment) | (offset & ~segment);
  const bool in_range = Mode == kUp ? source >= limit : source <= limit;
  constexpr meeting kind = Mode == kUp     ? meeting::up
                           : Mode == kDown ? meeting::down
                           : Mode == kBfly ? meeting::butterfly
                                           : meeting::at;
  return {shuffle(kind, mask, value, source_at(in_range ? source : self, warp_size)), in_range};
}

template <class T, Modifier... M>
HIPBUILD_PTX bool op_vote(bool a, lane_mask mask = every_lane) {
  return has<M...>(kAll)   ? ::__all_sync(mask, a)
         : has<M...>(kAny) ? ::__any_sync(mask, a)
                           : ::__uni_sync(mask, a);
}

template <class T, Modifier...>
HIPBUILD_PTX lane_mask op_ballot(bool a, lane_mask mask = every_lane) {
  return ::__ballot_sync(mask, a);
}

template <class T, Modifier...>
HIPBUILD_PTX lane_mask op_match_any(T a, lane_mask mask) {
  return ::__match_any_sync(mask, a);
}

template <class T, Modifier...>
HIPBUILD_PTX Flagged<lane_mask> op_match_all(T a, lane_mask mask) {
  int same;
  const lane_mask lanes = ::__match_all_sync(mask, a, &same);
  return {lanes, same != 0};
}

template <class T, Modifier Op>
HIPBUILD_PTX T op_redux(T a, lane_mask mask) {
  if constexpr (Op == kAdd) return ::__reduce_add_sync(mask, a);
  if constexpr (Op == kMin) return ::__reduce_min_sync(mask, a);
  if constexpr (Op == kMax) return ::__reduce_max_sync(mask, a);
  if constexpr (Op == kAnd) return ::__reduce_and_sync(mask, a);
  if constexpr (Op == kOr) return ::__reduce_or_sync(mask, a);
  return ::__reduce_xor_sync(mask, a);
}

template <class T>
HIPBUILD_PTX lane_mask op_activemask() {
  return ballot(true);
}

HIPBUILD_PTX Flagged<unsigned> op_elect(lane_mask mask) {
  const unsigned leader = lowest_lane(census(mask));
  return {leader, leader == lane_id()};
}

HIPBUILD_PTX void op_bar_warp(lane_mask mask) { sync_lanes(mask); }

}  // namespace ptx
}  // namespace hipbuild
