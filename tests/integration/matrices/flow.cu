// Products in the control flow of real kernels. A wave of 64 lanes holds two warps, which go their
// own ways here. The inputs are small integers, so every result is exact.
#include <mma.h>

#include "../ptx/check.h"

using namespace nvcuda::wmma;

constexpr int kWarps = 3, kSteps = 4, kStride = 16 * kSteps;

__device__ int entry(int matrix, int warp, int line, int term) {
  return (line * line + 3 * term + line * term + 5 * matrix + 2 * warp) % 7 - 3;
}

// One warp's two factors, with a line for each row of A and for each column of B.
template <class T, class Stored, class Sum, int M = 16, int K = 16>
struct Job {
  using Sums = fragment<accumulator, M, M, K, Sum>;
  using Left = fragment<matrix_a, M, M, K, T, row_major>;
  using Right = fragment<matrix_b, M, M, K, T, col_major>;
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  Stored *a, *b;
  Sum* c;

  __device__ Job() {
    __shared__ __align__(32) Stored factors[kWarps][2][M * kStride];
    __shared__ __align__(32) Sum sums[kWarps][M * M];
    a = factors[warp][0], b = factors[warp][1], c = sums[warp];
    for (int i = lane; i < 2 * M * kStride; i += 32)
      a[i] = Stored(float(entry(i / (M * kStride), warp, i / kStride % M, i % kStride)));
    __syncwarp();
  }

  __device__ Sums zeros() const {
    Sums sums;
    fill_fragment(sums, Sum(0.0f));
    return sums;
  }

  __device__ void add(Sums& sums, int step) const {
    Left left;
    Right right;
    load_matrix_sync(left, a + 16 * step, kStride);
    load_matrix_sync(right, b + 16 * step, kStride);
    mma_sync(sums, left, right, sums);
  }

  __device__ __noinline__ Sums added(Sums sums, int step) const { return add(sums, step), sums; }

  // Hexadecimal digit `n` of `times` says how often the product of step `n` is in the sums.
  __device__ __noinline__ bool holds(Sums sums, int times) const {
    store_matrix_sync(c, sums, M, mem_row_major);
    __syncwarp();
    bool is_right = true;
    for (int i = lane; i < M * M; i += 32) {
      int sum = 0;
#pragma unroll 1
      for (int k = 0; k < kStride; ++k) {
        if (k % 16 < K)
          sum += (times >> k / 16 * 4 & 15) * entry(0, warp, i / M, k) * entry(1, warp, i % M, k);
      }
      is_right &= float(c[i]) == sum;
    }
    __syncwarp();
    return is_right;
  }
};

// `steps` is 4, which the compiler does not know.
template <class J>
__global__ void flow(int steps) {
  const J job;
  const int warp = job.warp;

  auto sums = job.zeros();  // Each warp leaves the loop at another time.
  for (int step = 0; step < steps - warp; ++step) job.add(sums, step);
  CHECK(job.holds(sums, 0x1111 >> 4 * warp));

  sums = job.zeros();  // They take turns, and each keeps its sums while the other works.
  for (int step = 0; step < steps; ++step)
    if ((step + warp) % 2) job.add(sums, step);
  CHECK(job.holds(sums, warp % 2 ? 0x0101 : 0x1010));

  sums = job.zeros();  // One leaves before the end of a round.
  for (int step = 0; step < steps; ++step) {
    job.add(sums, step);
    if (warp == 1 && step == steps - 3) break;
    job.add(sums, 0);
  }
  CHECK(job.holds(sums, warp == 1 ? 0x0012 : 0x1115));

  sums = job.added(job.zeros(), 0);
  if (warp % 2 == 0) sums = job.added(sums, 2);
  CHECK(job.holds(sums, warp % 2 ? 0x0001 : 0x0101));

  sums = job.zeros();  // Lanes change their own elements between products.
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < sums.num_elements; ++i) sums.x[i] += sums.x[i];
    job.add(sums, step);
  }
  CHECK(job.holds(sums, 0x1248));

  // Lanes of one warp take an operand from different places, which hold the same.
  typename J::Left left, same;
  typename J::Right right;
  load_matrix_sync(left, job.a, kStride);
  load_matrix_sync(same, job.a + (steps - 4), kStride);
  load_matrix_sync(right, job.b, kStride);
  if (job.lane % 3 == 0) left = same, atomicAdd(&finished, 0);
  __syncwarp();
  // What was loaded does not change with the memory.
  job.a[job.lane / 16 * kStride + job.lane % 16] = 0.0f;
  __syncwarp();
  sums = job.zeros();
  mma_sync(sums, left, right, sums);
  CHECK(job.holds(sums, 0x0001));

  atomicAdd(&finished, 1);
  if (warp == 0) return;  // The wave goes on with its second half.
  sums = job.zeros();
  for (int step = 1; step < steps; ++step) job.add(sums, step);
  CHECK(job.holds(sums, 0x1110));
}

int main() {
  flow<Job<half, half, float>><<<1, 32 * kWarps>>>(kSteps);
  flow<Job<half, half, half>><<<1, 32 * kWarps>>>(kSteps);
  flow<Job<signed char, signed char, int>><<<1, 32 * kWarps>>>(kSteps);
  flow<Job<precision::tf32, float, float, 16, 8>><<<1, 32 * kWarps>>>(kSteps);
  flow<Job<double, double, double, 8, 4>><<<1, 32 * kWarps>>>(kSteps);
  report("flow");
}
