#pragma once

#define CHECK_INPUT(x) \
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), #x " must be contiguous, and on the GPU")

void rotate_in_place(torch::Tensor heads, torch::Tensor positions, double base, bool inverse);
