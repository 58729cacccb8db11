// CUDA's atomic functions, in their three scopes.
//
// HIP also has overloads that CUDA lacks and projects therefore define, such as atomicMax on float.
// hip/amd_detail/amd_hip_runtime.h renames them all. CUDA's come back here as plain functions and
// the rest as templates, whose trailing pack ranks them below a project's templates too.
#pragma once

#include <hipbuild/dialect/traits.h>

namespace hipbuild {

// Replaces the value by `next(value)`, and returns what it was.
template <int Scope, class Word, class Next>
HIPBUILD_DEVICE_INLINE Word atomic_update(Word* address, Next next) {
  Word old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
  while (!__hip_atomic_compare_exchange_strong(address, &old, next(old), __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED, Scope)) {
  }
  return old;
}

// NVIDIA's atomic sums in global memory take a subnormal operand for zero.
HIPBUILD_DEVICE_INLINE float atomic_term(const float* address, float value) {
  const bool is_shared =
      __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address);
  return !is_shared && __builtin_fabsf(value) < __FLT_MIN__ ? __builtin_copysignf(0, value) : value;
}

}  // namespace hipbuild

#define HIPBUILD_ATOMIC(name, T) \
  HIPBUILD_DEVICE_INLINE T name(T* address, T value) { return __hip_##name(address, value); }

#define HIPBUILD_INTEGER_ATOMIC(name)                                                   \
  HIPBUILD_ATOMIC(name, int)                                                            \
  HIPBUILD_ATOMIC(name, unsigned)                                                       \
  template <class T, class... Lowest>                                                   \
  HIPBUILD_DEVICE_INLINE auto name(T* address, hipbuild::Converted<T> value, Lowest...) \
      -> decltype(__hip_##name(address, value)) {                                       \
    return __hip_##name(address, value);                                                \
  }

#define HIPBUILD_WIDE_ATOMIC(name) \
  HIPBUILD_INTEGER_ATOMIC(name)    \
  HIPBUILD_ATOMIC(name, unsigned long long)

HIPBUILD_INTEGER_ATOMIC(atomicSub)
HIPBUILD_WIDE_ATOMIC(atomicAdd)
HIPBUILD_WIDE_ATOMIC(atomicExch)
HIPBUILD_WIDE_ATOMIC(atomicMin)
HIPBUILD_WIDE_ATOMIC(atomicMax)
HIPBUILD_WIDE_ATOMIC(atomicAnd)
HIPBUILD_WIDE_ATOMIC(atomicOr)
HIPBUILD_WIDE_ATOMIC(atomicXor)
HIPBUILD_ATOMIC(atomicExch, float)

#undef HIPBUILD_WIDE_ATOMIC
#undef HIPBUILD_INTEGER_ATOMIC
#undef HIPBUILD_ATOMIC

HIPBUILD_DEVICE_INLINE float atomicAdd(float* address, float value) {
  return __hip_atomicAdd(address, hipbuild::atomic_term(address, value));
}

// The next group is younger than the first GPUs, so projects bring their own. Without the pack,
// these win over a project's generic template, as NVIDIA's do.

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE double atomicAdd(double* address, double value) {
  return __hip_atomicAdd(address, value);
}

// As on NVIDIA, each component is atomic, and the vector as a whole is not.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
          atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE long long atomicMin(long long* address, long long value) {
  return __hip_atomic_fetch_min(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE long long atomicMax(long long* address, long long value) {
  return __hip_atomic_fetch_max(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

#define HIPBUILD_COMPARE_AND_SWAP(name, T, scope)                                     \
  HIPBUILD_DEVICE_INLINE T name(T* address, T expected, T value) {                    \
    __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, \
                                         __ATOMIC_RELAXED, scope);                    \
    return expected;                                                                  \
  }

HIPBUILD_COMPARE_AND_SWAP(atomicCAS, int, __HIP_MEMORY_SCOPE_AGENT)
HIPBUILD_COMPARE_AND_SWAP(atomicCAS, unsigned, __HIP_MEMORY_SCOPE_AGENT)
HIPBUILD_COMPARE_AND_SWAP(atomicCAS, unsigned long long, __HIP_MEMORY_SCOPE_AGENT)
HIPBUILD_FALLBACK
HIPBUILD_COMPARE_AND_SWAP(atomicCAS, unsigned short, __HIP_MEMORY_SCOPE_AGENT)

template <class T, class... Lowest>
HIPBUILD_DEVICE_INLINE auto atomicCAS(T* address, hipbuild::Converted<T> expected,
                                      hipbuild::Converted<T> value, Lowest...)
    -> decltype(__hip_atomicCAS(address, expected, value)) {
  return __hip_atomicCAS(address, expected, value);
}

#define HIPBUILD_SCOPED_ATOMIC(name, builtin, scope)                                             \
  template <class T, class... Lowest>                                                            \
  HIPBUILD_DEVICE_INLINE T name(T* address, hipbuild::Converted<T> value, Lowest...) {           \
    return __hip_atomic_##builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_##scope); \
  }

HIPBUILD_SCOPED_ATOMIC(atomicAdd_block, fetch_add, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicExch_block, exchange, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicMin_block, fetch_min, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicMax_block, fetch_max, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicAnd_block, fetch_and, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicOr_block, fetch_or, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicXor_block, fetch_xor, WORKGROUP)
HIPBUILD_SCOPED_ATOMIC(atomicMin_system, fetch_min, SYSTEM)
HIPBUILD_SCOPED_ATOMIC(atomicMax_system, fetch_max, SYSTEM)
HIPBUILD_SCOPED_ATOMIC(atomicAnd_system, fetch_and, SYSTEM)
HIPBUILD_SCOPED_ATOMIC(atomicOr_system, fetch_or, SYSTEM)
HIPBUILD_SCOPED_ATOMIC(atomicXor_system, fetch_xor, SYSTEM)

template <class T, class... Lowest>
HIPBUILD_DEVICE_INLINE T atomicSub_block(T* address, hipbuild::Converted<T> value, Lowest...) {
  return atomicAdd_block(address, T(0) - value);
}

HIPBUILD_FALLBACK
HIPBUILD_COMPARE_AND_SWAP(atomicCAS_block, int, __HIP_MEMORY_SCOPE_WORKGROUP)
HIPBUILD_FALLBACK
HIPBUILD_COMPARE_AND_SWAP(atomicCAS_block, unsigned, __HIP_MEMORY_SCOPE_WORKGROUP)
HIPBUILD_FALLBACK
HIPBUILD_COMPARE_AND_SWAP(atomicCAS_block, unsigned long long, __HIP_MEMORY_SCOPE_WORKGROUP)

#undef HIPBUILD_SCOPED_ATOMIC
#undef HIPBUILD_COMPARE_AND_SWAP

// The device's scope includes the block's, and has an instruction for these two.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned atomicInc_block(unsigned* address,
                                                                  unsigned limit) {
  return atomicInc(address, limit);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned atomicDec_block(unsigned* address,
                                                                  unsigned limit) {
  return atomicDec(address, limit);
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned atomicInc_system(unsigned* address,
                                                                   unsigned limit) {
  return hipbuild::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE unsigned atomicDec_system(unsigned* address,
                                                                   unsigned limit) {
  return hipbuild::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}
