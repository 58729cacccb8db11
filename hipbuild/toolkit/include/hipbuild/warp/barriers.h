// The barriers that count. HIP's take every wave of the block to be there, so they go wrong once
// some threads have returned.
#pragma once

#include <hipbuild/warp/lanes.h>

namespace hipbuild {

HIPBUILD_DEVICE_INLINE int count_at_barrier(bool predicate) {
  __shared__ int count;
  count = 0;
  __syncthreads();
  if (predicate) __hip_atomic_fetch_add(&count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  const int result = count;
  __syncthreads();
  return result;
}

}  // namespace hipbuild

HIPBUILD_OVERRIDE int __syncthreads_count(int predicate) {
  return hipbuild::count_at_barrier(predicate);
}

HIPBUILD_OVERRIDE int __syncthreads_or(int predicate) {
  return hipbuild::count_at_barrier(predicate) != 0;
}

HIPBUILD_OVERRIDE int __syncthreads_and(int predicate) {
  return hipbuild::count_at_barrier(!predicate) == 0;
}
