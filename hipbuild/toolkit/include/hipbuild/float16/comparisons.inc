// Comparisons and classification. Part of api.inc.

// For pairs: 1.0 or 0.0 in each half, all ones or zeros in each half, and whether both hold.
#define HIPBUILD_COMPARISON(name, holds)                                                  \
  HIPBUILD_FUNCTION bool __h##name(HIPBUILD_T left, HIPBUILD_T right) {                   \
    const auto a = hipbuild::widen(left), b = hipbuild::widen(right);                     \
    return holds;                                                                         \
  }                                                                                       \
  HIPBUILD_FUNCTION unsigned __h##name##2_mask(HIPBUILD_T2 a, HIPBUILD_T2 b) {            \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
  }                                                                                       \
  HIPBUILD_FUNCTION HIPBUILD_T2 __h##name##2(HIPBUILD_T2 a, HIPBUILD_T2 b) {              \
    const unsigned ones = (HIPBUILD_FORMAT::bias << HIPBUILD_FORMAT::digits) * 0x10001u;  \
    return hipbuild::bit_cast<HIPBUILD_T2>(__h##name##2_mask(a, b) & ones);               \
  }                                                                                       \
  HIPBUILD_FUNCTION bool __hb##name##2(HIPBUILD_T2 a, HIPBUILD_T2 b) {                    \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }

// The names that end in u are true of NaN, and the others false.
HIPBUILD_COMPARISON(eq, a == b)
HIPBUILD_COMPARISON(ne, (a < b) || (a > b))
HIPBUILD_COMPARISON(lt, a < b)
HIPBUILD_COMPARISON(le, a <= b)
HIPBUILD_COMPARISON(gt, a > b)
HIPBUILD_COMPARISON(ge, a >= b)
HIPBUILD_COMPARISON(equ, !(a < b) && !(a > b))
HIPBUILD_COMPARISON(neu, a != b)
HIPBUILD_COMPARISON(ltu, !(a >= b))
HIPBUILD_COMPARISON(leu, !(a > b))
HIPBUILD_COMPARISON(gtu, !(a <= b))
HIPBUILD_COMPARISON(geu, !(a < b))

#undef HIPBUILD_COMPARISON

HIPBUILD_FUNCTION bool __hisnan(HIPBUILD_T x) { return __hneu(x, x); }
HIPBUILD_FUNCTION HIPBUILD_T2 __hisnan2(HIPBUILD_T2 v) { return __hneu2(v, v); }

HIPBUILD_FUNCTION int __hisinf(HIPBUILD_T x) {
  return (float(x) == __builtin_inff()) - (float(x) == -__builtin_inff());
}

#define HIPBUILD_EXTREME(name, choose)                                                       \
  HIPBUILD_FUNCTION HIPBUILD_T name(HIPBUILD_T a, HIPBUILD_T b) {                            \
    return HIPBUILD_T(hipbuild::choose(float(a), float(b)));                                 \
  }                                                                                          \
  HIPBUILD_FUNCTION HIPBUILD_T name##_nan(HIPBUILD_T a, HIPBUILD_T b) {                      \
    return __hisnan(a) || __hisnan(b) ? HIPBUILD_NAMED(__ushort_as_, )(0x7fff) : name(a, b); \
  }                                                                                          \
  HIPBUILD_FUNCTION HIPBUILD_T2 name##2(HIPBUILD_T2 a, HIPBUILD_T2 b) {                      \
    return {name(a.x, b.x), name(a.y, b.y)};                                                 \
  }                                                                                          \
  HIPBUILD_FUNCTION HIPBUILD_T2 name##2_nan(HIPBUILD_T2 a, HIPBUILD_T2 b) {                  \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                                     \
  }

HIPBUILD_EXTREME(__hmax, larger)
HIPBUILD_EXTREME(__hmin, smaller)

#undef HIPBUILD_EXTREME

#define HIPBUILD_RELATION(T, op, function) \
  HIPBUILD_FUNCTION bool operator op(const T& a, const T& b) { return function(a, b); }

#ifdef HIPBUILD_OPERATORS
HIPBUILD_RELATION(HIPBUILD_T, ==, __heq)
HIPBUILD_RELATION(HIPBUILD_T, !=, __hneu)
HIPBUILD_RELATION(HIPBUILD_T, <, __hlt)
HIPBUILD_RELATION(HIPBUILD_T, <=, __hle)
HIPBUILD_RELATION(HIPBUILD_T, >, __hgt)
HIPBUILD_RELATION(HIPBUILD_T, >=, __hge)
#endif

#ifdef HIPBUILD_OPERATORS2
HIPBUILD_RELATION(HIPBUILD_T2, ==, __hbeq2)
// As in CUDA, this is true only if both halves differ.
HIPBUILD_RELATION(HIPBUILD_T2, !=, __hbneu2)
HIPBUILD_RELATION(HIPBUILD_T2, <, __hblt2)
HIPBUILD_RELATION(HIPBUILD_T2, <=, __hble2)
HIPBUILD_RELATION(HIPBUILD_T2, >, __hbgt2)
HIPBUILD_RELATION(HIPBUILD_T2, >=, __hbge2)
#endif

#undef HIPBUILD_RELATION
