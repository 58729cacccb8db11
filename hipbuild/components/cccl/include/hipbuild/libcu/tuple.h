// cuda::std::pair and tuple: the standard's, with assignment that kernels can call before C++20.
#pragma once

#include <hipbuild/libcu/base.h>

#include <tuple>

namespace hipbuild {

template <size_t Index, class To, class From, If<Index == 0> = 0>
HIPBUILD_CONSTEXPR void assign_elements(To&, From&&) {}

template <size_t Index, class To, class From, If<Index != 0> = 0>
HIPBUILD_CONSTEXPR void assign_elements(To& to, From&& from) {
  hipbuild::assign_elements<Index - 1>(to, static_cast<From&&>(from));
  std::get<Index - 1>(to) = std::get<Index - 1>(static_cast<From&&>(from));
}

// Swapping through a temporary tuple would lose one side, where the elements are references.
template <size_t Index, class Tuple, If<Index == 0> = 0>
HIPBUILD_CONSTEXPR void swap_elements(Tuple&, Tuple&) {}

template <size_t Index, class Tuple, If<Index != 0> = 0>
HIPBUILD_CONSTEXPR void swap_elements(Tuple& a, Tuple& b) {
  using cuda::std::swap;
  hipbuild::swap_elements<Index - 1>(a, b);
  swap(std::get<Index - 1>(a), std::get<Index - 1>(b));
}

template <class T>
using tuple_size_of = std::tuple_size<typename std::decay<T>::type>;

// What make_pair and make_tuple keep of an argument: a reference, if it came through std::ref.
template <class T>
using Unwrapped = typename decltype(std::make_pair(std::declval<T>(), 0))::first_type;

struct ignored {
  template <class T>
  HIPBUILD_CONSTEXPR const ignored& operator=(const T&) const {
    return *this;
  }
};

}  // namespace hipbuild

// Inherited constructors would be for the host only.
#define HIPBUILD_TUPLE_MEMBERS(name, size)                                                       \
  name() = default;                                                                              \
  name(const name&) = default;                                                                   \
  name(name&&) = default;                                                                        \
  template <class... Args, hipbuild::If<is_constructible<base, Args...>::value> = 0>             \
  constexpr name(Args&&... args) : base(static_cast<Args&&>(args)...) {}                         \
  HIPBUILD_CONSTEXPR name& operator=(const name& other) {                                        \
    return hipbuild::assign_elements<size>(*this, other), *this;                                 \
  }                                                                                              \
  template <class Other = name, hipbuild::If<hipbuild::tuple_size_of<Other>::value == size> = 0> \
  HIPBUILD_CONSTEXPR name& operator=(Other&& other) {                                            \
    return hipbuild::assign_elements<size>(*this, static_cast<Other&&>(other)), *this;           \
  }                                                                                              \
  HIPBUILD_CONSTEXPR void swap(name& other) { hipbuild::swap_elements<size>(*this, other); }

namespace cuda {
namespace std {

using ::std::get;

template <class First, class Second>
struct pair : ::std::pair<First, Second> {
  using base = ::std::pair<First, Second>;
  constexpr pair(const First& first, const Second& second) : base(first, second) {}
  HIPBUILD_TUPLE_MEMBERS(pair, 2)
};

template <class... T>
struct tuple : ::std::tuple<T...> {
  using base = ::std::tuple<T...>;
  template <size_t Size = sizeof...(T), hipbuild::If<Size != 0> = 0>
  constexpr tuple(const T&... values) : base(values...) {}
  HIPBUILD_TUPLE_MEMBERS(tuple, sizeof...(T))
};

#if __cplusplus >= 201703L
template <class First, class Second>
pair(First, Second) -> pair<First, Second>;
template <class... T>
tuple(T...) -> tuple<T...>;
#endif

template <class First, class Second>
HIPBUILD_CONSTEXPR void swap(pair<First, Second>& a, pair<First, Second>& b) {
  a.swap(b);
}

template <class... T>
HIPBUILD_CONSTEXPR void swap(tuple<T...>& a, tuple<T...>& b) {
  a.swap(b);
}

constexpr hipbuild::ignored ignore{};

template <class First, class Second>
HIPBUILD_CONSTEXPR pair<hipbuild::Unwrapped<First>, hipbuild::Unwrapped<Second>> make_pair(
    First first, Second second) {
  return {static_cast<First&&>(first), static_cast<Second&&>(second)};
}

template <class... T>
HIPBUILD_CONSTEXPR tuple<hipbuild::Unwrapped<T>...> make_tuple(T... values) {
  return tuple<hipbuild::Unwrapped<T>...>(static_cast<T&&>(values)...);
}

template <class... T>
HIPBUILD_CONSTEXPR tuple<T&...> tie(T&... values) {
  return tuple<T&...>(values...);
}

template <class... T>
HIPBUILD_CONSTEXPR tuple<T&&...> forward_as_tuple(T&&... values) {
  return tuple<T&&...>(static_cast<T&&>(values)...);
}

}  // namespace std
}  // namespace cuda

#undef HIPBUILD_TUPLE_MEMBERS

namespace std {

template <class First, class Second>
struct tuple_size<::cuda::std::pair<First, Second>> : integral_constant<size_t, 2> {};
template <size_t Index, class First, class Second>
struct tuple_element<Index, ::cuda::std::pair<First, Second>>
    : tuple_element<Index, pair<First, Second>> {};

template <class... T>
struct tuple_size<::cuda::std::tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t Index, class... T>
struct tuple_element<Index, ::cuda::std::tuple<T...>> : tuple_element<Index, tuple<T...>> {};

}  // namespace std

#if __cplusplus >= 201402L
namespace hipbuild {

template <class... T>
constexpr cuda::std::tuple<T...> as_cuda_tuple(std::tuple<T...>&& tuple) {
  return static_cast<std::tuple<T...>&&>(tuple);
}

template <class Tuple, size_t... Index>
constexpr auto as_std_tuple(Tuple& tuple, std::index_sequence<Index...>) {
  using std::get;
  return std::tuple<std::tuple_element_t<Index, Tuple>...>(get<Index>(tuple)...);
}

template <class Function, class Tuple, size_t... Index>
constexpr decltype(auto) apply(Function& function, Tuple&& tuple, std::index_sequence<Index...>) {
  using std::get;
  return function(get<Index>(static_cast<Tuple&&>(tuple))...);
}

template <class Tuple>
using tuple_indices = std::make_index_sequence<tuple_size_of<Tuple>::value>;

}  // namespace hipbuild

// The standard's own take only the standard's tuples.
namespace cuda {
namespace std {

template <class... Tuples>
constexpr auto tuple_cat(Tuples... tuples) {
  return hipbuild::as_cuda_tuple(
      ::std::tuple_cat(hipbuild::as_std_tuple(tuples, hipbuild::tuple_indices<Tuples>())...));
}

template <class Function, class Tuple>
constexpr decltype(auto) apply(Function&& function, Tuple&& tuple) {
  return hipbuild::apply(function, static_cast<Tuple&&>(tuple), hipbuild::tuple_indices<Tuple>());
}

}  // namespace std
}  // namespace cuda
#endif
