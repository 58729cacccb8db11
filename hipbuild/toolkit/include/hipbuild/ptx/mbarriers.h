// Barriers that are objects in shared memory, as compute capability 8 has them.
#pragma once

#include <hipbuild/ptx/memory.h>
#include <hipbuild/warp/mbarrier.h>

namespace hipbuild {
namespace ptx {

template <class T, Modifier... M>
HIPBUILD_PTX void op_mbarrier_init(Address address, unsigned expected) {
  mbarrier::init(pointer_to<uint64_t, M...>(address), expected);
}

template <class T, Modifier... M>
HIPBUILD_PTX void op_mbarrier_inval(Address) {}

template <class T, Modifier... M>
HIPBUILD_PTX T op_mbarrier_arrive(Address address, unsigned count = 1) {
  return mbarrier::arrive(pointer_to<uint64_t, M...>(address), count, false);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_mbarrier_arrive_drop(Address address, unsigned count = 1) {
  return mbarrier::arrive(pointer_to<uint64_t, M...>(address), count, true);
}

// The last operand limits the time that `try_wait` may take, so it can return at once.
template <class T, Modifier... M>
HIPBUILD_PTX bool op_mbarrier_wait_parity(Address address, unsigned phase, unsigned = 0) {
  return mbarrier::has_passed(pointer_to<uint64_t, M...>(address), phase & 1);
}

template <class T, Modifier... M>
HIPBUILD_PTX bool op_mbarrier_wait(Address address, T token, unsigned = 0) {
  return op_mbarrier_wait_parity<T, M...>(address, mbarrier::parity(token));
}

template <class T>
HIPBUILD_PTX unsigned op_mbarrier_pending_count(T token) {
  return token;
}

// The copies are complete already. Without `.noinc`, the arrival is one that was not yet expected.
template <class T, Modifier... M>
HIPBUILD_PTX void op_cp_async_arrive(Address address) {
  if constexpr (has<M...>(kNoinc)) op_mbarrier_arrive<T, M...>(address);
}

}  // namespace ptx
}  // namespace hipbuild
