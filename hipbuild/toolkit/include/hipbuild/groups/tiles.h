// Tiles: aligned runs of a block's threads, of a size known at compile time.
#pragma once

#include <hipbuild/groups/blocks.h>

namespace hipbuild {

template <unsigned Size>
class warp_tile : public cooperative_groups::thread_group {
 public:
  __device__ warp_tile(unsigned meta_rank, unsigned meta_size)
      : thread_group({group_kind::lanes, own_run<Size>(), meta_rank, meta_size}) {}

  static __device__ void sync() { sync_lanes(own_run<Size>()); }
  static __device__ unsigned thread_rank() { return wave_lane_id() & (Size - 1); }
  __device__ unsigned meta_group_rank() const { return state_.meta_rank; }
  __device__ unsigned meta_group_size() const { return state_.meta_size; }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    return shuffle(meeting::at, own_run<Size>(), value, source_at(rank, Size));
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return shuffle(meeting::up, own_run<Size>(), value, source_up(delta, Size));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return shuffle(meeting::down, own_run<Size>(), value, source_down(delta, Size));
  }
  template <class T>
  __device__ T shfl_xor(T value, unsigned bits) const {
    return shuffle(meeting::butterfly, own_run<Size>(), value, source_xor(bits, Size));
  }

  __device__ int any(int predicate) const { return ::__any_sync(state_.lanes, predicate); }
  __device__ int all(int predicate) const { return ::__all_sync(state_.lanes, predicate); }
  __device__ lane_mask ballot(int predicate) const {
    return ::__ballot_sync(state_.lanes, predicate) >> first();
  }
  template <class T>
  __device__ lane_mask match_any(T value) const {
    return peers(state_.lanes, value) >> first();
  }
  template <class T>
  __device__ lane_mask match_all(T value, int& predicate) const {
    return ::__match_all_sync(state_.lanes, value, &predicate) >> first();
  }

 private:
  static __device__ unsigned first() { return lane_id() & ~(Size - 1); }
};

// The hardware's only barrier spans the block, so a tile of several warps counts its arrivals in
// shared memory. Tile `i` of `Size` threads has counter `1024 / Size + i`.
HIPBUILD_DEVICE_INLINE unsigned* tile_counters() {
  __shared__ unsigned counters[32];
  return counters;
}

HIPBUILD_DEVICE_INLINE void reset_tile_counters() {
  __syncthreads();
  if (rank_in_block() < 32) tile_counters()[rank_in_block()] = 0;
  __syncthreads();
}

template <unsigned Size>
class multi_warp_tile {
 public:
  __device__ multi_warp_tile(unsigned meta_rank, unsigned meta_size)
      : meta_rank_(meta_rank), meta_size_(meta_size) {}

  static __device__ void sync() {
    // A wave lies in one tile and waits as a whole, which the compiler cannot tell by itself.
    unsigned* counter =
        tile_counters() + __builtin_amdgcn_readfirstlane(1024 + rank_in_block()) / Size;
    unsigned before =
        __hip_atomic_fetch_add(counter, 1u, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_WORKGROUP);
    unsigned round = __builtin_amdgcn_readfirstlane(before / Size);
    while (__hip_atomic_load(counter, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) / Size ==
           round) {
      __builtin_amdgcn_s_sleep(1);
    }
  }

  static __device__ unsigned thread_rank() { return rank_in_block() & (Size - 1); }
  __device__ unsigned meta_group_rank() const { return meta_rank_; }
  __device__ unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    return fold_warps(from_member(own_run<warp_size>(), value, rank), rank % Size / warp_size + 1,
                      [](T, T later) { return later; });
  }
  __device__ int any(int predicate) const {
    return fold_warps(::__any_sync(own_run<warp_size>(), predicate) != 0, Size / warp_size,
                      [](bool a, bool b) { return a || b; });
  }
  __device__ int all(int predicate) const { return !any(!predicate); }

  // Combines what the last lane of each of the tile's first `count` warps holds, or the first
  // warp's alone if `count` is 0. Every thread of the tile must call it.
  template <class T, class Op>
  static __device__ T fold_warps(T value, unsigned count, Op&& op) {
    __shared__ __attribute__((aligned(alignof(T)))) char memory[1024 / warp_size * sizeof(T)];
    T* slots = reinterpret_cast<T*>(memory) + (rank_in_block() & ~(Size - 1)) / warp_size;
    if (lane_id() == warp_size - 1) slots[thread_rank() / warp_size] = value;
    sync();
    T result = slots[0];
    for (unsigned warp = 1; warp < count; ++warp) result = op(result, slots[warp]);
    sync();
    return result;
  }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned Size, bool = (Size > warp_size)>
struct tile_kind {
  using type = warp_tile<Size>;
};

template <unsigned Size>
struct tile_kind<Size, true> {
  using type = multi_warp_tile<Size>;
};

}  // namespace hipbuild

namespace cooperative_groups {

// Lets unqualified calls with a tile find the functions of this namespace.
struct any_tile {};

namespace __v1 {

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public hipbuild::tile_kind<Size>::type, public any_tile {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size must be a power of two, at most 1024");

 public:
  __device__ thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : hipbuild::tile_kind<Size>::type(meta_rank, meta_size) {}

  static __device__ constexpr unsigned num_threads() { return Size; }
  static __device__ constexpr unsigned size() { return Size; }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  using thread_block_tile<Size, void>::thread_block_tile;

  static __device__ unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
  static __device__ unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};

}  // namespace __v1

HIPBUILD_DEVICE_INLINE thread_block_tile<1> this_thread() { return {0, 1}; }

}  // namespace cooperative_groups
