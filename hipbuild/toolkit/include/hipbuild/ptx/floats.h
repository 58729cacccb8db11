// Floating-point arithmetic, on scalars and on pairs of halves.
#pragma once

#include <hipbuild/ptx/formats.h>

namespace hipbuild {
namespace ptx {

// The CUDA function of the rounding modifier in `M`, on operands of the type T.
#define HIPBUILD_PTX_ROUNDED(for_float, for_double, ...)             \
  (sizeof(T) == 4 ? T(HIPBUILD_PTX_DIRECTED(for_float, __VA_ARGS__)) \
                  : T(HIPBUILD_PTX_DIRECTED(for_double, __VA_ARGS__)))
#define HIPBUILD_PTX_DIRECTED(name, ...)       \
  (has<M...>(kRz)   ? ::name##_rz(__VA_ARGS__) \
   : has<M...>(kRm) ? ::name##_rd(__VA_ARGS__) \
   : has<M...>(kRp) ? ::name##_ru(__VA_ARGS__) \
                    : ::name##_rn(__VA_ARGS__))

// Calls `function` on each element as a float or double, with `.ftz`, `.sat` and `.relu`.
template <class T, Modifier... M, class Function, class... Operands>
HIPBUILD_PTX T compute(Function function, Operands... operands) {
  const auto rounded = [&](Element<Operands>... x) {
    return narrow<Element<T>>(function(widen(x)...));
  };
  return clamped<M...>(flushed<M...>(each<T>(rounded, flushed<M...>(operands)...)));
}

template <class T, Modifier... M>
HIPBUILD_PTX T sum(T a, T b) {
  return HIPBUILD_PTX_ROUNDED(__fadd, __dadd, a, b);
}

template <class T, Modifier... M>
HIPBUILD_PTX T product(T a, T b) {
  return HIPBUILD_PTX_ROUNDED(__fmul, __dmul, a, b);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fadd(T a, T b) {
#pragma clang fp contract(off)
  if constexpr (is_half<T>()) {
    return clamped<M...>(flushed<M...>(T(flushed<M...>(a) + flushed<M...>(b))));
  } else {
    return compute<T, M...>([](Wide<T> x, Wide<T> y) { return sum<Wide<T>, M...>(x, y); }, a, b);
  }
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fmul(T a, T b) {
#pragma clang fp contract(off)
  if constexpr (is_half<T>()) {
    return clamped<M...>(flushed<M...>(T(flushed<M...>(a) * flushed<M...>(b))));
  } else {
    return compute<T, M...>([](Wide<T> x, Wide<T> y) { return product<Wide<T>, M...>(x, y); }, a,
                            b);
  }
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fneg(T a) {
  using E = Element<T>;
  if constexpr (std::is_class<T>::value) {
    return each<T>([](E x) { return from_bits<E>(to_bits(x) ^ sign_bit<E>()); }, a);
  } else {
    return -flushed<M...>(a);
  }
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fabs(T a) {
  using E = Element<T>;
  return each<T>([](E x) { return from_bits<E>(to_bits(x) & ~sign_bit<E>()); }, flushed<M...>(a));
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fsub(T a, T b) {
  return op_fadd<T, M...>(a, op_fneg(b));
}

template <class T>
HIPBUILD_PTX T fused_halves(T a, T b, T c) {
  if constexpr (sizeof(T) == 2) {
    return from_bits<T>(Half::narrow(
        Half::fma(Half::widen(to_bits(a)), Half::widen(to_bits(b)), Half::widen(to_bits(c)))));
  } else {
    return from_bits<T>(Half::narrow2(
        Half::fma(Half::widen2(to_bits(a)), Half::widen2(to_bits(b)), Half::widen2(to_bits(c)))));
  }
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fma(T a, T b, T c) {
  if constexpr (is_half<T>()) {
    return clamped<M...>(
        flushed<M...>(fused_halves(flushed<M...>(a), flushed<M...>(b), flushed<M...>(c))));
  } else if constexpr (std::is_class<T>::value) {
    return compute<T, M...>([](float x, float y, float z) { return BFloat16::fma(x, y, z); }, a, b,
                            c);
  } else {
    return compute<T, M...>(
        [](T x, T y, T z) { return HIPBUILD_PTX_ROUNDED(__fmaf, __fma, x, y, z); }, a, b, c);
  }
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fdiv(T a, T b) {
  const auto divide = [](T x, T y) -> T {
    if (!has<M...>(kApprox)) return HIPBUILD_PTX_ROUNDED(__fdiv, __ddiv, x, y);
    const T scale = !has<M...>(kFtz) && is_tiny(y) ? 16777216 : 1;
    return x * scale * flushed<kFtz>(__builtin_amdgcn_rcpf(y * scale));
  };
  return compute<T, M...>(divide, a, b);
}

// AMD's approximations flush subnormal numbers, so they serve only with `.ftz`.
template <class T, Modifier... M>
HIPBUILD_PTX constexpr bool is_rough() {
  return std::is_same<T, float>::value && has<M...>(kApprox) && has<M...>(kFtz);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_rcp(T a) {
  if constexpr (is_rough<T, M...>()) return __builtin_amdgcn_rcpf(a);
  return compute<T, M...>([](T x) { return HIPBUILD_PTX_ROUNDED(__frcp, __drcp, x); }, a);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_sqrt(T a) {
  if constexpr (is_rough<T, M...>()) return __builtin_amdgcn_sqrtf(flushed<M...>(a));
  if constexpr (has<M...>(kApprox)) return ::sqrtf(a);
  return compute<T, M...>([](T x) { return HIPBUILD_PTX_ROUNDED(__fsqrt, __dsqrt, x); }, a);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_rsqrt(T a) {
  if constexpr (is_rough<T, M...>()) return __builtin_amdgcn_rsqf(flushed<M...>(a));
  if constexpr (sizeof(T) == 4) return ::rsqrtf(a);
  return ::rsqrt(flushed<M...>(a));
}

#undef HIPBUILD_PTX_DIRECTED
#undef HIPBUILD_PTX_ROUNDED

template <class T, Modifier... M>
HIPBUILD_PTX T op_sin(T a) {
  return compute<T, M...>([](float x) { return ::__sinf(x); }, a);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_cos(T a) {
  return ::__cosf(a);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_lg2(T a) {
  return ::log2f(flushed<M...>(a));
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_ex2(T a) {
#if __has_builtin(__builtin_amdgcn_exp2f)
  if constexpr (is_rough<T, M...>()) return __builtin_amdgcn_exp2f(a);
#endif
  return compute<T, M...>([](float x) { return ::exp2f(x); }, a);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_tanh(T a) {
  return compute<T, M...>([](float x) { return ::tanhf(x); }, a);
}

template <class T, bool Larger, Modifier... M>
HIPBUILD_PTX T extreme(T a, T b) {
  const auto pick = [](Wide<T> x, Wide<T> y) -> Wide<T> {
    if (has<M...>(kNan) && (x != x || y != y)) return not_a_number<Wide<T>>();
    if (!has<M...>(kXorsign)) return Larger ? ::fmax(x, y) : ::fmin(x, y);
    const Wide<T> size = Larger ? ::fmax(::fabs(x), ::fabs(y)) : ::fmin(::fabs(x), ::fabs(y));
    return from_bits<Wide<T>>(to_bits(size) | ((to_bits(x) ^ to_bits(y)) & sign_bit<Wide<T>>()));
  };
  return compute<T, M...>(pick, a, b);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fmin(T a, T b) {
  return extreme<T, false, M...>(a, b);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_fmax(T a, T b) {
  return extreme<T, true, M...>(a, b);
}

// The sign comes first, unlike in C.
template <class T>
HIPBUILD_PTX T op_copysign(T sign, T magnitude) {
  return ::copysign(magnitude, sign);
}

// To PTX, zero is a normal number.
template <class T, Modifier Test>
HIPBUILD_PTX bool op_testp(T a) {
  const bool subnormal = is_tiny(a) && to_bits(a) << 1 != 0;
  return Test == kFinite       ? __builtin_isfinite(a)
         : Test == kInfinite   ? __builtin_isinf(a)
         : Test == kNumber     ? a == a
         : Test == kNotanumber ? a != a
         : Test == kNormal     ? __builtin_isfinite(a) && !subnormal
                               : subnormal;
}

}  // namespace ptx
}  // namespace hipbuild
