// Floating-point arithmetic that names its rounding direction.
#pragma once

#include <hipbuild/capabilities.h>

namespace hipbuild {

// The values are those of the rounding fields in the GPU's MODE register.
enum class Direction { ru = 1, rd = 2, rz = 3 };

// Given the nearest double and a number with the sign of what it falls short by, returns the
// double that lies in the direction asked for.
HIPBUILD_DEVICE_INLINE double redirect(double nearest, double shortfall, Direction direction) {
  const bool negative = __builtin_signbit(nearest);
  const bool up = direction == Direction::ru || (direction == Direction::rz && negative);
  if (!(up ? shortfall > 0 : shortfall < 0)) return nearest;
  return __longlong_as_double(__double_as_longlong(nearest) + (up == negative ? -1 : 1));
}

// Both functions scale their operands to about one, so that the remainder cannot underflow.

HIPBUILD_DEVICE_INLINE double directed_quotient(double a, double b, Direction direction) {
  const double nearest = a / b;
  if (!__builtin_isfinite(a) || !__builtin_isfinite(b) || b == 0) return nearest;
  const double divisor = __builtin_amdgcn_frexp_mant(b);
  const double scaled =
      ldexp(nearest, __builtin_amdgcn_frexp_exp(b) - __builtin_amdgcn_frexp_exp(a));
  const double remainder = __builtin_fma(-scaled, divisor, __builtin_amdgcn_frexp_mant(a));
  return redirect(nearest, b < 0 ? -remainder : remainder, direction);
}

HIPBUILD_DEVICE_INLINE double directed_root(double x, Direction direction) {
  const double nearest = sqrt(x);
  const int exponent = __builtin_amdgcn_frexp_exp(nearest);
  const double scaled = __builtin_amdgcn_frexp_mant(nearest);
  return redirect(nearest, __builtin_fma(-scaled, scaled, ldexp(x, -2 * exponent)), direction);
}

}  // namespace hipbuild

// The compiler does not insert the waits that an instruction inside an asm statement needs.
#if HIPBUILD_GPU_NEEDS_DEPENDENCY_WAIT
#define HIPBUILD_SETTLE "s_waitcnt_depctr 0xfff\n"
#else
#define HIPBUILD_SETTLE "s_nop 1\n"
#endif

// One instruction under another rounding mode. It is a single statement because the compiler
// would move other arithmetic between separate ones. Times five sets the float and double fields.
#define HIPBUILD_DIRECTED(T, mode, instruction, a, b, c)                        \
  T result;                                                                     \
  __asm__("s_setreg_imm32_b32 hwreg(1, 0, 4), %4\n" HIPBUILD_SETTLE instruction \
          "\n"                                                                  \
          "s_setreg_imm32_b32 hwreg(1, 0, 4), 0\n s_nop 1"                      \
          : "=v"(result)                                                        \
          : "v"(a), "v"(b), "v"(c), "n"(5 * int(hipbuild::Direction::mode)));   \
  return result

