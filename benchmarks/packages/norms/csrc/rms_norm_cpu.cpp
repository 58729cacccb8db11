#include "rms_norm.h"

#include <cmath>

torch::Tensor rms_norm_cpu(const torch::Tensor& rows, const torch::Tensor& weight, double epsilon) {
  auto result = torch::empty_like(rows);
  AT_DISPATCH_FLOATING_TYPES(rows.scalar_type(), "rms_norm_cpu", [&] {
    const auto in = rows.accessor<scalar_t, 2>();
    const auto scales = weight.accessor<scalar_t, 1>();
    auto out = result.accessor<scalar_t, 2>();
    for (int64_t row = 0; row < in.size(0); row++) {
      double squares = 0;
      for (int64_t i = 0; i < in.size(1); i++) squares += in[row][i] * in[row][i];
      const double factor = 1 / std::sqrt(squares / in.size(1) + epsilon);
      for (int64_t i = 0; i < in.size(1); i++) out[row][i] = in[row][i] * factor * scales[i];
    }
  });
  return result;
}
