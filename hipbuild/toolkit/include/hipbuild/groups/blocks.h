// The group of any kind, and the groups that a launch makes: blocks and the grid.
#pragma once

#include <hipbuild/warp.h>

namespace hipbuild {

enum class group_kind { lanes, block, grid };

HIPBUILD_DEVICE_INLINE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

HIPBUILD_DEVICE_INLINE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

HIPBUILD_DEVICE_INLINE unsigned long long grid_blocks() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}

HIPBUILD_DEVICE_INLINE unsigned long long rank_of_block() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// As on NVIDIA GPUs, the kernel aborts unless it was launched with cudaLaunchCooperativeKernel.
HIPBUILD_DEVICE_INLINE void sync_grid() {
  if (!__ockl_grid_is_valid()) __builtin_trap();
  __ockl_grid_sync();
}

struct group_state {
  group_kind kind;
  lane_mask lanes;
  unsigned meta_rank, meta_size;
};

template <class Group>
HIPBUILD_DEVICE_INLINE const group_state& state_of(const Group& group) {
  return group.state_;
}

}  // namespace hipbuild

namespace cooperative_groups {

class thread_group {
 public:
  __device__ explicit thread_group(hipbuild::group_state state) : state_(state) {}

  __device__ unsigned long long num_threads() const {
    if (state_.kind == hipbuild::group_kind::lanes) return hipbuild::count_lanes(state_.lanes);
    return hipbuild::block_size() * (is_grid() ? hipbuild::grid_blocks() : 1);
  }
  __device__ unsigned long long size() const { return num_threads(); }

  __device__ unsigned long long thread_rank() const {
    if (state_.kind == hipbuild::group_kind::lanes) {
      return hipbuild::count_lanes(state_.lanes & hipbuild::lanes_below());
    }
    return hipbuild::rank_in_block() +
           (is_grid() ? hipbuild::rank_of_block() * hipbuild::block_size() : 0);
  }

  __device__ void sync() const {
    switch (state_.kind) {
      case hipbuild::group_kind::lanes:
        return hipbuild::sync_lanes(state_.lanes);
      case hipbuild::group_kind::block:
        return __syncthreads();
      case hipbuild::group_kind::grid:
        return hipbuild::sync_grid();
    }
  }

 protected:
  template <class Group>
  friend __device__ const hipbuild::group_state& hipbuild::state_of(const Group&);

  hipbuild::group_state state_;

 private:
  __device__ bool is_grid() const { return state_.kind == hipbuild::group_kind::grid; }
};

// libcu++ declares blocks and their tiles in this namespace, where NVIDIA has them.
namespace __v1 {

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __device__ thread_block() : thread_group({hipbuild::group_kind::block, 0, 0, 1}) {}

  static __device__ void sync() { __syncthreads(); }
  static __device__ arrival_token barrier_arrive() { return {}; }
  static __device__ void barrier_wait(arrival_token&&) { sync(); }

  static __device__ unsigned num_threads() { return hipbuild::block_size(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ unsigned thread_rank() { return hipbuild::rank_in_block(); }
  static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __device__ dim3 group_dim() { return dim_threads(); }
};

}  // namespace __v1

using namespace __v1;

class grid_group : public thread_group {
 public:
  struct arrival_token {};

  __device__ grid_group() : thread_group({hipbuild::group_kind::grid, 0, 0, 1}) {}

  static __device__ bool is_valid() { return __ockl_grid_is_valid(); }
  static __device__ void sync() { hipbuild::sync_grid(); }
  static __device__ arrival_token barrier_arrive() { return {}; }
  static __device__ void barrier_wait(arrival_token&&) { sync(); }

  static __device__ unsigned long long num_blocks() { return hipbuild::grid_blocks(); }
  static __device__ unsigned long long block_rank() { return hipbuild::rank_of_block(); }
  static __device__ unsigned long long num_threads() {
    return num_blocks() * hipbuild::block_size();
  }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * hipbuild::block_size() + hipbuild::rank_in_block();
  }
  static __device__ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static __device__ dim3 group_dim() { return dim_blocks(); }
  static __device__ dim3 block_index() { return thread_block::group_index(); }
  static __device__ dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static __device__ dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

// Tiles of several warps bring their own shared memory.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

HIPBUILD_DEVICE_INLINE thread_block this_thread_block() { return {}; }

template <unsigned MaxBlockSize>
HIPBUILD_DEVICE_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

HIPBUILD_DEVICE_INLINE grid_group this_grid() { return {}; }

class __attribute__((
    unavailable("AMD GPUs have no clusters of blocks; use blocks or the grid"))) cluster_group;
__device__ thread_block this_cluster()
    __attribute__((unavailable("AMD GPUs have no clusters of blocks; use blocks or the grid")));
__device__ grid_group this_multi_grid()
    __attribute__((unavailable("a grid cannot span GPUs; synchronise them with events")));

template <class Group>
HIPBUILD_DEVICE_INLINE void sync(const Group& group) {
  group.sync();
}

template <class Group>
HIPBUILD_DEVICE_INLINE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
HIPBUILD_DEVICE_INLINE auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Args>
HIPBUILD_DEVICE_INLINE void invoke_one(const Group& group, Function&& function, Args&&... args) {
  if (group.thread_rank() == 0) static_cast<Function&&>(function)(static_cast<Args&&>(args)...);
}

template <class Group, class Function, class... Args>
HIPBUILD_DEVICE_INLINE auto invoke_one_broadcast(const Group& group, Function&& function,
                                                 Args&&... args)
    -> decltype(group.shfl(function(static_cast<Args&&>(args)...), 0)) {
  decltype(group.shfl(function(static_cast<Args&&>(args)...), 0)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Args&&>(args)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
