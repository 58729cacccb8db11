// The interface that half and bfloat16 have in common. The file that includes this one defines:
//
//   HIPBUILD_T, HIPBUILD_T2         the scalar and the pair
//   HIPBUILD_RAW, HIPBUILD_RAW2     their plain structures
//   HIPBUILD_FORMAT                 their arithmetic, from formats.h
//   HIPBUILD_NAMED(before, after)   a function name with the type's name in the middle
//   HIPBUILD_NATIVE2                the compiler's own pair, if it has one
//   HIPBUILD_EXPLICIT               `explicit` if implicit conversions are turned off
//   HIPBUILD_EXPLICIT_FLOAT         the same for the conversion to float
//   HIPBUILD_OPERATORS, HIPBUILD_OPERATORS2   if the scalar and the pair have operators

#define HIPBUILD_FUNCTION HIPBUILD_FALLBACK HIPBUILD_INLINE

// Each part builds on those before it.
// clang-format off
#include <hipbuild/float16/types.inc>
#include <hipbuild/float16/conversions.inc>
#include <hipbuild/float16/comparisons.inc>
#include <hipbuild/float16/arithmetic.inc>
#ifdef __HIP__
#include <hipbuild/float16/device.inc>
#endif
// clang-format on

#undef HIPBUILD_FUNCTION
#undef HIPBUILD_T
#undef HIPBUILD_T2
#undef HIPBUILD_RAW
#undef HIPBUILD_RAW2
#undef HIPBUILD_FORMAT
#undef HIPBUILD_NAMED
#undef HIPBUILD_NATIVE2
#undef HIPBUILD_EXPLICIT
#undef HIPBUILD_EXPLICIT_FLOAT
#undef HIPBUILD_OPERATORS
#undef HIPBUILD_OPERATORS2
