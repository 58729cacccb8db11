// Conversions, and moving the halves of a pair about. Part of api.inc.

#define HIPBUILD_FROM_BITS HIPBUILD_NAMED(__ushort_as_, )

HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_FROM_BITS(unsigned short bits) { return HIPBUILD_RAW{bits}; }
HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__short_as_, )(short bits) {
  return HIPBUILD_FROM_BITS(bits);
}
HIPBUILD_FUNCTION unsigned short HIPBUILD_NAMED(__, _as_ushort)(HIPBUILD_T x) {
  return hipbuild::bit_cast<unsigned short>(x);
}
HIPBUILD_FUNCTION short HIPBUILD_NAMED(__, _as_short)(HIPBUILD_T x) {
  return hipbuild::bit_cast<short>(x);
}

HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__float2, )(float x) { return HIPBUILD_T(x); }
HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__double2, )(double x) { return HIPBUILD_T(x); }
HIPBUILD_FUNCTION float HIPBUILD_NAMED(__, 2float)(HIPBUILD_T x) { return float(x); }

#define HIPBUILD_FROM(name, From, mode)                                                         \
  HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__##name##2, _##mode)(From x) {                   \
    return HIPBUILD_FROM_BITS(hipbuild::bits_of<HIPBUILD_FORMAT>(x, hipbuild::Rounding::mode)); \
  }

#define HIPBUILD_TO(name, Integer, mode)                                         \
  HIPBUILD_FUNCTION Integer HIPBUILD_NAMED(__, 2##name##_##mode)(HIPBUILD_T x) { \
    return hipbuild::to_integer<Integer>(float(x), hipbuild::Rounding::mode);    \
  }

#define HIPBUILD_FROM_AND_TO(name, Integer, mode) \
  HIPBUILD_FROM(name, Integer, mode)              \
  HIPBUILD_TO(name, Integer, mode)

#define HIPBUILD_ROUNDED(mode)                       \
  HIPBUILD_FROM(float, float, mode)                  \
  HIPBUILD_FROM_AND_TO(short, short, mode)           \
  HIPBUILD_FROM_AND_TO(ushort, unsigned short, mode) \
  HIPBUILD_FROM_AND_TO(int, int, mode)               \
  HIPBUILD_FROM_AND_TO(uint, unsigned, mode)         \
  HIPBUILD_FROM_AND_TO(ll, long long, mode)          \
  HIPBUILD_FROM_AND_TO(ull, unsigned long long, mode)

HIPBUILD_ROUNDED(rn)
HIPBUILD_ROUNDED(rz)
HIPBUILD_ROUNDED(rd)
HIPBUILD_ROUNDED(ru)
HIPBUILD_TO(char, signed char, rz)
HIPBUILD_TO(uchar, unsigned char, rz)

#undef HIPBUILD_ROUNDED
#undef HIPBUILD_FROM_AND_TO
#undef HIPBUILD_TO
#undef HIPBUILD_FROM
#undef HIPBUILD_FROM_BITS

HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__floats2, 2_rn)(float low, float high) {
  return {HIPBUILD_T(low), HIPBUILD_T(high)};
}
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__float22, 2_rn)(float2 v) {
  return {HIPBUILD_T(v.x), HIPBUILD_T(v.y)};
}
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__float2, 2_rn)(float x) {
  return {HIPBUILD_T(x), HIPBUILD_T(x)};
}
HIPBUILD_FUNCTION float2 HIPBUILD_NAMED(__, 22float2)(HIPBUILD_T2 v) {
  return {float(v.x), float(v.y)};
}
HIPBUILD_FUNCTION float __low2float(HIPBUILD_T2 v) { return float(v.x); }
HIPBUILD_FUNCTION float __high2float(HIPBUILD_T2 v) { return float(v.y); }

HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(make_, 2)(HIPBUILD_T low, HIPBUILD_T high) {
  return {low, high};
}
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__halves2, 2)(HIPBUILD_T low, HIPBUILD_T high) {
  return {low, high};
}
HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__low2, )(HIPBUILD_T2 v) { return v.x; }
HIPBUILD_FUNCTION HIPBUILD_T HIPBUILD_NAMED(__high2, )(HIPBUILD_T2 v) { return v.y; }
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__low2, 2)(HIPBUILD_T2 v) { return {v.x, v.x}; }
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__high2, 2)(HIPBUILD_T2 v) { return {v.y, v.y}; }
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__lows2, 2)(HIPBUILD_T2 a, HIPBUILD_T2 b) {
  return {a.x, b.x};
}
HIPBUILD_FUNCTION HIPBUILD_T2 HIPBUILD_NAMED(__highs2, 2)(HIPBUILD_T2 a, HIPBUILD_T2 b) {
  return {a.y, b.y};
}
HIPBUILD_FUNCTION HIPBUILD_T2 __lowhigh2highlow(HIPBUILD_T2 v) { return {v.y, v.x}; }
