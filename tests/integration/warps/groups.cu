// Cooperative groups, against their definitions in terms of a thread's rank.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "check.cuh"

namespace cg = cooperative_groups;

// Neither commutative nor a number, so the order of a scan's operands shows.
struct Range {
  int first, last;
};

template <class Group>
__device__ void collectives(const Group& group, int size, int rank) {
  auto join = [](Range a, Range b) { return Range{a.first, b.last}; };
  CHECK(group.size() == size && group.thread_rank() == rank);
  CHECK(group.shfl(rank * 1.5, size - 1) == (size - 1) * 1.5);
  CHECK(group.any(rank == size - 1) && !group.any(0));
  CHECK(group.all(1) && !group.all(rank != size - 1));
  CHECK(cg::reduce(group, rank + 1, cg::plus<int>()) == size * (size + 1) / 2);
  CHECK(cg::reduce(group, -1.f * rank, cg::less<float>()) == 1 - size);
  CHECK(cg::inclusive_scan(group, 2) == 2 * rank + 2 && cg::exclusive_scan(group, 2) == 2 * rank);
  Range range = cg::inclusive_scan(group, Range{rank, rank}, join);
  CHECK(range.first == 0 && range.last == rank);
  CHECK(cg::invoke_one_broadcast(
            group, [](int x) { return x; }, 7) == 7);
}

template <class Group>
__device__ void within_warp(const Group& group, int size, int rank) {
  unsigned everyone = ~0u >> (32 - size);
  int agreed;
  collectives(group, size, rank);
  CHECK(group.shfl_up(rank, 2) == (rank >= 2 ? rank - 2 : rank));
  CHECK(group.shfl_down(rank, 2) == (rank + 2 < size ? rank + 2 : rank));
  CHECK(group.ballot(rank % 2) == (0xaaaaaaaa & everyone));
  CHECK(group.match_any(rank / 2) == (3u << (rank & ~1) & everyone));
  CHECK(group.match_all(5, agreed) == everyone && agreed);
}

__device__ int sum_by_shared_memory(cg::thread_group group, int* cells) {
  int* mine = cells + thread_rank() - group.thread_rank();
  mine[group.thread_rank()] = 1;
  group.sync();
  int sum = 0;
  for (int i = 0; i < group.size(); ++i) sum += mine[i];
  cg::sync(group);
  return sum;
}

__global__ void blocks_and_grid() {
  __shared__ int cells[96];
  cg::thread_block block = cg::this_thread_block();
  cg::grid_group grid = cg::this_grid();
  CHECK(block.size() == 96 && block.thread_rank() == thread_rank());
  CHECK(block.thread_index().y == threadIdx.y && block.group_index().x == blockIdx.x);
  CHECK(grid.size() == 192 && grid.thread_rank() == blockIdx.x * 96 + thread_rank());
  CHECK(grid.num_blocks() == 2 && grid.block_rank() == blockIdx.x);
  CHECK(sum_by_shared_memory(block, cells) == 96);
  CHECK(sum_by_shared_memory(cg::tiled_partition(block, 8), cells) == 8);
  CHECK(sum_by_shared_memory(cg::tiled_partition<32>(block), cells) == 32);
  CHECK(sum_by_shared_memory(cg::this_thread(), cells) == 1);
}

__global__ void tiles() {
  int rank = thread_rank();
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::thread_block_tile<4> quad = cg::tiled_partition<4>(warp);
  within_warp(warp, 32, rank % 32);
  within_warp(quad, 4, rank % 4);
  CHECK(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == 3);
  CHECK(quad.meta_group_rank() == rank % 32 / 4 && quad.meta_group_size() == 8);
  CHECK(quad.shfl_xor(rank, 3) == (rank ^ 3));
}

__global__ void large_tiles() {
  __shared__ cg::block_tile_memory<256> memory;
  auto half = cg::tiled_partition<128>(cg::this_thread_block(memory));
  auto quarter = cg::tiled_partition<64>(half);
  for (int round = 0; round <= half.meta_group_rank(); ++round) {
    collectives(half, 128, thread_rank() % 128);
    collectives(quarter, 64, thread_rank() % 64);
  }
}

__global__ void partitions() {
  int lane = thread_rank() % 32, ways = thread_rank() / 32 + 2;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group part = cg::labeled_partition(warp, lane % ways);
  int size = (32 - lane % ways + ways - 1) / ways, rank = lane / ways;
  within_warp(part, size, rank);
  CHECK(part.meta_group_rank() == lane % ways && part.meta_group_size() == ways);

  cg::coalesced_group side = cg::binary_partition(part, rank >= 3);
  CHECK(side.size() == (rank >= 3 ? size - 3 : 3) && side.meta_group_rank() == (rank >= 3));
  cg::coalesced_group pair = cg::tiled_partition(part, 2);
  CHECK(pair.thread_rank() == rank % 2 && pair.shfl(rank, 0) == (rank & ~1));
  if (lane % 5 == 1) {
    cg::coalesced_group active = cg::coalesced_threads();
    CHECK(active.size() == 7 && active.thread_rank() == lane / 5);
  }
}

__global__ void atomic_forms() {
  __shared__ int total, next, stored, taken[96];
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  cg::invoke_one(block, [] { total = next = 0; });
  taken[thread_rank()] = 0;
  block.sync();
  cuda::atomic_ref<int, cuda::thread_scope_block> sum(total), counter(next);
  cg::reduce_update_async(warp, sum, 2, cg::plus<int>());
  cg::reduce_store_async(warp, &stored, int(warp.thread_rank()), cg::greater<int>());
  taken[cg::exclusive_scan_update(warp, counter, 1)] = 1;
  block.sync();
  CHECK(total == 192 && stored == 31 && next == 96 && taken[thread_rank()] == 1);
}

__device__ const char text[] = "0123456789abcdefghijklmnopqrstuvwxyz";

__global__ void copies() {
  __shared__ __align__(16) char bytes[48];
  cg::thread_block block = cg::this_thread_block();
  if (thread_rank() == 0) bytes[33] = bytes[44] = '!';
  block.sync();
  cg::memcpy_async(block, bytes, text + 1, 33);
  cg::memcpy_async(block, bytes + 40, 4, text, 9);
  cg::wait(block);
  CHECK(bytes[0] == '1' && bytes[32] == 'x' && bytes[33] == '!');
  CHECK(bytes[43] == '3' && bytes[44] == '!');
}

int main() {
  RUN(blocks_and_grid, 16, 6);
  RUN(tiles, 16, 6);
  RUN(large_tiles, 256);
  RUN(partitions, 96);
  RUN(atomic_forms, 96);
  RUN(copies, 5);
}
