// The standard library's checked accessors work in kernels, and still throw on the host.
#include <array>
#include <cstdio>
#include <optional>
#include <stdexcept>

__global__ void look_up(int index, int* result) {
  std::array<int, 3> values{4, 5, 6};
  *result = values.at(index) * 10 + std::optional<int>(index).value();
}

int main() {
  int* result;
  cudaMallocManaged(&result, sizeof(int));
  look_up<<<1, 1>>>(1, result);
  cudaDeviceSynchronize();
  try {
    std::array<int, 1>{}.at(*result);
  } catch (const std::out_of_range&) {
    printf("done %d\n", *result - 51);
  }
}
