// Arithmetic functions and operators. Part of api.inc.

namespace hipbuild {

// To [0, 1], with zero for NaN.
HIPBUILD_INLINE HIPBUILD_T saturated(HIPBUILD_T x) {
  return HIPBUILD_T(smaller(larger(float(x), 0), 1));
}
HIPBUILD_INLINE HIPBUILD_T2 saturated(HIPBUILD_T2 v) { return {saturated(v.x), saturated(v.y)}; }

HIPBUILD_INLINE HIPBUILD_T rectified(HIPBUILD_T x) { return __hmax_nan(x, HIPBUILD_T(0.0f)); }
HIPBUILD_INLINE HIPBUILD_T2 rectified(HIPBUILD_T2 v) { return {rectified(v.x), rectified(v.y)}; }

}  // namespace hipbuild

#ifdef __clang__
#define HIPBUILD_UNFUSED _Pragma("clang fp contract(off)")
#else
#define HIPBUILD_UNFUSED
#endif

#define HIPBUILD_COMPUTE(T, op) hipbuild::narrow<T>(hipbuild::widen(a) op hipbuild::widen(b))

#define HIPBUILD_VARIANTS(T, name, op)                                                         \
  HIPBUILD_FUNCTION T name##_rn(T a, T b) { HIPBUILD_UNFUSED return HIPBUILD_COMPUTE(T, op); } \
  HIPBUILD_FUNCTION T name##_sat(T a, T b) { return hipbuild::saturated(HIPBUILD_COMPUTE(T, op)); }

#define HIPBUILD_BINARY(T, name, op) \
  HIPBUILD_FUNCTION T name(T a, T b) { return HIPBUILD_COMPUTE(T, op); }

#define HIPBUILD_ARITHMETIC(T, two, Bits, signs)                                           \
  HIPBUILD_BINARY(T, __hsub##two, -)                                                       \
  HIPBUILD_BINARY(T, __hmul##two, *)                                                       \
  HIPBUILD_BINARY(T, __h##two##div, /)                                                     \
  HIPBUILD_VARIANTS(T, __hadd##two, +)                                                     \
  HIPBUILD_VARIANTS(T, __hsub##two, -)                                                     \
  HIPBUILD_VARIANTS(T, __hmul##two, *)                                                     \
  HIPBUILD_FUNCTION T __hfma##two(T a, T b, T c) {                                         \
    return hipbuild::narrow<T>(                                                            \
        HIPBUILD_FORMAT::fma(hipbuild::widen(a), hipbuild::widen(b), hipbuild::widen(c))); \
  }                                                                                        \
  HIPBUILD_FUNCTION T __hfma##two##_sat(T a, T b, T c) {                                   \
    return hipbuild::saturated(__hfma##two(a, b, c));                                      \
  }                                                                                        \
  HIPBUILD_FUNCTION T __hfma##two##_relu(T a, T b, T c) {                                  \
    return hipbuild::rectified(__hfma##two(a, b, c));                                      \
  }                                                                                        \
  HIPBUILD_FUNCTION T __hneg##two(T x) {                                                   \
    return hipbuild::bit_cast<T, Bits>(hipbuild::bit_cast<Bits>(x) ^ signs);               \
  }                                                                                        \
  HIPBUILD_FUNCTION T __habs##two(T x) {                                                   \
    return hipbuild::bit_cast<T, Bits>(hipbuild::bit_cast<Bits>(x) & ~signs);              \
  }

// As a template it would lose every tie to the integer function of this name.
HIPBUILD_INLINE HIPBUILD_T __hadd(HIPBUILD_T a, HIPBUILD_T b) {
  return HIPBUILD_COMPUTE(HIPBUILD_T, +);
}
HIPBUILD_BINARY(HIPBUILD_T2, __hadd2, +)
HIPBUILD_ARITHMETIC(HIPBUILD_T, , unsigned short, 0x8000)
HIPBUILD_ARITHMETIC(HIPBUILD_T2, 2, unsigned, 0x80008000)

// The pairs are complex numbers.
HIPBUILD_FUNCTION HIPBUILD_T2 __hcmadd(HIPBUILD_T2 a, HIPBUILD_T2 b, HIPBUILD_T2 c) {
  return __hfma2(HIPBUILD_T2(__hneg(a.y), a.y), __lowhigh2highlow(b),
                 __hfma2(HIPBUILD_T2(a.x, a.x), b, c));
}

#define HIPBUILD_OPERATOR(T, op)                                                              \
  HIPBUILD_FUNCTION T operator op(const T& a, const T& b) { return HIPBUILD_COMPUTE(T, op); } \
  HIPBUILD_FUNCTION T& operator op##=(T& a, const T& b) { return a = HIPBUILD_COMPUTE(T, op); }

#define HIPBUILD_STEP(T, op, step, one)                         \
  HIPBUILD_FUNCTION T& operator op(T& x) { return x step one; } \
  HIPBUILD_FUNCTION T operator op(T& x, int) {                  \
    const T old = x;                                            \
    x step one;                                                 \
    return old;                                                 \
  }

#define HIPBUILD_ALL_OPERATORS(T, negate, one)            \
  HIPBUILD_OPERATOR(T, +)                                 \
  HIPBUILD_OPERATOR(T, -)                                 \
  HIPBUILD_OPERATOR(T, *)                                 \
  HIPBUILD_OPERATOR(T, /)                                 \
  HIPBUILD_STEP(T, ++, +=, one)                           \
  HIPBUILD_STEP(T, --, -=, one)                           \
  HIPBUILD_FUNCTION T operator+(const T& x) { return x; } \
  HIPBUILD_FUNCTION T operator-(const T& x) { return negate(x); }

#ifdef HIPBUILD_OPERATORS
HIPBUILD_ALL_OPERATORS(HIPBUILD_T, __hneg, HIPBUILD_T(1.0f))
#endif
#ifdef HIPBUILD_OPERATORS2
HIPBUILD_ALL_OPERATORS(HIPBUILD_T2, __hneg2, HIPBUILD_NAMED(__float2, 2_rn)(1))
#endif

#undef HIPBUILD_ALL_OPERATORS
#undef HIPBUILD_STEP
#undef HIPBUILD_OPERATOR
#undef HIPBUILD_ARITHMETIC
#undef HIPBUILD_BINARY
#undef HIPBUILD_VARIANTS
#undef HIPBUILD_COMPUTE
#undef HIPBUILD_UNFUSED
