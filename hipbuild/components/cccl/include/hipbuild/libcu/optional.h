// cuda::std::optional. The standard's cannot be changed in a kernel, and throws.
#pragma once

#include <hipbuild/libcu/base.h>

#include <new>

namespace hipbuild {

// Trivial where T is, so that an optional can be a kernel's argument or a constant.
template <class T, bool = std::is_trivially_copyable<T>::value>
struct optional_storage {
  constexpr optional_storage() : none(), present(false) {}
  template <class... Args>
  constexpr optional_storage(int, Args&&... args)
      : held(static_cast<Args&&>(args)...), present(true) {}

  union {
    char none;
    T held;
  };
  bool present;
};

template <class T>
struct optional_storage<T, false> {
  __host__ __device__ optional_storage() : present(false) {}
  template <class... Args>
  __host__ __device__ optional_storage(int, Args&&... args)
      : held(static_cast<Args&&>(args)...), present(true) {}
  __host__ __device__ optional_storage(const optional_storage& other) : present(other.present) {
    if (present) new (__builtin_addressof(held)) T(other.held);
  }
  __host__ __device__ optional_storage(optional_storage&& other) : present(other.present) {
    if (present) new (__builtin_addressof(held)) T(static_cast<T&&>(other.held));
  }
  __host__ __device__ optional_storage& operator=(optional_storage other) {
    this->~optional_storage();
    return *new (this) optional_storage(static_cast<optional_storage&&>(other));
  }
  __host__ __device__ ~optional_storage() {
    if (present) held.~T();
  }

  union {
    T held;
  };
  bool present;
};

struct optional_tag {};

template <class T>
using if_plain_value = If<!std::is_base_of<optional_tag, typename std::decay<T>::type>::value>;

}  // namespace hipbuild

namespace cuda {
namespace std {

struct nullopt_t : hipbuild::optional_tag {
  constexpr explicit nullopt_t(int) {}
};
constexpr nullopt_t nullopt{0};

#if __cplusplus < 201703L
struct in_place_t {};
constexpr in_place_t in_place{};
#endif

template <class T>
class optional : hipbuild::optional_tag {
 public:
  using value_type = T;

  constexpr optional() {}
  constexpr optional(nullopt_t) {}
  template <class U = T, hipbuild::if_plain_value<U> = 0,
            hipbuild::If<is_constructible<T, U>::value> = 0>
  constexpr optional(U&& value) : storage_(0, static_cast<U&&>(value)) {}
  template <class... Args>
  constexpr explicit optional(in_place_t, Args&&... args)
      : storage_(0, static_cast<Args&&>(args)...) {}
  template <class U, hipbuild::If<is_constructible<T, const U&>::value> = 0>
  constexpr optional(const optional<U>& other) : optional(other ? optional(*other) : optional()) {}

  constexpr bool has_value() const { return storage_.present; }
  constexpr explicit operator bool() const { return has_value(); }
  HIPBUILD_CONSTEXPR T& operator*() { return storage_.held; }
  constexpr const T& operator*() const { return storage_.held; }
  HIPBUILD_CONSTEXPR T* operator->() { return __builtin_addressof(storage_.held); }
  constexpr const T* operator->() const { return __builtin_addressof(storage_.held); }
  HIPBUILD_CONSTEXPR T& value() { return require_value(), **this; }
  HIPBUILD_CONSTEXPR const T& value() const { return require_value(), **this; }
  template <class U>
  constexpr T value_or(U&& fallback) const {
    return has_value() ? **this : static_cast<T>(static_cast<U&&>(fallback));
  }

  __host__ __device__ void reset() { *this = nullopt; }
  __host__ __device__ void swap(optional& other) { ::cuda::std::swap(*this, other); }
  template <class... Args>
  __host__ __device__ T& emplace(Args&&... args) {
    this->~optional();
    return **new (this) optional(in_place_t{}, static_cast<Args&&>(args)...);
  }

 private:
  HIPBUILD_CONSTEXPR void require_value() const {
    if (!has_value()) __builtin_trap();
  }

  hipbuild::optional_storage<T> storage_;
};

#if __cplusplus >= 201703L
template <class T>
optional(T) -> optional<T>;
#endif

template <class T>
constexpr optional<T> make_optional(T value) {
  return optional<T>(static_cast<T&&>(value));
}

// An empty optional is less than any value.
#define HIPBUILD_COMPARE_OPTIONALS(op)                                     \
  template <class T, class U>                                              \
  constexpr bool operator op(const optional<T>& a, const optional<U>& b) { \
    return a && b ? *a op * b : a.has_value() op b.has_value();            \
  }                                                                        \
  template <class T, class U, hipbuild::if_plain_value<U> = 0>             \
  constexpr bool operator op(const optional<T>& a, const U& b) {           \
    return a ? *a op b : 0 op 1;                                           \
  }                                                                        \
  template <class T, class U, hipbuild::if_plain_value<T> = 0>             \
  constexpr bool operator op(const T& a, const optional<U>& b) {           \
    return b ? a op * b : 1 op 0;                                          \
  }                                                                        \
  template <class T>                                                       \
  constexpr bool operator op(const optional<T>& a, nullopt_t) {            \
    return int(a.has_value()) op 0;                                        \
  }                                                                        \
  template <class T>                                                       \
  constexpr bool operator op(nullopt_t, const optional<T>& b) {            \
    return 0 op int(b.has_value());                                        \
  }

HIPBUILD_COMPARE_OPTIONALS(==)
HIPBUILD_COMPARE_OPTIONALS(!=)
HIPBUILD_COMPARE_OPTIONALS(<)
HIPBUILD_COMPARE_OPTIONALS(<=)
HIPBUILD_COMPARE_OPTIONALS(>)
HIPBUILD_COMPARE_OPTIONALS(>=)

#undef HIPBUILD_COMPARE_OPTIONALS

}  // namespace std
}  // namespace cuda
