// Device arrays, and their comparison with what the host worked out.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

template <class T>
struct Array {
  T* data;
  size_t size;

  explicit Array(const std::vector<T>& values) : size(values.size()) {
    cudaMalloc(&data, size * sizeof(T));
    cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice);
  }
  explicit Array(size_t count) : Array(std::vector<T>(count)) {}

  std::vector<T> first(size_t count) const {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }
  bool starts_with(const std::vector<T>& expected) const {
    return first(expected.size()) == expected;
  }
};

template <class T>
std::vector<T> random_values(size_t count, unsigned long long limit) {
  static unsigned long long state = 1;
  std::vector<T> values(count);
  for (T& value : values) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    value = T((state >> 20) % limit);
  }
  return values;
}

// Calls one of CUB's device algorithms as it asks: first for the size of its storage.
template <class Call>
void with_storage(Call call) {
  size_t bytes = 0;
  void* storage = nullptr;
  if (call(storage, bytes) || cudaMalloc(&storage, bytes) || call(storage, bytes) ||
      cudaDeviceSynchronize()) {
    printf("failed: %s\n", cudaGetErrorString(cudaGetLastError()));
  }
  cudaFree(storage);
}

inline void report(const char* name, bool is_right) {
  printf("%s %s\n", name, is_right ? "ok" : "WRONG");
}
