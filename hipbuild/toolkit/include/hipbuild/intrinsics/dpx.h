// The DPX intrinsics: fused minimum, maximum and addition for dynamic programming. They work on
// the host too.
#pragma once

#include <hipbuild/intrinsics/simd.h>

namespace hipbuild {
namespace simd {

// One 32-bit lane, with the interface of `Of`.
template <class T>
struct Whole {
  static HIPBUILD_INLINE T add(T a, T b) { return unsigned(a) + unsigned(b); }
  static HIPBUILD_INLINE T max(T a, T b) { return a > b ? a : b; }
  static HIPBUILD_INLINE T min(T a, T b) { return a < b ? a : b; }
};

using s32 = Whole<int>;
using u32 = Whole<unsigned>;
using s16x2 = Of<short>;
using u16x2 = Of<unsigned short>;

}  // namespace simd
}  // namespace hipbuild

#define HIPBUILD_DPX(op, kind, T)                                           \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __vi##op##3_##kind(T a, T b, T c) {   \
    return hipbuild::simd::kind::op(hipbuild::simd::kind::op(a, b), c);     \
  }                                                                         \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __viadd##op##_##kind(T a, T b, T c) { \
    return hipbuild::simd::kind::op(hipbuild::simd::kind::add(a, b), c);    \
  }

#define HIPBUILD_DPX_RELU(op, kind, T)                                             \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __vi##op##_##kind##_relu(T a, T b) {         \
    return hipbuild::simd::kind::max(hipbuild::simd::kind::op(a, b), 0);           \
  }                                                                                \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __vi##op##3_##kind##_relu(T a, T b, T c) {   \
    return hipbuild::simd::kind::max(__vi##op##3_##kind(a, b, c), 0);              \
  }                                                                                \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __viadd##op##_##kind##_relu(T a, T b, T c) { \
    return hipbuild::simd::kind::max(__viadd##op##_##kind(a, b, c), 0);            \
  }

// The flags say where the first operand was chosen.
#define HIPBUILD_DPX_CHOICE(op, sign, T)                                                       \
  HIPBUILD_FALLBACK HIPBUILD_INLINE T __vib##op##_##sign##32(T a, T b, bool* first) {          \
    const T result = hipbuild::simd::sign##32 ::op(a, b);                                      \
    *first = result == a;                                                                      \
    return result;                                                                             \
  }                                                                                            \
  HIPBUILD_FALLBACK HIPBUILD_INLINE unsigned __vib##op##_##sign##16x2(unsigned a, unsigned b,  \
                                                                      bool* high, bool* low) { \
    const unsigned result = hipbuild::simd::sign##16x2 ::op(a, b);                             \
    *high = (result ^ a) >> 16 == 0;                                                           \
    *low = (result ^ a) << 16 == 0;                                                            \
    return result;                                                                             \
  }

#define HIPBUILD_DPX_FAMILY(op)          \
  HIPBUILD_DPX(op, s32, int)             \
  HIPBUILD_DPX(op, u32, unsigned)        \
  HIPBUILD_DPX(op, s16x2, unsigned)      \
  HIPBUILD_DPX(op, u16x2, unsigned)      \
  HIPBUILD_DPX_RELU(op, s32, int)        \
  HIPBUILD_DPX_RELU(op, s16x2, unsigned) \
  HIPBUILD_DPX_CHOICE(op, s, int)        \
  HIPBUILD_DPX_CHOICE(op, u, unsigned)

HIPBUILD_DPX_FAMILY(max)
HIPBUILD_DPX_FAMILY(min)

#undef HIPBUILD_DPX_FAMILY
#undef HIPBUILD_DPX_CHOICE
#undef HIPBUILD_DPX_RELU
#undef HIPBUILD_DPX
