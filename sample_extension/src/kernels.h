// The GPU work behind the ufuncs, for float and double. Arrays are contiguous and in host memory.
// A failed GPU call throws std::runtime_error.
#pragma once

#include <cstddef>

template <typename T>
void gpu_hypot(const T* x, const T* y, T* result, std::size_t count);

template <typename T>
void gpu_logaddexp(const T* x, const T* y, T* result, std::size_t count);

template <typename T>
void gpu_row_sum(const T* matrix, T* sums, std::size_t rows, std::size_t columns);
