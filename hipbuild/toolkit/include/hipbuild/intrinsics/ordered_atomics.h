// nvcc's built-in atomic functions, which take a memory order and a scope.
#pragma once

#include <hipbuild/dialect/traits.h>

// Projects define these for the releases that lack them.
#if HIPBUILD_CUDA_VERSION >= 12080

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace hipbuild {

// The orders have clang's own numbers. A cluster is one block.
constexpr int atomic_scope(int scope) {
  return scope == __NV_THREAD_SCOPE_SYSTEM   ? __HIP_MEMORY_SCOPE_SYSTEM
         : scope == __NV_THREAD_SCOPE_DEVICE ? __HIP_MEMORY_SCOPE_AGENT
                                             : __HIP_MEMORY_SCOPE_WORKGROUP;
}

// A value of any type is accessed as the integer of its size.
template <class T>
using AtomicWord = typename std::conditional<
    sizeof(T) <= 2, typename std::conditional<sizeof(T) == 1, char, short>::type,
    If<sizeof(T) <= 8, typename std::conditional<sizeof(T) == 4, int, long>::type>>::type;

template <class T>
using AtomicValue = typename std::remove_cv<T>::type;

}  // namespace hipbuild

#define HIPBUILD_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define HIPBUILD_ORDERED order, hipbuild::atomic_scope(scope)
#define HIPBUILD_WORD_AT(address) ((hipbuild::AtomicWord<T>*)address)
#define HIPBUILD_WORD(value) hipbuild::bit_cast<hipbuild::AtomicWord<T>>(value)
#define HIPBUILD_VALUE hipbuild::AtomicValue<T>
#define HIPBUILD_FUNCTION \
  template <class T>      \
  HIPBUILD_DEVICE_INLINE

#define HIPBUILD_UPDATE(name, builtin, operand)                                                 \
  HIPBUILD_FUNCTION HIPBUILD_VALUE __nv_atomic_fetch_##name(T* address, HIPBUILD_VALUE value,   \
                                                            HIPBUILD_ORDER) {                   \
    return __hip_atomic_fetch_##builtin(address, operand, HIPBUILD_ORDERED);                    \
  }                                                                                             \
  HIPBUILD_FUNCTION void __nv_atomic_##name(T* address, HIPBUILD_VALUE value, HIPBUILD_ORDER) { \
    __nv_atomic_fetch_##name(address, value, order, scope);                                     \
  }

HIPBUILD_UPDATE(add, add, value)
HIPBUILD_UPDATE(sub, add, -value)
HIPBUILD_UPDATE(min, min, value)
HIPBUILD_UPDATE(max, max, value)
HIPBUILD_UPDATE(and, and, value)
HIPBUILD_UPDATE(or, or, value)
HIPBUILD_UPDATE(xor, xor, value)

HIPBUILD_FUNCTION HIPBUILD_VALUE __nv_atomic_load_n(T* address, HIPBUILD_ORDER) {
  return hipbuild::bit_cast<HIPBUILD_VALUE>(
      __hip_atomic_load(HIPBUILD_WORD_AT(address), HIPBUILD_ORDERED));
}

HIPBUILD_FUNCTION void __nv_atomic_store_n(T* address, HIPBUILD_VALUE value, HIPBUILD_ORDER) {
  __hip_atomic_store(HIPBUILD_WORD_AT(address), HIPBUILD_WORD(value), HIPBUILD_ORDERED);
}

HIPBUILD_FUNCTION HIPBUILD_VALUE __nv_atomic_exchange_n(T* address, HIPBUILD_VALUE value,
                                                        HIPBUILD_ORDER) {
  return hipbuild::bit_cast<HIPBUILD_VALUE>(
      __hip_atomic_exchange(HIPBUILD_WORD_AT(address), HIPBUILD_WORD(value), HIPBUILD_ORDERED));
}

HIPBUILD_FUNCTION bool __nv_atomic_compare_exchange_n(T* address, HIPBUILD_VALUE* expected,
                                                      HIPBUILD_VALUE value, bool, int success,
                                                      HIPBUILD_ORDER) {
  return __hip_atomic_compare_exchange_strong(HIPBUILD_WORD_AT(address), HIPBUILD_WORD_AT(expected),
                                              HIPBUILD_WORD(value), success, HIPBUILD_ORDERED);
}

HIPBUILD_FUNCTION void __nv_atomic_load(T* address, HIPBUILD_VALUE* result, HIPBUILD_ORDER) {
  *result = __nv_atomic_load_n(address, order, scope);
}

HIPBUILD_FUNCTION void __nv_atomic_store(T* address, const HIPBUILD_VALUE* value, HIPBUILD_ORDER) {
  __nv_atomic_store_n(address, *value, order, scope);
}

HIPBUILD_FUNCTION void __nv_atomic_exchange(T* address, const HIPBUILD_VALUE* value,
                                            HIPBUILD_VALUE* result, HIPBUILD_ORDER) {
  *result = __nv_atomic_exchange_n(address, *value, order, scope);
}

HIPBUILD_FUNCTION bool __nv_atomic_compare_exchange(T* address, HIPBUILD_VALUE* expected,
                                                    const HIPBUILD_VALUE* value, bool is_weak,
                                                    int success, HIPBUILD_ORDER) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, is_weak, success, order, scope);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __nv_atomic_thread_fence(HIPBUILD_ORDER) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope == __NV_THREAD_SCOPE_SYSTEM) return __threadfence_system();
  scope == __NV_THREAD_SCOPE_DEVICE ? __threadfence() : __threadfence_block();
}

#undef HIPBUILD_UPDATE
#undef HIPBUILD_FUNCTION
#undef HIPBUILD_VALUE
#undef HIPBUILD_WORD
#undef HIPBUILD_WORD_AT
#undef HIPBUILD_ORDERED
#undef HIPBUILD_ORDER

#endif
