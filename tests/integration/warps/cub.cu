// CUB's algorithms in which the warp's width shows.
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/util_arch.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#include "check.cuh"

using namespace cub;

constexpr int THREADS = 96, ITEMS = 2;
__device__ int memory[2][THREADS * ITEMS];

__global__ void warp_algorithms() {
  int rank = thread_rank(), lane = rank % 32, warp = rank / 32;
  __shared__ WarpReduce<int>::TempStorage reduce[3];
  __shared__ WarpScan<int>::TempStorage scan[3];
  __shared__ WarpMergeSort<int, ITEMS>::TempStorage sort[3];
  for (int round = 0; round <= warp; ++round) {
    int sum = WarpReduce<int>(reduce[warp]).Sum(rank);
    int some = WarpReduce<int>(reduce[warp]).Sum(1, 5 + warp);
    int segment = WarpReduce<int>(reduce[warp]).HeadSegmentedSum(1, lane % 20 == 0);
    CHECK(lane != 0 || (sum == 496 + 1024 * warp && some == 5 + warp));
    CHECK(lane % 20 != 0 || segment == (lane ? 12 : 20));
    int before, total;
    WarpScan<int>(scan[warp]).ExclusiveSum(warp + 1, before, total);
    CHECK(before == lane * (warp + 1) && total == 32 * (warp + 1));
    CHECK(WarpScan<int>(scan[warp]).Broadcast(rank, 3) == warp * 32 + 3);
  }
  int keys[ITEMS] = {-2 * lane, -2 * lane - 1};
  WarpMergeSort<int, ITEMS>(sort[warp]).Sort(keys, [](int a, int b) { return a < b; });
  CHECK(keys[0] == 2 * lane - 63 && keys[1] == 2 * lane - 62);
}

__global__ void warp_movement() {
  using Load = WarpLoad<int, ITEMS, WARP_LOAD_TRANSPOSE>;
  using Store = WarpStore<int, ITEMS, WARP_STORE_STRIPED>;
  using Exchange = WarpExchange<int, ITEMS>;
  __shared__ Load::TempStorage load[3];
  __shared__ Store::TempStorage store[3];
  __shared__ Exchange::TempStorage exchange[3];
  int rank = thread_rank(), warp = rank / 32, items[ITEMS] = {2 * rank, 2 * rank + 1};
  int* own = memory[blockIdx.x] + warp * 64;
  Exchange(exchange[warp]).BlockedToStriped(items, items);
  CHECK(items[1] == warp * 64 + 32 + rank % 32);
  Store(store[warp]).Store(own, items);
  __syncwarp();
  Load(load[warp]).Load(own, items);
  CHECK(items[0] == 2 * rank && items[1] == 2 * rank + 1);

  CHECK(ShuffleUp<32>(rank, 2, 4, ~0u) == (rank % 32 >= 6 ? rank - 2 : rank));
  CHECK(ShuffleDown<32>(rank, 2, 9, ~0u) == (rank % 32 <= 7 ? rank + 2 : rank));
  CHECK(ShuffleIndex<32>(rank, 1, ~0u) == warp * 32 + 1 && WarpMask<8>(1) == 0xff00);
#if CUB_VERSION < 300000
  CHECK(CUB_PTX_WARP_THREADS == 32 && LaneId() == rank % 32 && WarpId() == warp);
  CHECK(LaneMaskGe() == ~0u << rank % 32 && WARP_BALLOT(rank % 33 == 0, ~0u) == 1u << warp);
#endif
}

// Three warps are a wave and a half.
__global__ void block_algorithms() {
  using Load = BlockLoad<int, THREADS, ITEMS, BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = BlockStore<int, THREADS, ITEMS, BLOCK_STORE_WARP_TRANSPOSE>;
  using Exchange = BlockExchange<int, THREADS, ITEMS>;
  __shared__ Load::TempStorage load;
  __shared__ Store::TempStorage store;
  __shared__ Exchange::TempStorage exchange;
  __shared__ BlockReduce<int, THREADS>::TempStorage reduce;
  __shared__ BlockScan<int, THREADS>::TempStorage scan;
  int rank = thread_rank(), striped = rank / 32 * 64 + rank % 32;
  int *own = memory[blockIdx.x], items[ITEMS] = {2 * rank, 2 * rank + 1};
  Store(store).Store(own, items);
  __syncthreads();
  LoadDirectWarpStriped(rank, own, items);
  CHECK(items[0] == striped && items[1] == striped + 32);
  Exchange(exchange).WarpStripedToBlocked(items, items);
  CHECK(items[0] == 2 * rank && items[1] == 2 * rank + 1);
  __syncthreads();
  Exchange(exchange).BlockedToWarpStriped(items, items);
  CHECK(items[0] == striped && items[1] == striped + 32);
  StoreDirectWarpStriped(rank, own, items);
  __syncthreads();
  Load(load).Load(own, items, 101, -1);
  CHECK(items[1] == (rank < 50 ? 2 * rank + 1 : -1));

  __syncthreads();
  Load(load).Load(own, items, -3, -1);
  CHECK(items[0] == -1);
  __syncthreads();
  Store(store).Store(own, items, -3);
  StoreDirectBlocked(rank, own, items, -3);
  __syncthreads();
  LoadDirectStriped<THREADS>(rank, own, items, -3, -2);
  CHECK(items[0] == -2 && own[rank] == rank);
  LoadDirectBlocked(rank, own, items);
  CHECK(items[1] == 2 * rank + 1);

  int before, sum = BlockReduce<int, THREADS>(reduce).Sum(rank);
  BlockScan<int, THREADS>(scan).ExclusiveSum(1, before);
  CHECK(before == rank && (rank != 0 || sum == 95 * 48));
}

int main() {
  RUN(warp_algorithms, THREADS);
  RUN(warp_movement, THREADS);
  RUN(block_algorithms, THREADS);
}
