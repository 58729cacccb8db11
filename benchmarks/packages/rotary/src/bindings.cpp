#include <torch/extension.h>

#include <vector>

#include "rotary.h"

std::vector<torch::Tensor> rotate(torch::Tensor query, torch::Tensor key, torch::Tensor positions,
                                  double base, bool inverse) {
  CHECK_INPUT(query);
  CHECK_INPUT(key);
  CHECK_INPUT(positions);
  std::vector<torch::Tensor> results{query.clone(), key.clone()};
#ifdef WITH_CUDA
  for (auto& heads : results) rotate_in_place(heads, positions, base, inverse);
#endif
  return results;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("rotate", &rotate, "Apply rotary position embeddings to queries and keys");
}
