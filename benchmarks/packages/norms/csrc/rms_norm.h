#pragma once

#include <torch/extension.h>

torch::Tensor rms_norm_cpu(const torch::Tensor& rows, const torch::Tensor& weight, double epsilon);
torch::Tensor rms_norm_gpu(const torch::Tensor& rows, const torch::Tensor& weight, double epsilon);
