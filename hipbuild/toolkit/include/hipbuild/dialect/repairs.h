// What hipbuild writes into code that nvcc accepts and clang has refused.
#pragma once

#include <hipbuild/dialect/traits.h>

#define HIPBUILD_ALSO_HOST __attribute__((host))
#define HIPBUILD_ALSO_DEVICE __attribute__((device))

// The device gets an inline function only if it calls it.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_IF_CALLED inline
#else
#define HIPBUILD_IF_CALLED
#endif

namespace hipbuild {

template <class T>
union Unconstructed {
  T value;

  __device__ Unconstructed() {}
  __device__ ~Unconstructed() {}
};

}  // namespace hipbuild

// The reference is static, so that a lambda which captures by value does not copy the object.
#define HIPBUILD_SHARED_TYPE(name) (*__hipbuild_type_##name)
#define HIPBUILD_SHARED_STORAGE(name)                                             \
  static __shared__ __align__(alignof(decltype(*__hipbuild_type_##name)))         \
      __align__(__alignof__(__hipbuild_type_##name))::hipbuild::Unconstructed<    \
          typename ::std::remove_pointer<decltype(__hipbuild_type_##name)>::type> \
          __hipbuild_storage_##name;                                              \
  static constexpr auto& name = __hipbuild_storage_##name.value;
