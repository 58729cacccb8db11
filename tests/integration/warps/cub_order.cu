// CUB's promises about the order of operands, callbacks and partial tiles, in blocks of any size.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "check.cuh"

using namespace cub;

// Only neighbours in the right order join.
struct Span {
  int first, last;
  __device__ bool is(int a, int b) const { return first == a && last == b; }
};

struct Join {
  __device__ Span operator()(Span a, Span b) const {
    return a.last + 1 == b.first ? Span{a.first, b.last} : Span{-9, -9};
  }
};

template <class T>
struct Prefix {
  T prefix, aggregate;
  int calls;
  __device__ T operator()(T all) {
    return aggregate = all, ++calls, thread_rank() == 0 ? prefix : T{};
  }
};

// Each use has storage of its own, after a barrier.
template <class Algorithm>
__device__ Algorithm fresh() {
  __shared__ typename Algorithm::TempStorage storage;
  __syncthreads();
  return Algorithm(storage);
}

template <int X, BlockReduceAlgorithm Algorithm, int Y = 1>
__global__ void reduce() {
  using Spans = BlockReduce<Span, X, Algorithm, Y>;
  int rank = thread_rank();
  Span pair[] = {{2 * rank, 2 * rank}, {2 * rank + 1, 2 * rank + 1}};
  Span all = fresh<Spans>().Reduce(pair, Join());
  CHECK(rank || all.is(0, 2 * X * Y - 1));
#pragma unroll 1
  for (int valid : {1, 2, 31, 33, 65, X * Y - 1, X * Y, 5000}) {
    Span some = fresh<Spans>().Reduce(Span{rank, rank}, Join(), valid);
    CHECK(rank || some.is(0, min(valid, X * Y) - 1));
  }
}

template <int X>
__global__ void commutative_sum() {
  using Sums = BlockReduce<int, X, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>;
#pragma unroll 1
  for (int valid : {1, 33, 65, X, 5000}) {
    int sum = fresh<Sums>().Sum(1, valid);
    CHECK(thread_rank() || sum == min(valid, X));
  }
}

template <int X, BlockScanAlgorithm Algorithm, int Y = 1>
__global__ void scan() {
  using Spans = BlockScan<Span, X, Algorithm, Y>;
  using Sums = BlockScan<int, X, Algorithm, Y>;
  constexpr int last = X * Y - 1;
  int rank = thread_rank(), sum;
  Span mine{rank, rank}, start{-1, -1}, out, all, outs[2];
  Span pair[] = {{2 * rank, 2 * rank}, {2 * rank + 1, 2 * rank + 1}};
  fresh<Spans>().InclusiveScan(mine, out, Join(), all);
  CHECK(out.is(0, rank) && all.is(0, last));
  fresh<Spans>().ExclusiveScan(mine, out, start, Join(), all);
  CHECK(out.is(-1, rank - 1) && all.is(0, last));
  fresh<Spans>().ExclusiveScan(pair, outs, start, Join(), all);
  CHECK(outs[0].is(-1, 2 * rank - 1) && outs[1].is(-1, 2 * rank) && all.is(0, 2 * last + 1));
  fresh<Spans>().InclusiveScan(pair, outs, start, Join(), all);
  CHECK(outs[1].is(-1, 2 * rank + 1) && all.is(0, 2 * last + 1));

  Prefix<Span> spans{start};
  fresh<Spans>().InclusiveScan(mine, out, Join(), spans);
  CHECK(out.is(-1, rank) && (rank >= 32 || spans.aggregate.is(0, last)));
  fresh<Spans>().ExclusiveScan(pair, outs, Join(), spans);
  CHECK(outs[0].is(-1, 2 * rank - 1) && outs[1].is(-1, 2 * rank));
  CHECK(spans.calls == (rank < 32 ? 2 : 0));
  Prefix<int> sums{7};
  int ones[] = {1, 1};
  fresh<Sums>().ExclusiveSum(1, sum, sums);
  fresh<Sums>().InclusiveSum(ones, ones, sums);
  CHECK(sum == 7 + rank && ones[1] == 9 + 2 * rank && sums.calls == (rank < 32 ? 2 : 0));
}

template <int Width>
__global__ void warps() {
  __shared__ typename WarpReduce<Span, Width>::TempStorage reduce[64 / Width];
  __shared__ typename WarpScan<Span, Width>::TempStorage scan[64 / Width];
  int lane = thread_rank() % Width, warp = thread_rank() / Width;
  WarpReduce<Span, Width> reducer(reduce[warp]);
  WarpScan<Span, Width> scanner(scan[warp]);
  Span mine{lane, lane}, start{-1, -1}, out, before, all;
  for (int valid : {1, 3, Width, 100}) {
    out = reducer.Reduce(mine, Join(), valid);
    CHECK(lane || out.is(0, min(valid, Width) - 1));
  }
  out = reducer.TailSegmentedReduce(mine, lane % 3 == 2, Join());
  CHECK(lane % 3 || out.is(lane, min(lane + 2, Width - 1)));
  out = reducer.HeadSegmentedReduce(mine, lane % 3 == 1, Join());
  CHECK(lane % 3 != 1 || out.is(lane, min(lane + 2, Width - 1)));
  scanner.Scan(mine, out, before, start, Join());
  CHECK(out.is(-1, lane) && before.is(-1, lane - 1));
  scanner.ExclusiveScan(mine, before, start, Join(), all);
  CHECK(before.is(-1, lane - 1) && all.is(0, Width - 1));
  scanner.ExclusiveScan(mine, before, Join(), all);
  CHECK((!lane || before.is(0, lane - 1)) && all.is(0, Width - 1));
  scanner.InclusiveScan(mine, out, start, Join(), all);
  CHECK(out.is(-1, lane) && all.is(0, Width - 1));
}

int main() {
  RUN((reduce<32, BLOCK_REDUCE_WARP_REDUCTIONS, 5>), 32, 5);
  RUN((reduce<100, BLOCK_REDUCE_RAKING>), 100);
  RUN((reduce<128, BLOCK_REDUCE_RAKING>), 128);
  RUN(commutative_sum<96>, 96);
  RUN((scan<20, BLOCK_SCAN_RAKING>), 20);
  RUN((scan<32, BLOCK_SCAN_RAKING, 5>), 32, 5);
  RUN((scan<100, BLOCK_SCAN_WARP_SCANS>), 100);
  RUN(warps<32>, 64);
  RUN(warps<8>, 64);
}
