// Comparison and selection.
#pragma once

#include <hipbuild/ptx/formats.h>

namespace hipbuild {
namespace ptx {

template <Modifier... M, class T>
HIPBUILD_PTX bool holds(T a, T b) {
  return has<M...>(kEq)        ? a == b
         : has<M...>(kNe)      ? a < b || a > b
         : has<M...>(kLt, kLo) ? a < b
         : has<M...>(kLe, kLs) ? a <= b
         : has<M...>(kGt, kHi) ? a > b
         : has<M...>(kGe, kHs) ? a >= b
         : has<M...>(kEqu)     ? !(a < b || a > b)
         : has<M...>(kNeu)     ? a != b
         : has<M...>(kLtu)     ? !(a >= b)
         : has<M...>(kLeu)     ? !(a > b)
         : has<M...>(kGtu)     ? !(a <= b)
         : has<M...>(kGeu)     ? !(a < b)
         : has<M...>(kNum)     ? a == a && b == b
                               : a != a || b != b;
}

template <Modifier... M, class T>
HIPBUILD_PTX bool compare(T a, T b, int index) {
  if constexpr (std::is_integral<T>::value) {
    return holds<M...>(a, b);
  } else {
    return holds<M...>(widen(element(flushed<M...>(a), index)),
                       widen(element(flushed<M...>(b), index)));
  }
}

template <Modifier... M>
HIPBUILD_PTX bool combine(bool a, bool b) {
  return has<M...>(kAnd) ? a & b : has<M...>(kOr) ? a | b : has<M...>(kXor) ? a ^ b : a;
}

// The second predicate is the upper half's result for a pair, and otherwise the opposite one.
template <class T, Modifier... M>
HIPBUILD_PTX Flagged<bool> op_setp(T a, T b, bool c = false) {
  const bool first = compare<M...>(a, b, 0);
  const bool second = std::is_same<T, Element<T>>::value ? !first : compare<M...>(a, b, 1);
  return {combine<M...>(first, c), combine<M...>(second, c)};
}

template <class D, class T, Modifier... M>
HIPBUILD_PTX D op_set(T a, T b, bool c = false) {
  unsigned truth = ~0u;
  if constexpr (!std::is_integral<D>::value) truth = to_bits(narrow<Element<D>>(1.0f));
  const Flagged<bool> result = op_setp<T, M...>(a, b, c);
  if (std::is_same<T, Element<T>>::value) return from_bits<D>(result.value ? truth : 0);
  return from_bits<D>((result.value ? truth & 0xffff : 0) | (result.flag ? truth << 16 : 0));
}

template <class T>
HIPBUILD_PTX T op_selp(T a, T b, bool c) {
  return c ? a : b;
}

template <class T, class Sign, Modifier... M>
HIPBUILD_PTX T op_slct(T a, T b, Sign c) {
  return flushed<M...>(c) >= 0 ? a : b;
}

}  // namespace ptx
}  // namespace hipbuild
