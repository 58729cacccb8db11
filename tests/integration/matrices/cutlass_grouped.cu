// Products of different sizes in one launch, and a convolution with padding and a stride.
#include <cutlass/conv/kernel/default_conv2d_fprop.h>
// This needs that.
#include <cutlass/conv/device/implicit_gemm_convolution.h>
#include <cutlass/gemm/device/gemm_grouped.h>
#include <cutlass/gemm/kernel/default_gemm_grouped.h>

#include "cutlass_check.h"

using namespace cutlass::gemm;
using cutlass::half_t;
using Cores = cutlass::arch::OpClassTensorOp;
using Block = GemmShape<64, 64, 32>;
using Warp = GemmShape<32, 32, 32>;
using Instruction = GemmShape<16, 8, 16>;
using Epilogue = cutlass::epilogue::thread::LinearCombination<float, 4>;

void grouped() {
  constexpr auto plain = cutlass::ComplexTransform::kNone;
  using Group = device::GemmGrouped<kernel::DefaultGemmGrouped<
      half_t, Rows, plain, 8, half_t, Columns, plain, 8, float, Rows, float, Cores,
      cutlass::arch::Sm80, Block, Warp, Instruction, Epilogue,
      threadblock::GemmBatchedIdentityThreadblockSwizzle, 3>::GemmKernel>;
  const std::vector<GemmCoord> sizes = {{70, 72, 40}, {8, 136, 96}, {130, 16, 8}};
  std::vector<Matrix<half_t, Rows>> a;
  std::vector<Matrix<half_t, Columns>> b;
  std::vector<Matrix<float, Rows>> d;
  std::vector<half_t*> left, right;
  std::vector<float*> sums;
  std::vector<int64_t> depths, widths;
  for (const GemmCoord& size : sizes) {
    left.push_back(a.emplace_back(size.m(), size.k()).data);
    right.push_back(b.emplace_back(size.k(), size.n()).data);
    sums.push_back(d.emplace_back(size.m(), size.n()).data);
    depths.push_back(size.k()), widths.push_back(size.n());
  }
  const auto status = Group()({managed(sizes),
                               3,
                               4,
                               {1, 0},
                               managed(left),
                               managed(right),
                               managed(sums),
                               managed(sums),
                               managed(depths),
                               managed(depths),
                               managed(widths),
                               managed(widths)},
                              nullptr);
  for (int n = 0; n < 3; ++n) {
    report("grouped", status, d[n].rows, d[n].columns,
           [&](int i, int j) { return d[n](i, j) == dot(a[n], b[n], i, j); });
  }
}

void convolution() {
  using Layout = cutlass::layout::TensorNHWC;
  using Convolution =
      cutlass::conv::device::ImplicitGemmConvolution<cutlass::conv::kernel::DefaultConv2dFprop<
          half_t, Layout, half_t, Layout, float, Layout, float, Cores, cutlass::arch::Sm80, Block,
          Warp, Instruction, Epilogue, threadblock::GemmIdentityThreadblockSwizzle<>, 3,
          cutlass::arch::OpMultiplyAdd>::Kernel>;
  const int side = 17, channels = 24, filters = 40, half = 9;
  const cutlass::Tensor4DCoord in(1, side, side, channels), weights(filters, 3, 3, channels),
      out(1, half, half, filters);
  Matrix<half_t, Rows> image(side * side, channels), filter(filters * 9, channels);
  Matrix<float, Rows> result(half * half, filters);
  const cutlass::conv::Conv2dProblemSize size(in, weights, {1, 1, 1, 1}, {2, 2}, {1, 1}, out);
  const cutlass::TensorRef<float, Layout> to(result.data, Layout::packed(out));
  const auto status = Convolution()({size,
                                     {image.data, Layout::packed(in)},
                                     {filter.data, Layout::packed(weights)},
                                     to,
                                     to,
                                     {1, 0}});
  report("convolution", status, half * half, filters, [&](int pixel, int f) {
    float sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const int y = pixel / half * 2 + tap / 3 - 1, x = pixel % half * 2 + tap % 3 - 1;
      if (y < 0 || y >= side || x < 0 || x >= side) continue;
      for (int c = 0; c < channels; ++c) sum += image(y * side + x, c) * filter(9 * f + tap, c);
    }
    return result(pixel, f) == sum;
  });
}

int main() { grouped(), convolution(); }