// A float quotient or root is never so close to a float that a double cannot tell them apart.
#define HIPBUILD_DIRECTION(mode)                                                              \
  HIPBUILD_FUNCTION float __fadd_##mode(float a, float b) {                                   \
    HIPBUILD_DIRECTED(float, mode, "v_add_f32 %0, %1, %2", a, b, b);                          \
  }                                                                                           \
  HIPBUILD_FUNCTION float __fmul_##mode(float a, float b) {                                   \
    HIPBUILD_DIRECTED(float, mode, "v_mul_f32 %0, %1, %2", a, b, b);                          \
  }                                                                                           \
  HIPBUILD_FUNCTION float __fmaf_##mode(float a, float b, float c) {                          \
    HIPBUILD_DIRECTED(float, mode, "v_fma_f32 %0, %1, %2, %3", a, b, c);                      \
  }                                                                                           \
  HIPBUILD_FUNCTION double __dadd_##mode(double a, double b) {                                \
    HIPBUILD_DIRECTED(double, mode, "v_add_f64 %0, %1, %2", a, b, b);                         \
  }                                                                                           \
  HIPBUILD_FUNCTION double __dmul_##mode(double a, double b) {                                \
    HIPBUILD_DIRECTED(double, mode, "v_mul_f64 %0, %1, %2", a, b, b);                         \
  }                                                                                           \
  HIPBUILD_FUNCTION double __fma_##mode(double a, double b, double c) {                       \
    HIPBUILD_DIRECTED(double, mode, "v_fma_f64 %0, %1, %2, %3", a, b, c);                     \
  }                                                                                           \
  HIPBUILD_FUNCTION float __fsub_##mode(float a, float b) { return __fadd_##mode(a, -b); }    \
  HIPBUILD_FUNCTION double __dsub_##mode(double a, double b) { return __dadd_##mode(a, -b); } \
  HIPBUILD_FUNCTION float __fmaf_ieee_##mode(float a, float b, float c) {                     \
    return __fmaf_##mode(a, b, c);                                                            \
  }                                                                                           \
  HIPBUILD_FUNCTION float __fdiv_##mode(float a, float b) {                                   \
    return __double2float_##mode(double{a} / b);                                              \
  }                                                                                           \
  HIPBUILD_FUNCTION float __frcp_##mode(float x) { return __fdiv_##mode(1, x); }              \
  HIPBUILD_FUNCTION float __fsqrt_##mode(float x) {                                           \
    return __double2float_##mode(sqrt(double{x}));                                            \
  }                                                                                           \
  HIPBUILD_FUNCTION double __ddiv_##mode(double a, double b) {                                \
    return hipbuild::directed_quotient(a, b, hipbuild::Direction::mode);                      \
  }                                                                                           \
  HIPBUILD_FUNCTION double __drcp_##mode(double x) { return __ddiv_##mode(1, x); }            \
  HIPBUILD_FUNCTION double __dsqrt_##mode(double x) {                                         \
    return hipbuild::directed_root(x, hipbuild::Direction::mode);                             \
  }

#define HIPBUILD_FUNCTION HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE
HIPBUILD_DIRECTION(ru)
HIPBUILD_DIRECTION(rd)
HIPBUILD_DIRECTION(rz)
#undef HIPBUILD_FUNCTION
#undef HIPBUILD_DIRECTION
#undef HIPBUILD_DIRECTED
#undef HIPBUILD_SETTLE

// CUDA never merges these into a fused multiply-add, which compensated summation depends on.
#define HIPBUILD_UNFUSED(T, name, op)  \
  HIPBUILD_OVERRIDE T name(T a, T b) { \
    _Pragma("clang fp contract(off)"); \
    return a op b;                     \
  }

HIPBUILD_UNFUSED(float, __fadd_rn, +)
HIPBUILD_UNFUSED(float, __fsub_rn, -)
HIPBUILD_UNFUSED(float, __fmul_rn, *)
HIPBUILD_UNFUSED(double, __dadd_rn, +)
HIPBUILD_UNFUSED(double, __dsub_rn, -)
HIPBUILD_UNFUSED(double, __dmul_rn, *)

#undef HIPBUILD_UNFUSED

// HIP's roots are approximations, and so is its division under --use_fast_math. A double has the
// digits to make rounding twice harmless.
HIPBUILD_OVERRIDE float __fsqrt_rn(float x) { return sqrt(double{x}); }
HIPBUILD_OVERRIDE float __frsqrt_rn(float x) { return 1 / sqrt(double{x}); }
#ifdef HIPBUILD_FAST_MATH
HIPBUILD_OVERRIDE float __fdiv_rn(float a, float b) { return double{a} / b; }
HIPBUILD_OVERRIDE float __frcp_rn(float x) { return 1 / double{x}; }
#endif

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE float __fmaf_ieee_rn(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE float __tanhf(float x) { return tanhf(x); }
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE double fdivide(double a, double b) { return a / b; }
