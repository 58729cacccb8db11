// What hipbuild writes into code that nvcc accepts and clang has refused.
#pragma once

#include <hipbuild/dialect/lambdas.h>
#include <hipbuild/dialect/traits.h>

#define HIPBUILD_ALSO_HOST __attribute__((host))
#define HIPBUILD_ALSO_DEVICE __attribute__((device))

#ifdef HIPBUILD_ALL_ON_DEVICE
#define HIPBUILD_DEFAULT_SPACE __attribute__((device))
#else
#define HIPBUILD_DEFAULT_SPACE
#endif

// Each side gets an inline function only if it calls it.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_IF_DEVICE_CALLS inline
#define HIPBUILD_IF_HOST_CALLS
#else
#define HIPBUILD_IF_DEVICE_CALLS
#define HIPBUILD_IF_HOST_CALLS inline
#endif

// The type of __func__ depends on a template's arguments, so this is not checked until it has them.
#define HIPBUILD_LATER(...) (__func__, __VA_ARGS__)

// `return`, in code that the device names and never runs.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_HOST_RETURNS_VALUE (void)0,
#define HIPBUILD_HOST_RETURNS_LIST (void)::hipbuild::Discarded
#else
#define HIPBUILD_HOST_RETURNS_VALUE return
#define HIPBUILD_HOST_RETURNS_LIST return
#endif

// Around the body of a function. A template does not instantiate a statement that it discards.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_UNLESS_DEVICE_ONLY
#define HIPBUILD_END_UNLESS
#else
// clang-format off
#define HIPBUILD_UNLESS_DEVICE_ONLY {                        \
  _Pragma("clang diagnostic push")                           \
  _Pragma("clang diagnostic ignored \"-Wc++17-extensions\"") \
  if constexpr (decltype(::hipbuild::is_on_host())::value)   \
  _Pragma("clang diagnostic pop")
#define HIPBUILD_END_UNLESS else __builtin_unreachable(); }
// clang-format on
#endif

namespace hipbuild {

// The caller's execution space chooses between these.
__host__ std::true_type is_on_host();
__device__ std::false_type is_on_host();

struct Discarded {
  template <class... Values>
  Discarded(const Values&...) {}
};

template <class T>
union Unconstructed {
  T value;

  __device__ Unconstructed() {}
  __device__ ~Unconstructed() {}
};

// `a << HIPBUILD_CLAMPED << b` is `a << b` as on NVIDIA, and groups with its neighbours as that
// does. The assignments group from the right, so there it is the count that gets wrapped.
struct Clamped {};

template <class T>
struct Shifted {
  T value;

  static constexpr unsigned bits = 8 * sizeof(T);
  constexpr T operator<<(unsigned count) const { return count < bits ? value << count : 0; }
  constexpr T operator>>(unsigned count) const {
    return count < bits ? value >> count : value >> (bits - 1) >> 1;
  }
};

struct Count {
  unsigned value;
};

#define HIPBUILD_CLAMPED_SHIFT(shift)                                              \
  template <class T>                                                               \
  constexpr auto operator shift(T value, Clamped)->Shifted<decltype(+value)> {     \
    return {value};                                                                \
  }                                                                                \
  constexpr Count operator shift## = (Clamped, unsigned count) { return {count}; } \
  template <class T>                                                               \
  HIPBUILD_INLINE T& operator shift## = (T & value, Count count) {                 \
    return value = value shift Clamped() shift count.value;                        \
  }

HIPBUILD_CLAMPED_SHIFT(<<)
HIPBUILD_CLAMPED_SHIFT(>>)

#undef HIPBUILD_CLAMPED_SHIFT

}  // namespace hipbuild

#define HIPBUILD_CLAMPED ::hipbuild::Clamped()

// The reference is static, so that a lambda which captures by value does not copy the object.
#define HIPBUILD_SHARED_TYPE(name) (*__hipbuild_type_##name)
#define HIPBUILD_SHARED_STORAGE(name)                                             \
  static __shared__ __align__(alignof(decltype(*__hipbuild_type_##name)))         \
      __align__(__alignof__(__hipbuild_type_##name))::hipbuild::Unconstructed<    \
          typename ::std::remove_pointer<decltype(__hipbuild_type_##name)>::type> \
          __hipbuild_storage_##name;                                              \
  static constexpr auto& name = __hipbuild_storage_##name.value;
