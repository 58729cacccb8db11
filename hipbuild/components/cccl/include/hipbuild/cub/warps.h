// CUB's warp algorithms and lane functions.
#pragma once

// clang-format off
#include <hipbuild/warp.h>
#include <hipbuild/cub/tiles.h>
// clang-format on

namespace hipbuild {

template <int Threads>
struct logical_warp {
  // rocPRIM would take such a warp to start with the wave, even in the wave's upper half.
  static_assert((Threads & (Threads - 1)) == 0 || !waves_are_split,
                "on GPUs with 64-lane waves, a logical warp's size must be a power of two");
  static constexpr int threads = Threads;
};

}  // namespace hipbuild

BEGIN_HIPCUB_NAMESPACE

template <class T, int Threads = hipbuild::warp_size, int = 0>
using WarpReduce = WaveReduce<T, hipbuild::logical_warp<Threads>::threads>;

template <class T, int Threads = hipbuild::warp_size, int = 0>
using WarpScan = WaveScan<T, hipbuild::logical_warp<Threads>::threads>;

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT,
          int Threads = hipbuild::warp_size, int = 0>
using WarpLoad = hipbuild::GuardedLoad<WaveLoad<T, Items, Algorithm, Threads>>;

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT,
          int Threads = hipbuild::warp_size, int = 0>
using WarpStore = hipbuild::GuardedStore<WaveStore<T, Items, Algorithm, Threads>>;

// The last parameters choose between two ways to the same result.
template <class T, int Items, int Threads = hipbuild::warp_size, int = 0, int = 0>
using WarpExchange = WaveExchange<T, Items, Threads>;

template <class Key, int Items, int Threads = hipbuild::warp_size, class Value = NullType, int = 0>
using WarpMergeSort = WaveMergeSort<Key, Items, Threads, Value>;

HIPBUILD_DEVICE_INLINE unsigned LaneId() { return hipbuild::lane_id(); }

HIPBUILD_DEVICE_INLINE unsigned WarpId() {
  return unsigned(RowMajorTid(blockDim.x, blockDim.y, blockDim.z)) / hipbuild::warp_size;
}

HIPBUILD_DEVICE_INLINE hipbuild::lane_mask LaneMaskLt() { return hipbuild::lanes_below(); }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask LaneMaskLe() { return LaneMaskLt() << 1 | 1; }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask LaneMaskGt() { return hipbuild_lanemask_gt(); }
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask LaneMaskGe() {
  return LaneMaskGt() | (LaneMaskLt() + 1);
}

template <int Threads, int = 0>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask WarpMask(unsigned warp) {
  bool several = (Threads & (Threads - 1)) == 0 && Threads < hipbuild::warp_size;
  return hipbuild::first_lanes(Threads) << (several ? warp * Threads : 0);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int WARP_ANY(int predicate, Mask mask) {
  return ::__any_sync(mask, predicate);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE int WARP_ALL(int predicate, Mask mask) {
  return ::__all_sync(mask, predicate);
}

template <class Mask>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask WARP_BALLOT(int predicate, Mask mask) {
  return ::__ballot_sync(mask, predicate);
}

// Its name in translated files, because PyTorch has a WARP_BALLOT too.
template <class Mask>
HIPBUILD_DEVICE_INLINE hipbuild::lane_mask hipbuild_WARP_BALLOT(int predicate, Mask mask) {
  return ::__ballot_sync(mask, predicate);
}

// hipCUB's ignore the first and the last thread.
template <int Threads, class T, class Mask>
HIPBUILD_DEVICE_INLINE T ShuffleUp(T value, int offset, int first_thread, Mask) {
  bool inside = int(LaneId() % Threads) - offset >= first_thread % Threads;
  return hipbuild::read_lane(value, LaneId() - (inside ? offset : 0));
}

template <int Threads, class T, class Mask>
HIPBUILD_DEVICE_INLINE T ShuffleDown(T value, int offset, int last_thread, Mask) {
  bool inside = int(LaneId() % Threads) + offset <= last_thread % Threads;
  return hipbuild::read_lane(value, LaneId() + (inside ? offset : 0));
}

END_HIPCUB_NAMESPACE
