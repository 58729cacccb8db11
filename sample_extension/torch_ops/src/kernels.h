#pragma once

#include <ATen/core/Tensor.h>

// out = y + alpha * x, for contiguous tensors of one shape, type and device. `out` may be `y`.
void axpy_cuda(const at::Tensor& y, const at::Tensor& x, double alpha, const at::Tensor& out);
