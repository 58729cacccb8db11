// Lets kernels call the standard library's checked constexpr functions, such as std::array::at, as
// nvcc does. Those throw through host functions, which get twins for the device that stop the
// kernel. The library's templates see only the twins that are declared before them.
#pragma once

#if defined(__HIP_DEVICE_COMPILE__) && __has_include(<bits/c++config.h>)
#define HIPBUILD_THROWER [[noreturn]] __attribute__((device, always_inline)) inline void

namespace std {
template <class... Values>
HIPBUILD_THROWER __throw_out_of_range_fmt(const char*, Values...) {
  __builtin_trap();
}
HIPBUILD_THROWER __throw_out_of_range(const char*) { __builtin_trap(); }
HIPBUILD_THROWER __throw_length_error(const char*) { __builtin_trap(); }
HIPBUILD_THROWER __throw_logic_error(const char*) { __builtin_trap(); }
HIPBUILD_THROWER __throw_invalid_argument(const char*) { __builtin_trap(); }
HIPBUILD_THROWER __throw_bad_optional_access() { __builtin_trap(); }
}  // namespace std

#undef HIPBUILD_THROWER
#endif
