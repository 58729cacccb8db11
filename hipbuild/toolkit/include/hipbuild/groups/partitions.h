// Ways to split a group.
#pragma once

#include <hipbuild/groups/coalesced.h>
#include <hipbuild/groups/tiles.h>

namespace hipbuild {

HIPBUILD_DEVICE_INLINE void prepare_large_tiles(const cooperative_groups::thread_block&) {
  reset_tile_counters();
}

// The counters were reset when the parent was made.
template <unsigned Size>
HIPBUILD_DEVICE_INLINE void prepare_large_tiles(
    const cooperative_groups::thread_block_tile<Size>&) {}

}  // namespace hipbuild

namespace cooperative_groups {

template <unsigned Size, class Parent>
HIPBUILD_DEVICE_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  using tile = thread_block_tile<Size, Parent>;
  // CUDA makes this a barrier for every tile of more than a warp.
  if (Size > hipbuild::warp_size) hipbuild::prepare_large_tiles(parent);
  return tile(tile::meta_group_rank(), tile::meta_group_size());
}

HIPBUILD_DEVICE_INLINE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const hipbuild::group_state& state = hipbuild::state_of(parent);
  if (size == 0 || size > hipbuild::warp_size || (size & (size - 1)) != 0) __builtin_trap();
  unsigned total = parent.size(), rank = parent.thread_rank(), first = rank & ~(size - 1);
  unsigned last = (total - first < size ? total : first + size) - 1;
  hipbuild::lane_mask lanes = hipbuild::first_lanes(last - first + 1)
                              << first % hipbuild::warp_size;
  if (state.kind == hipbuild::group_kind::lanes) {
    lanes = state.lanes & hipbuild::first_lanes(hipbuild::nth_lane(state.lanes, last) + 1) &
            ~hipbuild::first_lanes(hipbuild::nth_lane(state.lanes, first));
  }
  return {lanes, rank / size, (total + size - 1) / size};
}

template <class Group>
HIPBUILD_DEVICE_INLINE coalesced_group binary_partition(const Group& parent, bool predicate) {
  hipbuild::lane_mask all = hipbuild::state_of(parent).lanes;
  hipbuild::lane_mask ayes = ::__ballot_sync(all, predicate), own = predicate ? ayes : all & ~ayes;
  return own == all ? coalesced_group(all, 0, 1) : coalesced_group(own, predicate, 2);
}

template <class Group, class Label>
HIPBUILD_DEVICE_INLINE coalesced_group labeled_partition(const Group& parent, Label label) {
  hipbuild::lane_mask all = hipbuild::state_of(parent).lanes, own = hipbuild::peers(all, label);
  unsigned leader = hipbuild::lowest_lane(own);
  hipbuild::lane_mask leaders = ::__ballot_sync(all, leader == hipbuild::lane_id());
  return coalesced_group(own, hipbuild::count_lanes(leaders & hipbuild::first_lanes(leader)),
                         hipbuild::count_lanes(leaders));
}

template <class Group>
HIPBUILD_DEVICE_INLINE coalesced_group labeled_partition(const Group& parent, bool label) {
  return binary_partition(parent, label);
}

}  // namespace cooperative_groups
