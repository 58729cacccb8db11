// CUB's block algorithms in which warps show: those with a warp-striped arrangement of items.
#pragma once

// clang-format off
#include <hipbuild/warp.h>
#include <hipbuild/cub/tiles.h>
// clang-format on

namespace hipbuild {

// The index, in the block's items, of a thread's `item`th in the warp-striped arrangement.
template <int Items>
HIPBUILD_DEVICE_INLINE int warp_striped_index(int thread, int item, int stripe = warp_size) {
  return thread / warp_size * warp_size * Items + item * stripe + thread % warp_size;
}

// rocPRIM transposes by waves only in blocks of whole waves. The other way gives the same result.
template <class Algorithm>
constexpr Algorithm transposition(Algorithm asked, int threads, Algorithm by_warp,
                                  Algorithm by_block) {
  return asked == by_warp && threads % 64 != 0 ? by_block : asked;
}

}  // namespace hipbuild

BEGIN_HIPCUB_NAMESPACE

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int = 0>
using BlockLoad = hipbuild::GuardedLoad<
    WaveBlockLoad<T, X, Items,
                  hipbuild::transposition(Algorithm, (X * Y * Z), BLOCK_LOAD_WARP_TRANSPOSE,
                                          BLOCK_LOAD_TRANSPOSE),
                  Y, Z>>;

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
using BlockStore = hipbuild::GuardedStore<
    WaveBlockStore<T, X, Items,
                   hipbuild::transposition(Algorithm, (X * Y * Z), BLOCK_STORE_WARP_TRANSPOSE,
                                           BLOCK_STORE_TRANSPOSE),
                   Y, Z>>;

template <class T, int Items, class Iterator>
HIPBUILD_DEVICE_INLINE void LoadDirectWarpStriped(int thread, Iterator block, T (&items)[Items],
                                                  int valid = __INT_MAX__) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    int index = hipbuild::warp_striped_index<Items>(thread, item);
    if (index < valid) items[item] = block[index];
  }
}

template <class T, class Default, int Items, class Iterator>
HIPBUILD_DEVICE_INLINE void LoadDirectWarpStriped(int thread, Iterator block, T (&items)[Items],
                                                  int valid, Default beyond) {
  for (T& item : items) item = beyond;
  LoadDirectWarpStriped(thread, block, items, valid);
}

template <class T, int Items, class Iterator>
HIPBUILD_DEVICE_INLINE void StoreDirectWarpStriped(int thread, Iterator block, T (&items)[Items],
                                                   int valid = __INT_MAX__) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    int index = hipbuild::warp_striped_index<Items>(thread, item);
    if (index < valid) block[index] = items[item];
  }
}

template <class T, int X, int Items, bool TimeSlicing = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public WaveBlockExchange<T, X, Items, TimeSlicing, Y, Z> {
  static constexpr int stripe = X * Y * Z < hipbuild::warp_size ? X * Y * Z : hipbuild::warp_size;

 public:
  using WaveBlockExchange<T, X, Items, TimeSlicing, Y, Z>::WaveBlockExchange;

  template <class Output>
  __device__ void WarpStripedToBlocked(T (&input)[Items], Output (&output)[Items]) {
    int ranks[Items];
    for (int item = 0; item < Items; ++item) {
      ranks[item] = hipbuild::warp_striped_index<Items>(RowMajorTid(X, Y, Z), item, stripe);
    }
    this->ScatterToBlocked(input, output, ranks);
  }

  template <class Output>
  __device__ void BlockedToWarpStriped(T (&input)[Items], Output (&output)[Items]) {
    int ranks[Items], thread = RowMajorTid(X, Y, Z), lane = thread % hipbuild::warp_size;
    for (int item = 0; item < Items; ++item) {
      int index = lane * Items + item;
      ranks[item] = (thread - lane + index % stripe) * Items + index / stripe;
    }
    this->ScatterToBlocked(input, output, ranks);
  }

  __device__ void WarpStripedToBlocked(T (&items)[Items]) { WarpStripedToBlocked(items, items); }
  __device__ void BlockedToWarpStriped(T (&items)[Items]) { BlockedToWarpStriped(items, items); }
};

template <int X, int Bits, bool Descending, BlockScanAlgorithm Scan = BLOCK_SCAN_WARP_SCANS,
          int Y = 1, int Z = 1, int = 0>
class BlockRadixRankMatch : public WaveBlockRadixRankMatch<X, Bits, Descending, Scan, Y, Z> {
  static_assert(!hipbuild::waves_are_split || X == 0,
                "this ranks keys that are striped over 64-lane waves; use cub::BlockRadixRank");

 public:
  using WaveBlockRadixRankMatch<X, Bits, Descending, Scan, Y, Z>::WaveBlockRadixRankMatch;
};

END_HIPCUB_NAMESPACE
