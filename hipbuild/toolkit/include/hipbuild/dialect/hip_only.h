// Functions that only HIP has, under names that a project may have chosen for its own.
#pragma once

#include <hipbuild/dialect/traits.h>

namespace hipbuild {

// Such a parameter costs a user-defined conversion, so any function of the project's fits better.
template <class T>
struct Reluctant {
  T value;

  HIPBUILD_INLINE Reluctant(T given) : value(given) {}
};

}  // namespace hipbuild

HIPBUILD_DEVICE_INLINE double powi(hipbuild::Reluctant<double> x, hipbuild::Reluctant<int> n) {
  return __hip_powi(x.value, n.value);
}

HIPBUILD_DEVICE_INLINE float powif(hipbuild::Reluctant<float> x, hipbuild::Reluctant<int> n) {
  return __hip_powif(x.value, n.value);
}

#define HIPBUILD_SAFE_ATOMIC(name)                                                                 \
  template <class T>                                                                               \
  HIPBUILD_DEVICE_INLINE T name(T* address, hipbuild::Reluctant<hipbuild::Converted<T>> operand) { \
    return __hip_##name(address, operand.value);                                                   \
  }

HIPBUILD_SAFE_ATOMIC(safeAtomicAdd)
HIPBUILD_SAFE_ATOMIC(safeAtomicMin)
HIPBUILD_SAFE_ATOMIC(safeAtomicMax)

#undef HIPBUILD_SAFE_ATOMIC
