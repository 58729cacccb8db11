// Groups of any lanes of one warp.
#pragma once

#include <hipbuild/groups/blocks.h>

namespace cooperative_groups {

class coalesced_group : public thread_group {
 public:
  __device__ coalesced_group(hipbuild::lane_mask lanes, unsigned meta_rank, unsigned meta_size)
      : thread_group({hipbuild::group_kind::lanes, lanes, meta_rank, meta_size}) {}

  __device__ void sync() const { hipbuild::sync_lanes(state_.lanes); }

  __device__ unsigned num_threads() const { return hipbuild::count_lanes(state_.lanes); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const {
    return hipbuild::count_lanes(state_.lanes & hipbuild::lanes_below());
  }
  __device__ unsigned meta_group_rank() const { return state_.meta_rank; }
  __device__ unsigned meta_group_size() const { return state_.meta_size; }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    return hipbuild::from_member(state_.lanes, value, hipbuild::nth_lane(state_.lanes, rank));
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  __device__ int any(int predicate) const { return ::__any_sync(state_.lanes, predicate); }
  __device__ int all(int predicate) const { return ::__all_sync(state_.lanes, predicate); }
  __device__ hipbuild::lane_mask ballot(int predicate) const {
    return by_rank(::__ballot_sync(state_.lanes, predicate));
  }
  template <class T>
  __device__ hipbuild::lane_mask match_any(T value) const {
    return by_rank(hipbuild::peers(state_.lanes, value));
  }
  template <class T>
  __device__ hipbuild::lane_mask match_all(T value, int& predicate) const {
    return by_rank(::__match_all_sync(state_.lanes, value, &predicate));
  }

 private:
  // From a bit for each lane to a bit for each member.
  __device__ hipbuild::lane_mask by_rank(hipbuild::lane_mask lanes) const {
    hipbuild::lane_mask ranks = 0, bit = 1;
    for (hipbuild::lane_mask rest = state_.lanes; rest != 0; rest &= rest - 1, bit <<= 1) {
      if (lanes & rest & -rest) ranks |= bit;
    }
    return ranks;
  }
};

HIPBUILD_DEVICE_INLINE coalesced_group coalesced_threads() {
  return {hipbuild::ballot(true), 0, 1};
}

}  // namespace cooperative_groups
