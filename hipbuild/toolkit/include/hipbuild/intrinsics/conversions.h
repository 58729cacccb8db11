// Conversions from floating point to integers. CUDA's saturate, where HIP's are undefined.
#pragma once

namespace hipbuild {

// The instruction saturates and turns NaN into zero. Only the optimiser, if it could see the
// operand, would treat such a conversion as undefined.
HIPBUILD_DEVICE_INLINE float opaque(float x) {
  __asm__("" : "+v"(x));
  return x;
}

HIPBUILD_DEVICE_INLINE int saturate_int(float x) { return opaque(x); }
HIPBUILD_DEVICE_INLINE unsigned saturate_uint(float x) { return opaque(x); }

// LLVM's saturating conversions, which C++ cannot spell.
#define HIPBUILD_SATURATE(name, To, From, intrinsic) \
  __device__ To name(From) __asm__("llvm." intrinsic);
HIPBUILD_SATURATE(saturate_int, int, double, "fptosi.sat.i32.f64")
HIPBUILD_SATURATE(saturate_uint, unsigned, double, "fptoui.sat.i32.f64")
HIPBUILD_SATURATE(saturate_ll, long long, float, "fptosi.sat.i64.f32")
HIPBUILD_SATURATE(saturate_ll, long long, double, "fptosi.sat.i64.f64")
HIPBUILD_SATURATE(saturate_ull, unsigned long long, float, "fptoui.sat.i64.f32")
HIPBUILD_SATURATE(saturate_ull, unsigned long long, double, "fptoui.sat.i64.f64")
#undef HIPBUILD_SATURATE

}  // namespace hipbuild

// NaN gives only the top bit if either type has 64 bits.
#define HIPBUILD_CONVERSION(From, to, To, mode, rounded)    \
  HIPBUILD_OVERRIDE To __##From##2##to##_##mode(From x) {   \
    if (sizeof(From) + sizeof(To) > 8 && x != x)            \
      return static_cast<To>(1ull << (8 * sizeof(To) - 1)); \
    return hipbuild::saturate_##to(rounded);                \
  }

#define HIPBUILD_CONVERSIONS(From, f, to, To)                  \
  HIPBUILD_CONVERSION(From, to, To, rn, __builtin_rint##f(x))  \
  HIPBUILD_CONVERSION(From, to, To, rz, x)                     \
  HIPBUILD_CONVERSION(From, to, To, rd, __builtin_floor##f(x)) \
  HIPBUILD_CONVERSION(From, to, To, ru, __builtin_ceil##f(x))

HIPBUILD_CONVERSIONS(float, f, int, int)
HIPBUILD_CONVERSIONS(float, f, uint, unsigned)
HIPBUILD_CONVERSIONS(float, f, ll, long long)
HIPBUILD_CONVERSIONS(float, f, ull, unsigned long long)
HIPBUILD_CONVERSIONS(double, , int, int)
HIPBUILD_CONVERSIONS(double, , uint, unsigned)
HIPBUILD_CONVERSIONS(double, , ll, long long)
HIPBUILD_CONVERSIONS(double, , ull, unsigned long long)

#undef HIPBUILD_CONVERSIONS
#undef HIPBUILD_CONVERSION

// NaN gives zero.
HIPBUILD_OVERRIDE float __saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }
