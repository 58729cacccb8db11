// The operations of reductions and scans, and their atomic forms.
#pragma once

#include <cooperative_groups.h>
#include <hipbuild/dialect/traits.h>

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

// Stands for libcu++'s memory_order_relaxed, which need not be declared yet.
struct relaxed {
  template <class Order, If<std::is_enum<Order>::value> = 0>
  __device__ constexpr operator Order() const {
    return Order(__ATOMIC_RELAXED);
  }
};

// Applies an operation to a cuda::atomic or cuda::atomic_ref, and returns the old value.
template <class Atomic, class T, class Op>
HIPBUILD_DEVICE_INLINE T atomic_update(Atomic& target, T value, Op op) {
  auto old = target.load(relaxed());
  while (!target.compare_exchange_weak(old, op(old, value), relaxed())) {
  }
  return old;
}

template <class Atomic, class T>
HIPBUILD_DEVICE_INLINE T atomic_update(Atomic& target, T value, cooperative_groups::plus<T>) {
  return target.fetch_add(value, relaxed());
}

}  // namespace hipbuild
