// nvcuda::wmma, with the fragment layouts of compute capability 8.0.
#pragma once

#ifdef __HIP__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <hipbuild/ptx/convert.h>
#include <hipbuild/ptx/fragments.h>

namespace nvcuda {
namespace wmma {

using hipbuild::wmma::accumulator;
using hipbuild::wmma::col_major;
using hipbuild::wmma::matrix_a;
using hipbuild::wmma::matrix_b;
using hipbuild::wmma::row_major;

enum layout_t { mem_row_major, mem_col_major };

namespace precision {
using hipbuild::wmma::tf32;
}

namespace experimental {

namespace precision {
using hipbuild::wmma::b1;
using hipbuild::wmma::s4;
using hipbuild::wmma::u4;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };

}  // namespace experimental

template <class Use, int M, int N, int K, class T, class Layout = void>
class fragment {
  using Shape = hipbuild::wmma::Shape<Use, M, N, K, T>;
  static_assert(Shape::exists, "wmma has no fragment of this shape and type");
  static_assert(std::is_void<Layout>::value == std::is_same<Use, accumulator>::value,
                "matrix_a and matrix_b need a layout, and an accumulator takes none");

 public:
  using element_type = T;
  using storage_element_type = typename Shape::Storage;
  enum { num_elements = Shape::elements };
  enum { num_storage_elements = Shape::stored };

  alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];
};

HIPBUILD_PTX float __float_to_tf32(float value) {
  using namespace hipbuild::ptx;
  return from_bits<float>(op_cvt<Tensor32, float, kRna>(value).bits);
}

template <class Use, int M, int N, int K, class T, class Layout>
HIPBUILD_PTX void fill_fragment(
    fragment<Use, M, N, K, T, Layout>& tile,
    const typename hipbuild::wmma::Shape<Use, M, N, K, T>::Storage& value) {
#pragma unroll
  for (auto& stored : tile.x) stored = hipbuild::wmma::repeated<T>(value);
}

template <class Use, int M, int N, int K, class T, class Layout>
HIPBUILD_PTX void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& tile,
                                   const typename hipbuild::wmma::Format<T>::Memory* from,
                                   unsigned stride) {
  static_assert(!std::is_void<Layout>::value, "loading an accumulator needs a layout");
  using Shape = hipbuild::wmma::Shape<Use, M, N, K, T>;
  Shape::template load_factor<std::is_same<Layout, row_major>::value>(tile.x, from, stride);
}

template <int M, int N, int K, class T>
HIPBUILD_PTX void load_matrix_sync(fragment<accumulator, M, N, K, T>& tile,
                                   const typename hipbuild::wmma::Format<T>::Memory* from,
                                   unsigned stride, layout_t layout) {
  hipbuild::wmma::Shape<accumulator, M, N, K, T>::load_sums(tile.x, from, stride,
                                                            layout == mem_row_major);
}

template <int M, int N, int K, class T>
HIPBUILD_PTX void store_matrix_sync(typename hipbuild::wmma::Format<T>::Memory* to,
                                    const fragment<accumulator, M, N, K, T>& tile, unsigned stride,
                                    layout_t layout) {
  hipbuild::wmma::Shape<accumulator, M, N, K, T>::store(to, tile.x, stride,
                                                        layout == mem_row_major);
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
HIPBUILD_PTX void mma_sync(fragment<accumulator, M, N, K, D>& d,
                           const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                           const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                           const fragment<accumulator, M, N, K, C>& c, bool saturate = false) {
  if (saturate)
    return hipbuild::wmma::multiply<M, N, K, T, hipbuild::ptx::kSatfinite>(d.x, a.x, b.x, c.x);
  hipbuild::wmma::multiply<M, N, K, T>(d.x, a.x, b.x, c.x);
}

HIPBUILD_PTX void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  using namespace hipbuild;
  if (operation == experimental::bmmaBitOpAND) {
    hipbuild::wmma::multiply<8, 8, 128, hipbuild::wmma::b1, ptx::kAnd>(d.x, a.x, b.x, c.x);
  } else {
    hipbuild::wmma::multiply<8, 8, 128, hipbuild::wmma::b1, ptx::kXor>(d.x, a.x, b.x, c.x);
  }
}

}  // namespace wmma
}  // namespace nvcuda

#endif
