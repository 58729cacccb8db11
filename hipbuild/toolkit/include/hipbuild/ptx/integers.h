// Integer arithmetic, and carry chains. Sums are unsigned, since PTX's wrap around.
#pragma once

#include <hipbuild/ptx/registers.h>

namespace hipbuild {
namespace ptx {

// The flag is the adder's own carry, so after a subtraction it is set if there was no borrow. The
// manual says otherwise, but this is what ptxas does with a chain that mixes the two.
HIPBUILD_PTX_LASTING bool& carry_flag() { return lasting_register<bool, 0>(); }

template <class T, Modifier... M>
HIPBUILD_PTX T add_with_carry(Unsigned<T> a, Unsigned<T> b, bool carry) {
  Unsigned<T> sum;
  const bool first = __builtin_add_overflow(a, b, &sum);
  const bool second = __builtin_add_overflow(sum, Unsigned<T>(carry), &sum);
  if constexpr (has<M...>(kCc)) carry_flag() = first | second;
  return sum;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_add(T a, T b) {
  if constexpr (has<M...>(kSat)) return __builtin_elementwise_add_sat(a, b);
  return add_with_carry<T, M...>(a, b, false);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_addc(T a, T b) {
  return add_with_carry<T, M...>(a, b, carry_flag());
}

template <class T, Modifier... M>
HIPBUILD_PTX T subtract_with_borrow(Unsigned<T> a, Unsigned<T> b, bool borrow) {
  Unsigned<T> difference;
  const bool first = __builtin_sub_overflow(a, b, &difference);
  const bool second = __builtin_sub_overflow(difference, Unsigned<T>(borrow), &difference);
  if constexpr (has<M...>(kCc)) carry_flag() = !(first | second);
  return difference;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_sub(T a, T b) {
  if constexpr (has<M...>(kSat)) return __builtin_elementwise_sub_sat(a, b);
  return subtract_with_borrow<T, M...>(a, b, false);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_subc(T a, T b) {
  return subtract_with_borrow<T, M...>(a, b, !carry_flag());
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_mul(T a, T b) {
  using Product =
      typename std::conditional<sizeof(T) == 8, unsigned __int128, unsigned long long>::type;
  return Product(a) * Product(b) >> (has<M...>(kHi) ? 8 * sizeof(T) : 0);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_mad(T a, T b, T c) {
  return op_add<T, M...>(op_mul<T, M...>(a, b), c);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_madc(T a, T b, T c) {
  return op_addc<T, M...>(op_mul<T, M...>(a, b), c);
}

template <class T, Modifier...>
HIPBUILD_PTX Word<2 * sizeof(T)> op_mul_wide(T a, T b, Word<2 * sizeof(T)> c = 0) {
  return extended(a) * extended(b) + c;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_mad24(T a, T b, T c = 0) {
  constexpr bool is_signed = std::is_signed<T>::value;
  const long long product = extract(a, 0, 24, is_signed) * extract(b, 0, 24, is_signed);
  return op_add<T, M...>(product >> (has<M...>(kHi) ? 16 : 0), c);
}

template <class T>
HIPBUILD_PTX T op_neg(T a) {
  return op_sub<T>(0, a);
}

template <class T>
HIPBUILD_PTX T op_abs(T a) {
  return a < 0 ? op_neg(a) : a;
}

template <class T>
HIPBUILD_PTX T op_sad(T a, T b, T c) {
  return op_add(c, a < b ? op_sub(b, a) : op_sub(a, b));
}

// PTX leaves the value of a division by zero open, but not, as C++ does, the whole program.
template <class T>
HIPBUILD_PTX T op_div(T a, T b) {
  if (b == 0) return T(-1);
  return std::is_signed<T>::value && b == T(-1) ? op_neg(a) : T(a / b);
}

template <class T>
HIPBUILD_PTX T op_rem(T a, T b) {
  return op_sub(a, op_mul(op_div(a, b), b));
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_max(T a, T b) {
  const T larger = a < b ? b : a;
  return has<M...>(kRelu) && larger < 0 ? 0 : larger;
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_min(T a, T b) {
  const T smaller = b < a ? b : a;
  return has<M...>(kRelu) && smaller < 0 ? 0 : smaller;
}

// The dot product of the `Width`-bit fields of `a` with as many bytes of `b`.
template <int Width, class A, class B>
HIPBUILD_PTX unsigned dot_with_bytes(A a, B b, unsigned sum) {
#pragma unroll
  for (int i = 0; i < 32 / Width; ++i) {
    sum += extract(a, Width * i, Width, std::is_signed<A>::value) *
           extract(b, 8 * i, 8, std::is_signed<B>::value);
  }
  return sum;
}

template <class A, class B>
HIPBUILD_PTX unsigned op_dp4a(A a, B b, unsigned c) {
  if constexpr (std::is_same<A, B>::value) return ::__dp4a(a, b, A(c));
  return dot_with_bytes<8>(a, b, c);
}

template <class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_dp2a(A a, B b, unsigned c) {
  return dot_with_bytes<16>(a, B(has<M...>(kHi) ? b >> 16 : b), c);
}

}  // namespace ptx
}  // namespace hipbuild
