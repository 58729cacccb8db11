#include <algorithm>

#include "device_array.cuh"
#include "kernels.h"

namespace {

constexpr int kBlockSize = 256;
constexpr int kPerThread = 4;
constexpr int kWarpSize = 32;
constexpr std::size_t kMaxBlocks = 65535;

struct Hypot {
  template <typename T>
  __device__ T operator()(T x, T y) const {
    return hypot(x, y);
  }
};

struct LogAddExp {
  template <typename T>
  __device__ T operator()(T x, T y) const {
    if (x == y) return x + log(T(2));  // Also for infinities, whose difference is NaN.
    return (x > y ? x : y) + log1p(exp(-fabs(x - y)));
  }
};

// A thread's four elements are a block's width apart, so that a warp's accesses are contiguous.
template <typename T, typename Operation>
__global__ void elementwise(const T* x, const T* y, T* result, std::size_t count) {
  const std::size_t first = std::size_t{blockIdx.x} * kBlockSize * kPerThread + threadIdx.x;
#pragma unroll
  for (int step = 0; step < kPerThread; ++step) {
    const std::size_t i = first + step * kBlockSize;
    if (i < count) result[i] = Operation{}(x[i], y[i]);
  }
}

// One warp adds up each row.
template <typename T>
__global__ void row_sum(const T* matrix, T* sums, std::size_t rows, std::size_t columns) {
  const int lane = threadIdx.x % kWarpSize;
  const std::size_t warps = std::size_t{gridDim.x} * kBlockSize / kWarpSize;
  const std::size_t warp = (std::size_t{blockIdx.x} * kBlockSize + threadIdx.x) / kWarpSize;
  for (std::size_t row = warp; row < rows; row += warps) {
    T sum = 0;
    for (std::size_t column = lane; column < columns; column += kWarpSize) {
      sum += matrix[row * columns + column];
    }
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (lane == 0) sums[row] = sum;
  }
}

std::size_t blocks_for(std::size_t items, std::size_t per_block) {
  return (items + per_block - 1) / per_block;
}

template <typename Operation, typename T>
void apply(const T* x, const T* y, T* result, std::size_t count) {
  if (count == 0) return;
  const DeviceArray<T> left(x, count), right(y, count), output(count);
  elementwise<T, Operation><<<blocks_for(count, kBlockSize * kPerThread), kBlockSize>>>(
      left.data(), right.data(), output.data(), count);
  check(cudaGetLastError(), "starting a kernel");
  output.copy_to(result);
}

}  // namespace

template <typename T>
void gpu_hypot(const T* x, const T* y, T* result, std::size_t count) {
  apply<Hypot>(x, y, result, count);
}

template <typename T>
void gpu_logaddexp(const T* x, const T* y, T* result, std::size_t count) {
  apply<LogAddExp>(x, y, result, count);
}

template <typename T>
void gpu_row_sum(const T* matrix, T* sums, std::size_t rows, std::size_t columns) {
  if (rows == 0 || columns == 0) {
    std::fill_n(sums, rows, T(0));
    return;
  }
  const DeviceArray<T> input(matrix, rows * columns), output(rows);
  const std::size_t blocks = std::min(blocks_for(rows, kBlockSize / kWarpSize), kMaxBlocks);
  row_sum<<<blocks, kBlockSize>>>(input.data(), output.data(), rows, columns);
  check(cudaGetLastError(), "starting a kernel");
  output.copy_to(sums);
}

template void gpu_hypot(const float*, const float*, float*, std::size_t);
template void gpu_hypot(const double*, const double*, double*, std::size_t);
template void gpu_logaddexp(const float*, const float*, float*, std::size_t);
template void gpu_logaddexp(const double*, const double*, double*, std::size_t);
template void gpu_row_sum(const float*, float*, std::size_t, std::size_t);
template void gpu_row_sum(const double*, double*, std::size_t, std::size_t);
