// Thread scopes, and the fences and atomic builtins that take them, for kernels and for the host.
#pragma once

#include <hipbuild/libcu/base.h>
#include <sched.h>

#include <atomic>

namespace cuda {

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

}  // namespace cuda

namespace hipbuild {

#ifdef __HIP_DEVICE_COMPILE__

constexpr int memory_scope(cuda::thread_scope scope) {
  return scope == cuda::thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
         : scope == cuda::thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
         : scope == cuda::thread_scope_block  ? __HIP_MEMORY_SCOPE_WORKGROUP
                                              : __HIP_MEMORY_SCOPE_SINGLETHREAD;
}

// The builtin takes only literals, not even template arguments.
#define HIPBUILD_FENCE(scope)                                                             \
  (order == std::memory_order_seq_cst   ? __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope) \
   : order == std::memory_order_acq_rel ? __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, scope) \
   : order == std::memory_order_release ? __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope) \
                                        : __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope))

HIPBUILD_INLINE void fence(std::memory_order order, cuda::thread_scope scope) {
  if (scope == cuda::thread_scope_system) HIPBUILD_FENCE("");
  if (scope == cuda::thread_scope_device) HIPBUILD_FENCE("agent");
  if (scope == cuda::thread_scope_block) HIPBUILD_FENCE("workgroup");
}

#undef HIPBUILD_FENCE

HIPBUILD_INLINE void pause() { __builtin_amdgcn_s_sleep(1); }

// Keeps the compiler from letting some lanes of a wave start to wait before others have signalled.
HIPBUILD_INLINE void reconverge() { __builtin_amdgcn_wave_barrier(); }

#else

HIPBUILD_INLINE void fence(std::memory_order order, cuda::thread_scope) {
  __atomic_thread_fence(int(order));
}

HIPBUILD_INLINE void pause() { sched_yield(); }
HIPBUILD_INLINE void reconverge() {}

#endif

}  // namespace hipbuild

namespace cuda {

HIPBUILD_INLINE void atomic_thread_fence(memory_order order,
                                         thread_scope scope = thread_scope_system) {
  if (order != memory_order_relaxed) hipbuild::fence(order, scope);
}

HIPBUILD_INLINE void atomic_signal_fence(memory_order order) { __atomic_signal_fence(int(order)); }

namespace std {

using ::cuda::atomic_signal_fence;
using ::cuda::atomic_thread_fence;

}  // namespace std
}  // namespace cuda
