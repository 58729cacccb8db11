// Every shape and type of nvcuda::wmma, against the plain product, with two warps in a block.
#include <mma.h>

#include <type_traits>

#include "../ptx/check.h"

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

__device__ int entry(int matrix, int row, int column, int least, int count) {
  return least + (row * row + 3 * column + row * column + 5 * matrix + threadIdx.x / 32) % count;
}

// `Width` is that of an element narrower than a byte.
template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB,
          int Width = 0>
__global__ void product(int least, int count, layout_t layout) {
  constexpr int stride = Width ? 256 : 32, size = Width ? 8 * stride * Width / 32 : 32 * stride;
  __shared__ __align__(32) Stored a[2][size], b[2][size];
  __shared__ __align__(32) Sum c[2][32 * 32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const auto put = [&](Stored* matrix, int at, int value) {
    if constexpr (Width > 0) {
      atomicOr(matrix + at * Width / 32, (value & ((1 << Width) - 1)) << at * Width % 32);
    } else {
      matrix[at] = Stored(float(value));
    }
  };
  const auto at = [](bool by_rows, int row, int column, int step) {
    return by_rows ? row * step + column : column * step + row;
  };
  for (int i = lane; i < size; i += 32) a[warp][i] = b[warp][i] = Stored(0.0f);
  __syncwarp();
  for (int i = lane; i < M * K; i += 32) {
    put(a[warp], at(std::is_same_v<LayoutA, row_major>, i / K, i % K, stride),
        entry(0, i / K, i % K, least, count));
  }
  for (int i = lane; i < K * N; i += 32) {
    put(b[warp], at(std::is_same_v<LayoutB, row_major>, i / N, i % N, stride),
        entry(1, i / N, i % N, least, count));
  }
  for (int i = lane; i < M * N; i += 32) c[warp][i / N * 32 + i % N] = Sum(float(i));
  __syncwarp();

  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(left, a[warp], stride);
  load_matrix_sync(right, b[warp], stride);
  load_matrix_sync(sum, c[warp], 32, mem_row_major);
  if constexpr (M == 16) {
    // Kernels that reduce rows in registers rely on this layout.
    for (int i = 0; i < 8; ++i) {
      CHECK(float(sum.x[i]) == 16 * (lane / 4 + i / 2 % 2 * 8) + lane % 4 * 2 + i % 2 + i / 4 * 8);
    }
  }
  if constexpr (Width == 1) {
    bmma_sync(sum, left, right, sum);
  } else {
    mma_sync(sum, left, right, sum);
  }
  __syncwarp();
  store_matrix_sync(c[warp], sum, 32, layout);
  __syncwarp();

  for (int i = lane; i < M * N; i += 32) {
    int expected = i;
#pragma unroll 1
    for (int k = 0; k < K; ++k) {
      const int x = entry(0, i / N, k, least, count), y = entry(1, k, i % N, least, count);
      expected += Width == 1 ? x ^ y : x * y;
    }
    CHECK(float(c[warp][at(layout == mem_row_major, i / N, i % N, 32)]) == expected);
  }
  atomicAdd(&finished, 1);
}

__global__ void details() {
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, half> narrow;
  fragment<accumulator, 16, 16, 16, float> wide;
  static_assert(left.num_elements == 16 && wide.num_elements == 8);
  fill_fragment(left, 300.0f);
  fill_fragment(right, 100);
  fill_fragment(narrow, 1.0);
  mma_sync(wide, left, right, narrow);
  mma_sync(narrow, left, right, narrow, true);
  CHECK(wide.x[7] == 480001 && float(narrow.x[0]) == 65504);

  fragment<matrix_a, 8, 8, 32, s4, row_major> packed;
  fill_fragment(packed, -2);
  CHECK(packed.x[0] == int(0xeeeeeeee) && packed.num_elements == 8);
  CHECK(__float_to_tf32(1 + 0x1p-11f) == 1 + 0x1p-10f);
  atomicAdd(&finished, 1);
}

int main() {
  using R = row_major;
  using C = col_major;
  using bf16 = __nv_bfloat16;
  product<16, 16, 16, half, half, float, R, C><<<1, 64>>>(-3, 7, mem_row_major);
  product<16, 16, 16, signed char, signed char, int, C, R><<<1, 64>>>(-100, 201, mem_col_major);
  product<32, 8, 16, half, half, half, C, R><<<1, 64>>>(-3, 7, mem_col_major);
  product<32, 8, 16, unsigned char, unsigned char, int, R, R><<<1, 64>>>(0, 251, mem_row_major);
  product<8, 32, 16, bf16, bf16, float, R, R><<<1, 64>>>(-3, 7, mem_col_major);
  product<8, 32, 16, signed char, signed char, int, C, C><<<1, 64>>>(-100, 201, mem_row_major);
  product<16, 16, 8, precision::tf32, float, float, R, C><<<1, 64>>>(-3, 7, mem_row_major);
  product<8, 8, 4, double, double, double, C, R><<<1, 64>>>(-3, 7, mem_col_major);
  product<8, 8, 32, s4, int, int, R, C, 4><<<1, 64>>>(-8, 15, mem_row_major);
  product<8, 8, 32, u4, unsigned, int, R, C, 4><<<1, 64>>>(0, 15, mem_col_major);
  product<8, 8, 128, b1, unsigned, int, R, C, 1><<<1, 64>>>(0, 2, mem_row_major);
  report("product");
  details<<<1, 64>>>();
  report("details");
}
