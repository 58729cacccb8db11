// The type utilities that C++11 lacks.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

#include <type_traits>

namespace hipbuild {

template <bool Condition, class T = int>
using If = typename std::enable_if<Condition, T>::type;

template <class T, class U>
using IfSame = If<std::is_same<T, U>::value>;

// A parameter of this type takes no part in deduction, so its argument converts.
template <class T>
using Converted = If<true, T>;

template <class To, class From>
HIPBUILD_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must match");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

}  // namespace hipbuild
