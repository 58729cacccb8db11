// The operators' schemas, their CPU kernels, and their registration for both devices.
#include <Python.h>

#include <ATen/Dispatch.h>
#include <ATen/OpMathType.h>
#include <torch/library.h>

#include "kernels.h"

namespace {

void axpy_cpu(const at::Tensor& y, const at::Tensor& x, double alpha, const at::Tensor& out) {
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, y.scalar_type(), "axpy", [&] {
    using Wide = at::opmath_type<scalar_t>;
    const scalar_t *ys = y.const_data_ptr<scalar_t>(), *xs = x.const_data_ptr<scalar_t>();
    scalar_t* results = out.mutable_data_ptr<scalar_t>();
    for (int64_t i = 0; i < y.numel(); ++i) results[i] = Wide(ys[i]) + Wide(alpha) * Wide(xs[i]);
  });
}

void check_alike(const at::Tensor& y, const at::Tensor& other) {
  TORCH_CHECK(
      y.sizes() == other.sizes() && y.dtype() == other.dtype() && y.device() == other.device(),
      "axpy takes tensors of one shape, type and device");
}

template <auto kernel>
at::Tensor axpy(const at::Tensor& y, const at::Tensor& x, double alpha) {
  check_alike(y, x);
  at::Tensor result = y.new_empty(y.sizes());
  kernel(y.contiguous(), x.contiguous(), alpha, result);
  return result;
}

template <auto kernel>
void axpy_out(const at::Tensor& y, const at::Tensor& x, double alpha, at::Tensor& out) {
  check_alike(y, out);
  // Going through a new tensor is right for any strides and any overlap, and tells autograd.
  out.copy_(axpy<kernel>(y, x, alpha));
}

template <auto kernel>
void axpy_(at::Tensor& y, const at::Tensor& x, double alpha) {
  axpy_out<kernel>(y, x, alpha, y);
}

// A view moves no data, so one kernel serves both devices.
at::Tensor evens(const at::Tensor& x) { return x.slice(0, 0, std::nullopt, 2); }

template <auto kernel>
void implement(torch::Library& library) {
  library.impl("axpy", axpy<kernel>);
  library.impl("axpy_", axpy_<kernel>);
  library.impl("axpy.out", axpy_out<kernel>);
  library.impl("evens", evens);
}

}  // namespace

TORCH_LIBRARY(torch_ops, library) {
  library.set_python_module("torch_ops");
  library.def("axpy(Tensor y, Tensor x, float alpha) -> Tensor");
  library.def("axpy_(Tensor(a!) y, Tensor x, float alpha) -> ()");
  library.def("axpy.out(Tensor y, Tensor x, float alpha, *, Tensor(a!) out) -> ()");
  library.def("evens(Tensor(a) x) -> Tensor(a)");
}

TORCH_LIBRARY_IMPL(torch_ops, CPU, library) { implement<axpy_cpu>(library); }

// The key is CUDA on AMD GPUs too.
TORCH_LIBRARY_IMPL(torch_ops, CUDA, library) { implement<axpy_cuda>(library); }

// Importing this empty module runs the registrations above.
PyMODINIT_FUNC PyInit__C() {
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, "_C", nullptr, -1};
  return PyModule_Create(&module);
}
