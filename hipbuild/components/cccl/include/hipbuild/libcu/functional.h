// What <cuda/functional> and <cuda/cmath> add to the standard's function objects and maths.
#pragma once

#include <hipbuild/libcu/base.h>

#include <functional>

namespace cuda {

// nvcc needs to be told what a device lambda returns. Clang does not.
template <class Result, class Function>
constexpr Function proclaim_return_type(Function function) {
  return function;
}

// Newer than CUDA 12.4, so projects may bring their own, which a using-directive lets win.
namespace recent {

template <class T = void>
struct maximum {
  constexpr T operator()(const T& a, const T& b) const { return a < b ? b : a; }
};

template <>
struct maximum<void> {
  template <class A, class B>
  constexpr typename ::std::common_type<A, B>::type operator()(const A& a, const B& b) const {
    return a < b ? b : a;
  }
};

template <class T = void>
struct minimum {
  constexpr T operator()(const T& a, const T& b) const { return a < b ? a : b; }
};

template <>
struct minimum<void> {
  template <class A, class B>
  constexpr typename ::std::common_type<A, B>::type operator()(const A& a, const B& b) const {
    return a < b ? a : b;
  }
};

template <class A, class B>
constexpr auto ceil_div(A a, B b) -> decltype(a / b) {
  return a / b + (a % b != 0);
}

template <class A, class B>
constexpr auto round_up(A a, B b) -> decltype(a / b) {
  return recent::ceil_div(a, b) * b;
}

template <class A, class B>
constexpr auto round_down(A a, B b) -> decltype(a / b) {
  return a / b * b;
}

}  // namespace recent

using namespace recent;

}  // namespace cuda
