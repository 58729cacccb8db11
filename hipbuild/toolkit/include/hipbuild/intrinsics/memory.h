// Loads and stores with a cache hint, and address spaces.
#pragma once

#include <hipbuild/dialect/traits.h>

namespace hipbuild {

// A value as the fewest equal integers that its alignment allows, each at most `Limit` bytes.
template <class T, unsigned long Limit>
struct Words {
  static constexpr unsigned long size = alignof(T) < Limit ? alignof(T) : Limit;
  template <unsigned long Bytes, class Word, class Otherwise>
  using Pick = typename std::conditional<size == Bytes, Word, Otherwise>::type;
  typedef unsigned Quad __attribute__((ext_vector_type(4)));
  typedef Pick<1, unsigned char,
               Pick<2, unsigned short,
                    Pick<4, unsigned, Pick<8, unsigned long, Quad>>>> __attribute__((may_alias))
  Word;

  Word word[sizeof(T) / size];
};

// Scans publish a flag and a value in one access of 16 bytes, which must not be seen in halves. No
// atomic access is that wide, but a volatile one passes the same caches by.
typedef unsigned Quad __attribute__((vector_size(16), may_alias));
template <class T>
constexpr bool is_quad = sizeof(T) == 16 && alignof(T) == 16;

// Programs count on these hints to see past the first-level cache, which on AMD takes an atomic
// access.
template <int Scope, class T>
HIPBUILD_DEVICE_INLINE T load_coherent(const T* address) {
  if constexpr (is_quad<T>)
    return bit_cast<T>(Quad(*reinterpret_cast<const volatile Quad*>(address)));
  Words<T, 8> value;
  auto from = reinterpret_cast<const typename Words<T, 8>::Word*>(address);
  for (auto& word : value.word) word = __hip_atomic_load(from++, __ATOMIC_RELAXED, Scope);
  return __builtin_bit_cast(T, value);
}

template <int Scope, class T>
HIPBUILD_DEVICE_INLINE void store_coherent(T* address, const T& value) {
  if constexpr (is_quad<T>) {
    *reinterpret_cast<volatile Quad*>(address) = bit_cast<Quad>(value);
    return;
  }
  auto to = reinterpret_cast<typename Words<T, 8>::Word*>(address);
  for (auto word : bit_cast<Words<T, 8>>(value).word)
    __hip_atomic_store(to++, word, __ATOMIC_RELAXED, Scope);
}

template <class T>
HIPBUILD_DEVICE_INLINE T load_streaming(const T* address) {
  Words<T, 16> value;
  auto from = reinterpret_cast<const typename Words<T, 16>::Word*>(address);
  for (auto& word : value.word) word = __builtin_nontemporal_load(from++);
  return __builtin_bit_cast(T, value);
}

template <class T>
HIPBUILD_DEVICE_INLINE void store_streaming(T* address, const T& value) {
  auto to = reinterpret_cast<typename Words<T, 16>::Word*>(address);
  for (auto word : bit_cast<Words<T, 16>>(value).word) __builtin_nontemporal_store(word, to++);
}

}  // namespace hipbuild

// The trailing pack ranks these below a project's own templates.
#define HIPBUILD_LOAD(name, expression)                        \
  template <class T, class... Lowest>                          \
  HIPBUILD_DEVICE_INLINE T name(const T* address, Lowest...) { \
    return expression;                                         \
  }

#define HIPBUILD_STORE(name, expression)                                                  \
  template <class T, class... Lowest>                                                     \
  HIPBUILD_DEVICE_INLINE void name(T* address, hipbuild::Converted<T> value, Lowest...) { \
    expression;                                                                           \
  }

HIPBUILD_LOAD(__ldg, *address)
HIPBUILD_LOAD(__ldca, *address)
HIPBUILD_LOAD(__ldcg, hipbuild::load_coherent<__HIP_MEMORY_SCOPE_AGENT>(address))
HIPBUILD_LOAD(__ldcv, hipbuild::load_coherent<__HIP_MEMORY_SCOPE_SYSTEM>(address))
HIPBUILD_LOAD(__ldcs, hipbuild::load_streaming(address))
HIPBUILD_LOAD(__ldlu, hipbuild::load_streaming(address))
HIPBUILD_STORE(__stwb, *address = value)
HIPBUILD_STORE(__stcg, hipbuild::store_coherent<__HIP_MEMORY_SCOPE_AGENT>(address, value))
HIPBUILD_STORE(__stwt, hipbuild::store_coherent<__HIP_MEMORY_SCOPE_SYSTEM>(address, value))
HIPBUILD_STORE(__stcs, hipbuild::store_streaming(address, value))

#undef HIPBUILD_LOAD
#undef HIPBUILD_STORE

namespace hipbuild {

// Not in the templates below, where ROCm 5's clang takes these builtins for host functions.
HIPBUILD_DEVICE_INLINE bool is_shared(const void* address) {
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address);
}

HIPBUILD_DEVICE_INLINE bool is_private(const void* address) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)address);
}

}  // namespace hipbuild

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned __isShared(const void* address) {
  return hipbuild::is_shared(address);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned __isLocal(const void* address) {
  return hipbuild::is_private(address);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned __isGlobal(const void* address) {
  return !__isShared(address) && !__isLocal(address);
}

// Only a call that is left after optimising is an error: libcu++ has some in a switch.
#define HIPBUILD_INDISTINCT \
  __attribute__((error("on AMD GPUs constant memory is global memory. Use __isGlobal.")))
HIPBUILD_FALLBACK HIPBUILD_INDISTINCT __device__ unsigned __isConstant(const void*);
HIPBUILD_FALLBACK HIPBUILD_INDISTINCT __device__ unsigned __isGridConstant(const void*);
#undef HIPBUILD_INDISTINCT

// The property is a hint for NVIDIA's L2 cache.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void* __nv_associate_access_property(const void* address,
                                                                              unsigned long long) {
  return const_cast<void*>(address);
}

#define HIPBUILD_ADDRESS_SPACE(name, number, Offset)                                              \
  HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE size_t __cvta_generic_to_##name(const void* address) { \
    return (Offset)(size_t)(const __attribute__((address_space(number))) void*)address;           \
  }                                                                                               \
  HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void* __cvta_##name##_to_generic(size_t offset) {      \
    return (void*)(__attribute__((address_space(number))) void*)offset;                           \
  }

HIPBUILD_ADDRESS_SPACE(global, 1, size_t)
HIPBUILD_ADDRESS_SPACE(constant, 1, size_t)
HIPBUILD_ADDRESS_SPACE(shared, 3, unsigned)
HIPBUILD_ADDRESS_SPACE(local, 5, unsigned)

#undef HIPBUILD_ADDRESS_SPACE
