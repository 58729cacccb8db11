// Loads, stores, atomics, copies and state spaces.
#pragma once

#include <hipbuild/ptx/barriers.h>
#include <hipbuild/ptx/floats.h>

namespace hipbuild {
namespace ptx {

using Address = unsigned long long;
using CachePolicy = unsigned long long;

template <class T, Modifier... M>
using Vector = Pack<T, vector_length<M...>()>;

// The memory that an instruction names: aligned to its size, and of any type.
template <int Bytes>
struct alignas(Bytes < 16 ? Bytes : 16) __attribute__((may_alias)) Block {
  Word<(Bytes < 4 ? Bytes : 4)> words[(Bytes + 3) / 4];
};

template <class T, Modifier... M>
HIPBUILD_PTX T* pointer_to(Address address) {
  if constexpr (has<M...>(kShared)) return static_cast<T*>(::__cvta_shared_to_generic(address));
  if constexpr (has<M...>(kLocal)) return static_cast<T*>(::__cvta_local_to_generic(address));
  if constexpr (has<M...>(kGlobal, kConst))
    return static_cast<T*>(::__cvta_global_to_generic(address));
  return reinterpret_cast<T*>(address);
}

template <Modifier... M>
HIPBUILD_PTX constexpr int scope() {
  return has<M...>(kCta, kShared)               ? __HIP_MEMORY_SCOPE_WORKGROUP
         : has<M...>(kSys, kVolatile, kCv, kWt) ? __HIP_MEMORY_SCOPE_SYSTEM
                                                : __HIP_MEMORY_SCOPE_AGENT;
}

// `.cg` is only a hint, but programs count on it to see other blocks' writes.
template <Modifier... M>
HIPBUILD_PTX constexpr bool is_coherent() {
  return has<M...>(kVolatile, kRelaxed, kAcquire, kRelease, kCg, kCv, kWt) && !has<M...>(kLocal);
}

template <Modifier... M>
HIPBUILD_PTX void release() {
  if constexpr (has<M...>(kRelease, kAcqRel)) release_fence<M...>();
}

template <Modifier... M>
HIPBUILD_PTX void acquire() {
  if constexpr (has<M...>(kAcquire, kAcqRel)) acquire_fence<M...>();
}

template <class T, Modifier... M>
HIPBUILD_PTX Vector<T, M...> op_ld(Address address, CachePolicy = 0) {
  using Memory = Block<sizeof(Vector<T, M...>)>;
  const Memory* from = pointer_to<Memory, M...>(address);
  const Memory value = is_coherent<M...>() ? load_coherent<scope<M...>()>(from) : *from;
  acquire<M...>();
  return __builtin_bit_cast(Vector<T, M...>, value);
}

template <class T, Modifier... M>
HIPBUILD_PTX void op_st(Address address, Vector<T, M...> a, CachePolicy = 0) {
  using Memory = Block<sizeof a>;
  Memory* to = pointer_to<Memory, M...>(address);
  release<M...>();
  if constexpr (is_coherent<M...>()) {
    store_coherent<scope<M...>()>(to, __builtin_bit_cast(Memory, a));
  } else {
    *to = __builtin_bit_cast(Memory, a);
  }
}

template <Modifier... M, class T>
HIPBUILD_PTX T fetch_and_update(T* at, T b) {
  constexpr int order = __ATOMIC_RELAXED, reach = scope<M...>();
  if constexpr (sizeof(Element<T>) == 2) {
    const auto next = [&](Unsigned<T> bits) {
      const T old = from_bits<T>(bits);
      return to_bits(has<M...>(kAdd) ? op_fadd(old, b) : extreme<T, has<M...>(kMax)>(old, b));
    };
    return from_bits<T>(atomic_update<reach>(reinterpret_cast<Unsigned<T>*>(at), next));
  } else if constexpr (has<M...>(kInc)) {
    return atomic_update<reach>(at, [&](T old) { return old >= b ? 0 : old + 1; });
  } else if constexpr (has<M...>(kDec)) {
    return atomic_update<reach>(at, [&](T old) { return old == 0 || old > b ? b : old - 1; });
  } else if constexpr (has<M...>(kAdd)) {
    if constexpr (std::is_same<T, float>::value) b = atomic_term(at, b);
    return __hip_atomic_fetch_add(at, b, order, reach);
  } else if constexpr (has<M...>(kMin)) {
    return __hip_atomic_fetch_min(at, b, order, reach);
  } else if constexpr (has<M...>(kMax)) {
    return __hip_atomic_fetch_max(at, b, order, reach);
  } else if constexpr (has<M...>(kAnd)) {
    return __hip_atomic_fetch_and(at, b, order, reach);
  } else if constexpr (has<M...>(kOr)) {
    return __hip_atomic_fetch_or(at, b, order, reach);
  } else if constexpr (has<M...>(kXor)) {
    return __hip_atomic_fetch_xor(at, b, order, reach);
  } else {
    return __hip_atomic_exchange(at, b, order, reach);
  }
}

// As on NVIDIA, each element of a vector is atomic by itself.
template <class T, Modifier... M>
HIPBUILD_PTX Vector<T, M...> op_atom(Address address, Vector<T, M...> b, CachePolicy = 0) {
  T* at = pointer_to<T, M...>(address);
  release<M...>();
#pragma unroll
  for (T& value : b.at) value = fetch_and_update<M...>(at++, value);
  acquire<M...>();
  return b;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_atom_cas(Address address, T expected, T desired) {
  release<M...>();
  __hip_atomic_compare_exchange_strong(pointer_to<T, M...>(address), &expected, desired,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope<M...>());
  acquire<M...>();
  return expected;
}

template <class T, Modifier Space>
HIPBUILD_PTX T op_cvta(T address) {
  return reinterpret_cast<T>(pointer_to<void, Space>(address));
}

template <class T, Modifier Space>
HIPBUILD_PTX T op_cvta_to(T address) {
  const void* generic = reinterpret_cast<const void*>(address);
  if constexpr (Space == kShared) return ::__cvta_generic_to_shared(generic);
  if constexpr (Space == kLocal) return ::__cvta_generic_to_local(generic);
  return address;
}

template <Modifier Space>
HIPBUILD_PTX bool op_isspacep(Address address) {
  const void* generic = reinterpret_cast<const void*>(address);
  return Space == kShared  ? ::__isShared(generic)
         : Space == kLocal ? ::__isLocal(generic)
                           : ::__isGlobal(generic);
}

// Copies finish at once. Bytes past `filled` become zero, and are not read: they may not exist.
template <Modifier...>
HIPBUILD_PTX void op_cp_async(Address to, Address from, unsigned size, unsigned filled = 16,
                              CachePolicy = 0) {
  if (filled < size) {
    for (unsigned i = 0; i < size; i += 4) op_st<unsigned, kShared>(to + i, {});
    for (unsigned i = 0; i < filled; ++i)
      op_st<char, kShared>(to + i, op_ld<char, kGlobal>(from + i));
  } else if (size == 16) {
    op_st<unsigned, kShared, kV4>(to, op_ld<unsigned, kGlobal, kV4>(from));
  } else if (size == 8) {
    op_st<unsigned, kShared, kV2>(to, op_ld<unsigned, kGlobal, kV2>(from));
  } else {
    op_st<unsigned, kShared>(to, op_ld<unsigned, kGlobal>(from));
  }
}

template <Modifier...>
HIPBUILD_PTX void op_cp_async(Address to, Address from, unsigned size, bool ignore_source,
                              CachePolicy = 0) {
  op_cp_async(to, from, size, ignore_source ? 0 : size);
}

template <Modifier...>
HIPBUILD_PTX void op_cp_async_hinted(Address to, Address from, unsigned size, CachePolicy) {
  op_cp_async(to, from, size);
}

// A copy may have overwritten variables of any type.
HIPBUILD_PTX void op_cp_async_wait(unsigned = 0) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

template <Modifier..., class... Operands>
HIPBUILD_PTX void op_hint(Operands...) {}

template <class T, Modifier..., class... Operands>
HIPBUILD_PTX CachePolicy op_createpolicy(Operands...) {
  return 0;
}

}  // namespace ptx
}  // namespace hipbuild
