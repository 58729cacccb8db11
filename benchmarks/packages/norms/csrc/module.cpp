#include "rms_norm.h"

torch::Tensor rms_norm(const torch::Tensor& input, const torch::Tensor& weight, double epsilon) {
  TORCH_CHECK(input.size(-1) == weight.numel(), "expected ", input.size(-1), " weights");
  TORCH_CHECK(input.device() == weight.device(), "the tensors are on two devices");
  const auto rows = input.reshape({-1, input.size(-1)}).contiguous();
  const auto normalise = input.is_cuda() ? rms_norm_gpu : rms_norm_cpu;
  return normalise(rows, weight.contiguous(), epsilon).view(input.sizes());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("rms_norm", &rms_norm, py::arg("input"), py::arg("weight"), py::arg("epsilon") = 1e-6);
}
