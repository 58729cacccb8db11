// A product in CuTe: asynchronous copies into swizzled shared memory, ldmatrix, and a tiled mma.
#include <cute/tensor.hpp>

#include "cutlass_check.h"

using namespace cute;

__global__ void multiply(const half_t* a, const half_t* b, float* c, int depth) {
  __shared__ __align__(16) half_t memory[2][64 * 64];
  const auto tile =
      tile_to_shape(composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, _64>, Stride<_64, _1>>{}),
                    Shape<_64, _64>{});
  const auto copier =
      make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
                      Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  const auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{},
                                  Tile<_32, _32, _16>{});
  const Copy_Atom<SM75_U32x4_LDSM_N, half_t> load;
  const auto own = mma.get_slice(threadIdx.x);
  Tensor left = make_tensor(make_smem_ptr(&memory[0][0]), tile);
  Tensor right = make_tensor(make_smem_ptr(&memory[1][0]), tile);
  Tensor result = own.partition_C(make_tensor(make_gmem_ptr(c), Shape<_64, _64>{}, LayoutRight{}));
  Tensor sums = own.make_fragment_C(result);
  Tensor rows = own.partition_fragment_A(left);
  Tensor columns = own.partition_fragment_B(right);

  const auto fetch = [&](const half_t* from, auto& to) {
    Tensor whole = make_tensor(make_gmem_ptr(from), Shape<_64, _64>{}, make_stride(depth, _1{}));
    const auto slice = copier.get_slice(threadIdx.x);
    copy(copier, slice.partition_S(whole), slice.partition_D(to));
  };
  const auto take = [&](auto loader, auto& from, auto& to) {
    const auto slice = loader.get_slice(threadIdx.x);
    copy(loader, slice.partition_S(from), slice.retile_D(to));
  };
  clear(sums);
  for (int k = 0; k < depth; k += 64) {
    fetch(a + k, left), fetch(b + k, right);
    cp_async_fence(), cp_async_wait<0>(), __syncthreads();
    take(make_tiled_copy_A(load, mma), left, rows);
    take(make_tiled_copy_B(load, mma), right, columns);
    gemm(mma, rows, columns, sums);
    __syncthreads();
  }
  copy(sums, result);
}

int main() {
  Matrix<half_t, Rows> a(64, 192);
  Matrix<half_t, Columns> b(192, 64);
  Matrix<float, Rows> c(64, 64);
  multiply<<<1, 128>>>(a.data, b.data, c.data, 192);
  report("cute", cutlass::Status::kSuccess, 64, 64,
         [&](int i, int j) { return c(i, j) == ::dot(a, b, i, j); });
}
