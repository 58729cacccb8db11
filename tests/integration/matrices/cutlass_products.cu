// CUTLASS's products as its documentation builds them. The inputs are small integers, so all are
// exact.
#include <cutlass/epilogue/thread/linear_combination_relu.h>
#include <cutlass/gemm/device/gemm.h>

#include "cutlass_check.h"

using namespace cutlass::gemm;
using cutlass::arch::OpClassSimt;
using cutlass::arch::OpClassTensorOp;
using cutlass::arch::Sm75;
using cutlass::arch::Sm80;

template <class T, class LayoutA, class LayoutB, class Sum, class Unit, class Arch,
          class Instruction,
          class Epilogue = cutlass::epilogue::thread::LinearCombination<
              Sum, std::is_same_v<Unit, OpClassSimt> ? 1 : 4>,
          int Depth = std::is_same_v<Unit, OpClassSimt> ? 8 : 64 / sizeof(T)>
using Product =
    device::Gemm<T, LayoutA, T, LayoutB, Sum, Rows, Sum, Unit, Arch, GemmShape<64, 64, Depth>,
                 GemmShape<32, 32, Depth>, Instruction, Epilogue>;

// The sizes are no multiples of a tile's.
template <class P>
void check(const char* name, float least = -1e9) {
  const int m = 80, n = 112, k = 144;
  Matrix<typename P::ElementA, typename P::LayoutA> a(m, k);
  Matrix<typename P::ElementB, typename P::LayoutB> b(k, n);
  Matrix<typename P::ElementC, Rows> c(m, n), d(m, n);
  const auto status = P()({{m, n, k}, a.view(), b.view(), c.view(), d.view(), {2, 3}});
  report(name, status, m, n, [&](int i, int j) {
    return d(i, j) == std::max(least, 2 * dot(a, b, i, j) + 3 * c(i, j));
  });
}

int main() {
  using cutlass::bfloat16_t, cutlass::half_t, cutlass::tfloat32_t;
  using Cores = OpClassTensorOp;
  using Relu = cutlass::epilogue::thread::LinearCombinationRelu<float, 4>;
  check<Product<half_t, Columns, Rows, float, Cores, Sm80, GemmShape<16, 8, 16>, Relu>>("relu", 0);
#ifdef EVERY_TYPE
  check<Product<float, Columns, Rows, float, OpClassSimt, Sm80, GemmShape<1, 1, 1>>>("simt");
  check<Product<half_t, Rows, Rows, float, Cores, Sm75, GemmShape<16, 8, 8>>>("sm75 f16");
  check<Product<int8_t, Rows, Columns, int, Cores, Sm75, GemmShape<8, 8, 16>>>("sm75 s8");
  check<Product<half_t, Rows, Columns, float, Cores, Sm80, GemmShape<16, 8, 16>>>("sm80 f16");
  check<Product<bfloat16_t, Rows, Rows, float, Cores, Sm80, GemmShape<16, 8, 16>>>("sm80 bf16");
  check<Product<tfloat32_t, Rows, Columns, float, Cores, Sm80, GemmShape<16, 8, 8>>>("sm80 tf32");
  check<Product<int8_t, Rows, Columns, int, Cores, Sm80, GemmShape<16, 8, 32>>>("sm80 s8");
#endif
}
