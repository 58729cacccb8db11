// cuda::std::variant is the standard's, with a way to fail inside a kernel.
#pragma once

#include <hipbuild/libcu/base.h>

#if defined(__HIP__) && defined(__GLIBCXX__)
namespace std {

template <class Reason>
[[noreturn]] __device__ void __throw_bad_variant_access(Reason) {
  __builtin_trap();
}

}  // namespace std
#endif

#include <variant>

namespace cuda {
namespace std {

// Qualified lookup stops at our own `get`, which knows only those of the standard's declared
// before.
using ::std::get;

}  // namespace std
}  // namespace cuda
