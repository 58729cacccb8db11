// Warp intrinsics, against their definitions in terms of a thread's rank.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "check.cuh"

constexpr unsigned ALL = 0xffffffff;

__global__ void shuffles() {
  int rank = thread_rank(), lane = rank % 32;
  for (int width = 1; width <= 32; width *= 2) {
    int first = rank & ~(width - 1), place = rank - first;
    for (int step : {0, 1, 3, 16, 31}) {
      CHECK(__shfl_sync(ALL, rank, step + lane, width) == first + (step + lane) % width);
      CHECK(__shfl_up_sync(ALL, rank, step, width) == (place >= step ? rank - step : rank));
      CHECK(__shfl_down_sync(ALL, rank, step, width) ==
            (place + step < width ? rank + step : rank));
      int other = rank ^ step;
      CHECK(__shfl_xor_sync(ALL, rank, step, width) == (other < first + width ? other : rank));
    }
  }
  CHECK(__shfl_sync(ALL, rank, -1) == (rank | 31));
  CHECK(__shfl_xor_sync(ALL, rank, 33) == (rank ^ 1));
}

struct Proxy {
  const int* target;
  __device__ operator int() const { return *target; }
};

struct Triple {
  short a, b, c;
};

// A project's own overload is preferred.
__device__ Triple __shfl_xor_sync(unsigned mask, Triple value, int bits) {
  return {short(__shfl_xor_sync(mask, value.a, bits)), -1, -1};
}

__device__ int broadcast(int value) { return __shfl_sync(ALL, value, 0); }

__global__ void operands() {
  int rank = thread_rank(), other = rank ^ 1;
  static_assert(std::is_same<decltype(__shfl_sync(ALL, true, 0)), int>::value, "");
  static_assert(std::is_same<decltype(__shfl_sync(ALL, __half(), 0)), __half>::value, "");
  CHECK(__shfl_xor_sync(ALL, (signed char)-rank, 1) == -other);
  CHECK(__shfl_xor_sync(ALL, rank * 0x100000001ull, 1) == other * 0x100000001ull);
  CHECK(__shfl_xor_sync(ALL, rank / 3.0, 1) == other / 3.0);
  CHECK(__shfl_xor_sync(ALL, Proxy{&rank}, 1) == other);
  CHECK(__shfl_xor_sync(ALL, threadIdx.x, 1) == (threadIdx.x ^ 1));
  CHECK(__half2float(__shfl_xor_sync(ALL, __float2half(rank), 1)) == other);
  CHECK(__high2float(__shfl_xor_sync(ALL, __floats2half2_rn(0, rank), 1)) == other);
  CHECK(__bfloat162float(__shfl_xor_sync(ALL, __float2bfloat16(rank), 1)) == other);
  CHECK(__high2float(__shfl_xor_sync(ALL, __floats2bfloat162_rn(0, rank), 1)) == other);
  Triple triple = __shfl_xor_sync(ALL, Triple{short(rank), 0, 0}, 1);
  CHECK(triple.a == other && triple.b == -1);

  // Only the lane that is read has a value.
  __shared__ int tickets;
  if (rank == 0) tickets = 0;
  __syncthreads();
  int ticket;
  if (rank % 32 == 0) ticket = atomicAdd(&tickets, 1);
  ticket = broadcast(ticket);
  __syncthreads();
  CHECK(tickets == 3 && ticket < 3);
}

