// clang-format off
#include <torch/extension.h>

#include <cuda.h>
#include <cuda_runtime.h>
#include <c10/cuda/CUDAStream.h>

#include "rotary.h"
// clang-format on

namespace {

template <typename scalar_t>
__global__ void rotate_kernel(
    torch::PackedTensorAccessor32<scalar_t, 3, torch::RestrictPtrTraits> heads,
    const int64_t* __restrict__ positions, float base, float sign) {
  const int token = blockIdx.x, pairs = heads.size(2) / 2;
  for (int i = threadIdx.x; i < heads.size(1) * pairs; i += blockDim.x) {
    const int head = i / pairs, pair = i % pairs;
    const float angle = sign * positions[token] * powf(base, -float(pair) / pairs);
    const scalar_t x = heads[token][head][pair], y = heads[token][head][pair + pairs];
    heads[token][head][pair] = x * cosf(angle) - y * sinf(angle);
    heads[token][head][pair + pairs] = x * sinf(angle) + y * cosf(angle);
  }
}

}  // namespace

void rotate_in_place(torch::Tensor heads, torch::Tensor positions, double base, bool inverse) {
  AT_DISPATCH_FLOATING_TYPES(heads.scalar_type(), "rotate", [&] {
    rotate_kernel<scalar_t>
        <<<heads.size(0), ROTARY_THREADS, 0, c10::cuda::getCurrentCUDAStream()>>>(
            heads.packed_accessor32<scalar_t, 3, torch::RestrictPtrTraits>(),
            positions.data_ptr<int64_t>(), base, inverse ? -1 : 1);
  });
}
