// The class template behind the vector types, with the extras that code written for HIP uses.
// Part of vector_types.h.
#pragma once

#include <hipbuild/dialect/traits.h>

struct dim3;

template <class T, unsigned N>
struct HIP_vector_type;

namespace hipbuild {

// The members of char4 are signed on every host.
template <class T>
using Component = typename std::conditional<std::is_same<T, char>::value, signed char, T>::type;

// HIP's element-wise operators take their operands through these two classes. That costs a
// user-defined conversion, so any operator that the project declares is a better match.
template <class T, unsigned N>
struct Operand {
  HIP_vector_type<T, N> value;

  HIPBUILD_INLINE Operand(const HIP_vector_type<T, N>& vector) : value(vector) {}

  template <class Scalar, If<std::is_arithmetic<Scalar>::value> = 0>
  HIPBUILD_INLINE Operand(Scalar scalar) {
    for (unsigned i = 0; i < N; ++i) value[i] = static_cast<T>(scalar);
  }
};

template <class Vector>
struct Assigned {
  Vector& value;

  HIPBUILD_INLINE Assigned(Vector& vector) : value(vector) {}
};

}  // namespace hipbuild

// The operators are friends, which only argument-dependent lookup finds. The aliases that they use
// would be inherited by a project's subclasses, so they have reserved names.
// clang-format off
#define HIPBUILD_OPERATOR HIPBUILD_FALLBACK friend HIPBUILD_INLINE
#define HIPBUILD_EACH(N) for (unsigned i = 0; i < N; ++i)

#define HIPBUILD_BINARY(N, op)                                                                     \
  HIPBUILD_OPERATOR __Self operator op(__Right a, __Right b) {                                     \
    HIPBUILD_EACH(N) a.value[i] op##= b.value[i];                                                  \
    return a.value;                                                                                \
  }                                                                                                \
  HIPBUILD_OPERATOR __Self& operator op##=(__Left a, __Right b) {                                  \
    HIPBUILD_EACH(N) a.value[i] op##= b.value[i];                                                  \
    return a.value;                                                                                \
  }

#define HIPBUILD_UNARY(N, op)                                                                      \
  HIPBUILD_OPERATOR __Self operator op(__Right a) {                                                \
    HIPBUILD_EACH(N) a.value[i] = op a.value[i];                                                   \
    return a.value;                                                                                \
  }

#define HIPBUILD_EQUALITY(N, op, equal)                                                            \
  HIPBUILD_OPERATOR bool operator op(__Right a, __Right b) {                                       \
    HIPBUILD_EACH(N) if (a.value[i] != b.value[i]) return !equal;                                  \
    return equal;                                                                                  \
  }

#ifdef __HIP__
// `data` is a union member before ROCm 7. As a property it leaves structured bindings possible.
#define HIPBUILD_NATIVE_VIEW(N)                                                                    \
  typedef T Native_vec_ __attribute__((ext_vector_type(N)));                                       \
  HIPBUILD_INLINE Native_vec_ __get() const {                                                      \
    Native_vec_ native;                                                                            \
    __builtin_memcpy(&native, this, sizeof *this);                                                 \
    return native;                                                                                 \
  }                                                                                                \
  HIPBUILD_INLINE void __put(Native_vec_ native) { __builtin_memcpy(this, &native, sizeof *this); } \
  __declspec(property(get = __get, put = __put)) Native_vec_ data;
#else
#define HIPBUILD_NATIVE_VIEW(N) typedef T Native_vec_[N];
#endif

#define HIPBUILD_VECTOR(N, ...)                                                                    \
  template <class T>                                                                               \
  struct HIPBUILD_VECTOR_ALIGNMENT(T, N) HIP_vector_type<T, N> {                                   \
    hipbuild::Component<T> __VA_ARGS__;                                                            \
                                                                                                   \
    using value_type = T;                                                                          \
    using __Self = HIP_vector_type;                                                                \
    using __Left = hipbuild::Assigned<__Self>;                                                     \
    using __Right = hipbuild::Operand<T, N>;                                                       \
                                                                                                   \
    template <class Dim, hipbuild::IfSame<Dim, dim3> = 0, class Self = __Self,                     \
              hipbuild::IfSame<Self, HIP_vector_type<unsigned, 3>> = 0>                            \
    HIPBUILD_INLINE operator Dim() const { return Dim((*this)[0], (*this)[1], (*this)[2]); }       \
    HIPBUILD_INLINE T& operator[](unsigned long i) { return reinterpret_cast<T*>(this)[i]; }       \
    HIPBUILD_INLINE const T& operator[](unsigned long i) const {                                   \
      return reinterpret_cast<const T*>(this)[i];                                                  \
    }                                                                                              \
    HIPBUILD_NATIVE_VIEW(N)                                                                        \
    HIPBUILD_BINARY(N, +) HIPBUILD_BINARY(N, -) HIPBUILD_BINARY(N, *) HIPBUILD_BINARY(N, /)        \
    HIPBUILD_BINARY(N, %) HIPBUILD_BINARY(N, &) HIPBUILD_BINARY(N, |) HIPBUILD_BINARY(N, ^)        \
    HIPBUILD_BINARY(N, <<) HIPBUILD_BINARY(N, >>) HIPBUILD_UNARY(N, -) HIPBUILD_UNARY(N, ~)        \
    HIPBUILD_EQUALITY(N, ==, true) HIPBUILD_EQUALITY(N, !=, false)                                 \
  };
// clang-format on

HIPBUILD_VECTOR(1, x)
HIPBUILD_VECTOR(2, x, y)
HIPBUILD_VECTOR(3, x, y, z)
HIPBUILD_VECTOR(4, x, y, z, w)

#undef HIPBUILD_VECTOR
#undef HIPBUILD_NATIVE_VIEW
#undef HIPBUILD_EQUALITY
#undef HIPBUILD_UNARY
#undef HIPBUILD_BINARY
#undef HIPBUILD_EACH
#undef HIPBUILD_OPERATOR

// ROCm's texture, surface and dot-product functions use these.

template <class T, unsigned N>
using HIP_vector_base = HIP_vector_type<T, N>;

#ifdef __HIP__
template <class T, unsigned N>
HIPBUILD_INLINE typename HIP_vector_type<T, N>::Native_vec_ get_native_vector(
    const HIP_vector_type<T, N>& vector) {
  return vector.data;
}
#endif

template <class T, unsigned N, class From, unsigned FromN>
HIPBUILD_INLINE HIP_vector_type<T, N> __hipMapVector(const HIP_vector_type<From, FromN>& from) {
  HIP_vector_type<T, N> to = {};
  for (unsigned i = 0; i < N && i < FromN; ++i) to[i] = static_cast<T>(from[i]);
  return to;
}
