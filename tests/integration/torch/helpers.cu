// torch's own warp helpers and device properties, with two warps in each wave.
#include <ATen/cuda/CUDAContextLight.h>

#include <ATen/cuda/ScanUtils.cuh>
#include <ATen/native/cuda/KernelUtils.cuh>
#include <ATen/native/cuda/block_reduce.cuh>
#include <THC/THCAtomics.cuh>
#include <THC/THCDeviceUtils.cuh>
#include <cstdio>

namespace utils = at::native::cuda_utils;

constexpr int kThreads = 96;
static_assert(C10_WARP_SIZE == 32 && C10_WARP_SIZE_UPPER_BOUND == 32);

__device__ float sums[4];
__device__ c10::Half half_sums[4];
__device__ int64_t neighbours;

#define CHECK(...) \
  if (!(__VA_ARGS__)) printf("line %d: %s\n", __LINE__, #__VA_ARGS__)

__global__ void use_helpers() {
  __shared__ int shared[kThreads / 32];
  const int self = threadIdx.x, lane = self % 32, first = self - lane;
  const int64_t sum = utils::WarpReduceSum<int64_t>(self);
  const float most = utils::WarpReduceMax<c10::Half>(self);
  CHECK(lane != 0 || (sum == 32 * first + 496 && most == first + 31));
  const int total = utils::BlockReduceSum(self, shared);
  CHECK(self != 0 || total == kThreads * (kThreads - 1) / 2);
  __syncthreads();

  int odd_before, all_odd;
  at::cuda::exclusiveBinaryPrefixScan<int, true>(shared, self % 2, &odd_before, &all_odd,
                                                 [](int a, int b) { return a + b; });
  CHECK(odd_before == self / 2 && all_odd == kThreads / 2);
  CHECK(at::cuda::getLaneId() == lane && __popcll(at::cuda::getLaneMaskGt()) == 31 - lane);
  if (lane < 3) CHECK(ACTIVE_MASK() == 7);

  at::native::opportunistic_fastAtomicAdd(sums, self % 4, 4, float(self));
  at::native::opportunistic_fastAtomicAdd(half_sums, self % 4, 4, c10::Half(1));
  gpuAtomicAdd(&neighbours, WARP_SHFL_DOWN(self, 1) - self);
  __syncthreads();
  CHECK(neighbours == kThreads / 32 * 31);
  CHECK(self >= 4 || (sums[self] == 1104 + 24 * self && float(half_sums[self]) == 24));
}

void describe_from_host_file();

int main() {
  use_helpers<<<1, kThreads>>>();
  cudaDeviceSynchronize();
  const cudaDeviceProp* device = at::cuda::getCurrentDeviceProperties();
  printf("%d.%d %d\n", device->major, device->minor, at::cuda::warp_size());
  describe_from_host_file();
}
