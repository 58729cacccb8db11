// cuda::std is the standard library, whose constexpr functions clang lets kernels call. The other
// headers of this folder replace what is not constexpr and add what is CUDA's own.
#pragma once

#include <hipbuild/dialect/traits.h>
#include <hipbuild/libcu/limits.h>
#include <stddef.h>
#include <stdint.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

#ifdef __HIP__
#include <cuda_runtime.h>
#endif

#if __cplusplus >= 201402L
#define HIPBUILD_CONSTEXPR constexpr __host__ __device__
#else
#define HIPBUILD_CONSTEXPR inline __host__ __device__
#endif

// The version in CUDA 12.4. rocThrust takes a newer one for a libcu++ that it can build upon.
#define _LIBCUDACXX_CUDA_API_VERSION 2003002
#define _LIBCUDACXX_CUDA_API_VERSION_MAJOR 2
#define _LIBCUDACXX_CUDA_API_VERSION_MINOR 3
#define _LIBCUDACXX_CUDA_API_VERSION_PATCH 2
#define CCCL_VERSION 2003002
#define CCCL_MAJOR_VERSION 2
#define CCCL_MINOR_VERSION 3
#define CCCL_PATCH_VERSION 2

namespace cuda {
namespace std {

using namespace ::std;

// libcu++ has these under every standard.
#if __cplusplus < 202002L
template <class T>
struct remove_cvref : remove_cv<typename remove_reference<T>::type> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T>
struct type_identity {
  using type = T;
};
template <class T>
using type_identity_t = typename type_identity<T>::type;
#endif

#if defined(__HIP__) && __cplusplus < 202002L
template <class T>
HIPBUILD_CONSTEXPR void swap(T& a, T& b) {
  T old = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(old);
}

template <class T, size_t Size>
HIPBUILD_CONSTEXPR void swap(T (&a)[Size], T (&b)[Size]) {
  for (size_t i = 0; i < Size; ++i) ::cuda::std::swap(a[i], b[i]);
}

template <class T, class U = T>
HIPBUILD_CONSTEXPR T exchange(T& target, U&& value) {
  T old = static_cast<T&&>(target);
  target = static_cast<U&&>(value);
  return old;
}
#else
using ::std::swap;  // An overload in this namespace would hide these.
#endif

}  // namespace std
}  // namespace cuda
