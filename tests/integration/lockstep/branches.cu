// Barriers and *_sync calls that threads reach in different branches.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "../warps/check.cuh"

namespace cg = cooperative_groups;
constexpr int THREADS = 128;

// Keeps the optimiser from making one arm of two.
__device__ int arms[4];
#define ARM(number) atomicAdd(&arms[number], 1)

__global__ void shuffles(int split) {
  int rank = threadIdx.x;
  double opposite = (rank ^ 31) + (31 - rank % 32 < split ? 0.5 : 1000.5);
  if (rank % 32 < split) {
    CHECK(__shfl_xor_sync(~0u, rank + 0.5, 31) == opposite);
    ARM(0);
  } else {
    CHECK(__shfl_xor_sync(~0u, rank + 1000.5, 31) == opposite);
  }
}

__global__ void a_source_that_drops_its_result(int) {
  if (threadIdx.x % 32 == 0) {
    __shfl_sync(~0u, 7 + threadIdx.x, 0);
  } else {
    CHECK(__shfl_sync(~0u, 0u, 0) == 7 + (threadIdx.x & ~31));
  }
}

__global__ void votes_in_a_switch(int) {
  switch (threadIdx.x % 4) {
    case 0:
      CHECK(__ballot_sync(~0u, true) == 0x55555555);
      ARM(0);
      break;
    case 2:
      ARM(1);
      CHECK(__ballot_sync(~0u, true) == 0x55555555);
      break;
    default:
      CHECK(__ballot_sync(~0u, false) == 0x55555555);
  }
}

__global__ void reductions_and_matches(int split) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  if (threadIdx.x % 32 < split) {
    CHECK(__reduce_add_sync(~0u, 1) == split + 2 * (32 - split));
    CHECK(__match_any_sync(~0u, threadIdx.x % 2) == 0x55555555u << threadIdx.x % 2);
    CHECK(cg::reduce(tile, 1, cg::plus<int>()) == 16);
    ARM(0);
  } else {
    CHECK(__reduce_add_sync(~0u, 2) == split + 2 * (32 - split));
    CHECK(__match_any_sync(~0u, threadIdx.x % 2) == 0x55555555u << threadIdx.x % 2);
    CHECK(cg::reduce(tile, 1, cg::plus<int>()) == 16);
  }
}

__device__ __noinline__ int exchange(int* slots, int value) {
  slots[threadIdx.x] = value;
  __syncwarp();
  return slots[threadIdx.x ^ 31];
}

__global__ void through_a_call(int) {
  __shared__ int slots[THREADS];
  if (threadIdx.x % 32 < 16) {
    CHECK(exchange(slots, 1) == 2);
    ARM(0);
  } else {
    CHECK(exchange(slots, 2) == 1);
  }
}

__global__ void one_if_after_another(int split) {
  __shared__ int slots[THREADS];
  int lane = threadIdx.x % 32;
  if (lane < split) {
    slots[threadIdx.x] = 1;
    __syncwarp();
    CHECK(slots[threadIdx.x | 31] == 2);
  }
  ARM(0);
  __threadfence();
  if (lane > split - 1) {
    slots[threadIdx.x] = 2;
    __syncwarp();
    CHECK(slots[threadIdx.x & ~31] == 1);
  }
}

__global__ void halves_in_turn(int split) {
  __shared__ int slots[THREADS];
#pragma unroll 1
  for (int half = 0; half < split - 9; ++half) {
    if (threadIdx.x / 16 % 2 == half) {
      slots[threadIdx.x] = 5 + half;
      __syncwarp();
      CHECK(slots[threadIdx.x ^ 16] == 6 - half);
    }
  }
}

__global__ void producer_and_consumer_loops(int rounds) {
  __shared__ int buffer[32];
  if (threadIdx.x < 32) {
    for (int round = 0; round < rounds; ++round) {
      __syncthreads();
      CHECK(buffer[threadIdx.x] == 100 * round + threadIdx.x);
      __syncthreads();
    }
  } else {
    for (int round = 0; round < rounds; ++round) {
      if (threadIdx.x < 64) buffer[threadIdx.x - 32] = 100 * round + threadIdx.x - 32;
      __syncthreads();
      __syncthreads();
    }
  }
}

__global__ void named_barriers(int rounds) {
  __shared__ int buffer[32];
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x < 32) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      CHECK(buffer[threadIdx.x] == round);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      buffer[threadIdx.x - 32] = round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    }
  }
}

__global__ void a_count_pairs_with_none(int) {
  __shared__ int word;
  if (threadIdx.x < 32) {
    word = 4;
    asm volatile("bar.arrive 3, 128;" ::: "memory");
  } else {
    asm volatile("bar.sync 3;" ::: "memory");
    CHECK(word == 4);
  }
}

__global__ void counting_in_two_branches(int split) {
  if (threadIdx.x < 32) {
    CHECK(__syncthreads_count(threadIdx.x < split) == split + 96);
    ARM(0);
  } else {
    CHECK(__syncthreads_count(1) == split + 96);
  }
}

__global__ void data_left_by_threads_that_return(int) {
  __shared__ int slots[THREADS];
  slots[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x / 32 % 2 == threadIdx.x / 64) {
    slots[threadIdx.x] = 9;
    return;
  }
  __syncthreads();
  CHECK(slots[threadIdx.x ^ 32] == 9);
}

// Each lane's mask names only the lanes of its own arm, so nobody waits.
__global__ void separate_masks(int split) {
  unsigned low = __ballot_sync(~0u, threadIdx.x % 32 < split);
  if (threadIdx.x % 32 < split) {
    CHECK(__shfl_sync(low, threadIdx.x, 0) == (threadIdx.x & ~31));
    ARM(0);
  } else {
    CHECK(__shfl_sync(~low, threadIdx.x, 31) == (threadIdx.x | 31));
  }
}

#define LAUNCH(kernel) kernel<<<2, THREADS>>>(11), report(#kernel)

int main() {
  LAUNCH(shuffles);
  LAUNCH(a_source_that_drops_its_result);
  LAUNCH(votes_in_a_switch);
  LAUNCH(reductions_and_matches);
  LAUNCH(through_a_call);
  LAUNCH(one_if_after_another);
  LAUNCH(halves_in_turn);
  LAUNCH(producer_and_consumer_loops);
  LAUNCH(named_barriers);
  LAUNCH(a_count_pairs_with_none);
  LAUNCH(counting_in_two_branches);
  LAUNCH(data_left_by_threads_that_return);
  LAUNCH(separate_masks);
}
