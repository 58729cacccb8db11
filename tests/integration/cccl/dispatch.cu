// CUB's dispatch layer, over enough tiles that blocks look back at each other. A flag and a value
// of 8 bytes travel together in 16.
#include <cub/device/device_scan.cuh>
#include <cuda/ptx>
#include <cuda/std/functional>
#include <numeric>

#include "compare.cuh"

__global__ void lanes(unsigned* out) {
  out[threadIdx.x] = cuda::ptx::get_sreg_laneid() + __popc(cuda::ptx::get_sreg_lanemask_lt());
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
int main() {
  auto values = random_values<long long>(20011, 1ull << 40);
  Array<long long> in(values), out(values.size());
  using Plus = cuda::std::plus<long long>;
  using Scan = cub::DispatchScan<long long*, long long*, Plus, cub::NullType, unsigned long long>;
  with_storage([&](void* storage, size_t& bytes) {
    return Scan::Dispatch(storage, bytes, in.data, out.data, Plus(), {}, in.size, 0);
  });
  std::partial_sum(values.begin(), values.end(), values.begin());
  report("scan", out.starts_with(values));

  std::vector<unsigned> expected(96);
  for (unsigned thread = 0; thread < 96; ++thread) expected[thread] = thread % 32 * 2;
  Array<unsigned> seen(96);
  lanes<<<1, 96>>>(seen.data);
  report("lanes", seen.starts_with(expected));
}
