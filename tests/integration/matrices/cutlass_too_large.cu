// CUTLASS's default product for sm80, whose three stages take 144 KiB of shared memory.
#include <cutlass/gemm/device/gemm.h>

#include "cutlass_check.h"

int main() {
  using Half = cutlass::half_t;
  using Product = cutlass::gemm::device::Gemm<Half, Rows, Half, Columns, float, Rows, float,
                                              cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80>;
  const int n = 64;
  Matrix<Half, Rows> a(n, n);
  Matrix<Half, Columns> b(n, n);
  Matrix<float, Rows> c(n, n);
  return Product()({{n, n, n}, a.view(), b.view(), c.view(), c.view(), {1, 0}}) !=
         cutlass::Status::kSuccess;
}
