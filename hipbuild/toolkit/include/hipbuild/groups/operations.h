// The operations of reductions and scans, and their atomic forms.
#pragma once

#include <cooperative_groups.h>
#include <hipbuild/libcu/atomic.h>

#define HIPBUILD_GROUP_OPERATION(name, result)                 \
  template <class T>                                           \
  struct name {                                                \
    __device__ T operator()(T a, T b) const { return result; } \
  };

namespace cooperative_groups {

HIPBUILD_GROUP_OPERATION(plus, a + b)
HIPBUILD_GROUP_OPERATION(less, b < a ? b : a)
HIPBUILD_GROUP_OPERATION(greater, a < b ? b : a)
HIPBUILD_GROUP_OPERATION(bit_and, (a & b))
HIPBUILD_GROUP_OPERATION(bit_or, a | b)
HIPBUILD_GROUP_OPERATION(bit_xor, a ^ b)

}  // namespace cooperative_groups

#undef HIPBUILD_GROUP_OPERATION

namespace hipbuild {

// Applies an operation to a cuda::atomic or cuda::atomic_ref, and returns the old value.
template <class Atomic, class T, class Op>
HIPBUILD_DEVICE_INLINE T atomic_update(Atomic& target, T value, Op op) {
  auto old = target.load(std::memory_order_relaxed);
  while (!target.compare_exchange_weak(old, op(old, value), std::memory_order_relaxed)) {
  }
  return old;
}

template <class Atomic, class T>
HIPBUILD_DEVICE_INLINE T atomic_update(Atomic& target, T value, cooperative_groups::plus<T>) {
  return target.fetch_add(value, std::memory_order_relaxed);
}

}  // namespace hipbuild