// Every warp has other members, and the last warp is short.
__global__ void partial_masks() {
  int rank = thread_rank(), lane = rank % 32, first = rank - lane, stride = rank / 32 + 2;
  int lanes = min(32, int(blockDim.x * blockDim.y) - first);
  unsigned mask = 0, evens = 0, peers = 0, bits = 0;
  int sum = 0, last = 0;
  for (int other = lane % stride; other < lanes; other += stride) {
    mask |= 1u << other;
    evens |= unsigned(other % 4 == 0) << other;
    peers |= unsigned(other / 8 == lane / 8) << other;
    bits ^= other * other;
    sum += last = first + other;
  }
  int agreed;
  CHECK(__ballot_sync(mask, lane % 4 == 0) == evens);
  CHECK(!!__any_sync(mask, lane % 4 == 0) == (evens != 0));
  CHECK(!!__all_sync(mask, lane % 4 == 0) == (evens == mask));
  CHECK(__all_sync(mask, first == 32) ? first == 32 : first != 32);
  CHECK(__uni_sync(mask, first == 32) && !__uni_sync(mask, rank == last));
  CHECK(__match_any_sync(mask, lane / 8) == peers);
  CHECK(__match_any_sync(mask, (long long)(lane / 8) << 32) == peers);
  CHECK(__match_any_sync(mask, __int_as_float(0x7fc00000)) == mask);
  CHECK(__match_all_sync(mask, mask, &agreed) == mask && agreed);
  CHECK(__match_all_sync(mask, rank, &agreed) == 0 && !agreed);
  CHECK(__reduce_add_sync(mask, rank) == sum);
  CHECK(__reduce_min_sync(mask, -rank) == -last);
  CHECK(__reduce_max_sync(mask, unsigned(rank)) == last);
  CHECK(__reduce_or_sync(mask, 1u << lane) == mask);
  CHECK(__reduce_and_sync(mask, ~(1u << lane)) == ~mask);
  CHECK(__reduce_xor_sync(mask, lane * lane) == bits);
  CHECK(__shfl_sync(mask, rank, 31 - __clz(mask)) == last);
}

__global__ void diverging_warps() {
  int rank = thread_rank(), warp = rank / 32;
  __shared__ int cells[128];
  for (int round = 0; round <= warp; ++round) {
    CHECK(__activemask() >> rank % 32 & 1);
    CHECK(__ballot_sync(ALL, rank % 32 == warp) == 1u << warp);
    CHECK(__reduce_add_sync(ALL, rank) == 496 + 1024 * warp);
    cells[rank] = rank + round;
    __syncwarp();
    CHECK(cells[rank ^ 31] == (rank ^ 31) + round);
    __syncwarp(ALL);
  }
}

__global__ void nth_set_bit() {
  CHECK(__fns(0xaaaaaaaa, 3, 1) == 3 && __fns(0xaaaaaaaa, 3, -1) == 3);
  CHECK(__fns(0xaaaaaaaa, 2, 1) == 3 && __fns(0xaaaaaaaa, 2, -1) == 1);
  CHECK(__fns(0xaaaaaaaa, 0, 16) == 31 && __fns(0xaaaaaaaa, 0, 17) == ALL);
  CHECK(__fns(0xaaaaaaaa, 2, 0) == ALL && __fns(0xaaaaaaaa, 5, 0) == 5);
}

struct Launch {
  int warpSize;
  __host__ __device__ explicit Launch(int lanes) : warpSize(lanes) {}
  __host__ __device__ int twice() const { return 2 * warpSize; }
};

__global__ void warp_size() {
  CHECK(warpSize == 32 && Launch(5).twice() == 10 && Launch(5).warpSize == 5);
  int warpSize = 7;
  CHECK(warpSize == 7 && ::warpSize == 32);
}

#ifdef __HIP__
// What nvcc no longer takes, or never took, and ports to AMD are written with.
__global__ void without_masks() {
  int rank = thread_rank(), lane = rank % 32;
  static_assert(warpSize == 32, "");
  CHECK(__shfl(rank, 0) == rank - lane && __shfl_xor(rank, 16) == (rank ^ 16));
  CHECK(__shfl_up(rank, 1) == rank - (lane > 0) && __shfl_down(rank, 1) == rank + (lane < 31));
  CHECK(__ballot(rank % 33 == 0) == 1u << rank / 32);
  CHECK(__any(rank == 32) == (rank / 32 == 1) && __all(rank < 32) == (rank < 32));
  CHECK(__activemask() == ALL && __lane_id() == lane && __lanemask_lt() == (1u << lane) - 1);
  CHECK(__shfl_sync(~0ull, Triple{1, 2, short(rank)}, 0).c == rank - lane);
}
#endif

int main() {
  RUN(shuffles, 8, 4, 3);
  RUN(operands, 96);
  RUN(partial_masks, 12, 7);
  RUN(diverging_warps, 128);
  RUN(nth_set_bit, 1);
  RUN(warp_size, 1);
#ifdef __HIP__
  RUN(without_masks, 128);
#endif
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  printf("properties %s\n", properties.warpSize == 32 ? "ok" : "failed");
}
