// A product of 256 by 256 by 256 halves, through wmma or, with -DROCWMMA, through rocWMMA.
// Each warp, or wave, computes a square of tiles from global memory. A is stored by rows.
#include <cstdio>

#ifdef ROCWMMA
#include <hip/hip_runtime.h>

#include <rocwmma/rocwmma.hpp>
namespace wmma = rocwmma;
using Half = wmma::float16_t;
#define API(name) hip##name
#else
#include <mma.h>
namespace wmma = nvcuda::wmma;
using Half = half;
#define API(name) cuda##name
#endif

// If `IsGuarded`, each step tests its bounds, as NVIDIA's sample does.
template <int Tiles, class LayoutB, bool IsGuarded>
__global__ void product(const Half* a, const Half* b, float* c, int n) {
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, side = 16 * Tiles;
  const int row = warp / (n / side) * side, column = warp % (n / side) * side;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[Tiles][Tiles];
  for (auto& line : sums)
    for (auto& sum : line) wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    if (IsGuarded && (row >= n || column >= n)) continue;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, Half, wmma::row_major> left[Tiles];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, Half, LayoutB> right[Tiles];
    for (int i = 0; i < Tiles; ++i) {
      const int own = column + 16 * i;
      const bool by_rows = std::is_same<LayoutB, wmma::row_major>::value;
      wmma::load_matrix_sync(left[i], a + (row + 16 * i) * n + k, n);
      wmma::load_matrix_sync(right[i], b + (by_rows ? k * n + own : own * n + k), n);
    }
    for (int i = 0; i < Tiles; ++i)
      for (int j = 0; j < Tiles; ++j) wmma::mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
  }
  for (int i = 0; i < Tiles; ++i) {
    for (int j = 0; j < Tiles; ++j) {
      float* to = c + (row + 16 * i) * n + column + 16 * j;
      wmma::store_matrix_sync(to, sums[i][j], n, wmma::mem_row_major);
    }
  }
}

template <int Tiles, class LayoutB, bool IsGuarded>
bool is_right() {
  const int n = 256;
  const bool by_rows = std::is_same<LayoutB, wmma::row_major>::value;
  Half *a, *b;
  float* c;
  int lanes;
  API(MallocManaged)(&a, n * n * sizeof *a), API(MallocManaged)(&b, n * n * sizeof *b);
  API(MallocManaged)(&c, n * n * sizeof *c);
  for (int i = 0; i < n * n; ++i) a[i] = Half(i % 7 - 3.0f), b[i] = Half(i % 5 - 2.0f);
#ifdef ROCWMMA
  hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
#else
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
#endif
  product<Tiles, LayoutB, IsGuarded><<<64 / (Tiles * Tiles), 4 * lanes>>>(a, b, c, n);
  API(DeviceSynchronize)();
  for (int i = 0; i < n * n; ++i) {
    int sum = 0;
    for (int k = 0; k < n; ++k)
      sum += ((i / n * n + k) % 7 - 3) * ((by_rows ? k * n + i % n : i % n * n + k) % 5 - 2);
    if (sum != c[i]) return printf("element %d is %g, and not %d\n", i, c[i], sum), false;
  }
  return true;
}

int main() {
  return !(is_right<1, wmma::col_major, false>() && is_right<2, wmma::row_major, false>() &&
           is_right<1, wmma::col_major, true>());
}
