// Matrices of small random integers, and the comparison of a result with the plain sums.
#pragma once

#include <cutlass/layout/matrix.h>
#include <cutlass/tensor_ref.h>

#include <cstdio>
#include <random>
#include <vector>

using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;

template <class T>
T* managed(const std::vector<T>& values) {
  T* copy;
  cudaMallocManaged(&copy, values.size() * sizeof(T));
  return std::copy(values.begin(), values.end(), copy), copy;
}

template <class T, class Layout>
struct Matrix {
  int rows, columns;
  T* data;

  Matrix(int rows, int columns) : rows(rows), columns(columns) {
    static std::minstd_rand random;
    std::vector<T> values(rows * columns);
    for (T& value : values) value = T(random() % 7 - 3.0f);
    data = managed(values);
  }
  cutlass::TensorRef<T, Layout> view() const { return {data, Layout::packed({rows, columns})}; }
  float operator()(int i, int j) const { return float(view().at({i, j})); }
};

template <class A, class B>
float dot(const A& a, const B& b, int i, int j) {
  float sum = 0;
  for (int k = 0; k < a.columns; ++k) sum += a(i, k) * b(k, j);
  return sum;
}

template <class Test>
void report(const char* name, cutlass::Status status, int rows, int columns, Test is_right) {
  int wrong = status != cutlass::Status::kSuccess || cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < rows * columns; ++i) wrong += !is_right(i / columns, i % columns);
  wrong ? printf("%s has %d wrong\n", name, wrong) : printf("%s ok\n", name);
}
