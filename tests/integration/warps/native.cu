// Code that was ported to the hardware's width on purpose.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "check.cuh"

namespace cg = cooperative_groups;
constexpr int LANES = __AMDGCN_WAVEFRONT_SIZE;

__global__ void whole_waves(int lanes) {
  int rank = thread_rank(), first = rank - rank % LANES;
  static_assert(warpSize == LANES, "");
  CHECK(LANES == lanes);
  CHECK(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) == rank - first);
  CHECK(__shfl_sync(0xffffffffffffffffull, rank, LANES - 1) == first + LANES - 1);
  CHECK(__shfl_xor(rank, LANES / 2) == (rank ^ LANES / 2));
  CHECK(__popcll(__ballot(rank % 2)) == LANES / 2 && __popcll(__activemask()) == LANES);
  CHECK(__reduce_add_sync(~0ull, 1) == LANES && __popcll(__match_any_sync(~0ull, 1)) == LANES);
  CHECK(cg::reduce(cg::coalesced_threads(), 1, cg::plus<int>()) == LANES);
  CHECK(cg::tiled_partition<32>(cg::this_thread_block()).ballot(rank % 32 == 1) == 2);
}

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  whole_waves<<<1, 128>>>(properties.warpSize);
  report("whole_waves");
}
