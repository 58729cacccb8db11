// clang reads this before anything else. Its maths functions that CUDA lacks, or whose results are
// not CUDA's, are moved aside here, before its next header builds overloads and std upon them.
#pragma once

#include <limits.h>
#include <stdint.h>

#include <algorithm>

#define cospi __hip_cospi
#define cospif __hip_cospif
#define cyl_bessel_i1 __hip_cyl_bessel_i1
#define erfcx __hip_erfcx
#define erfinvf __hip_erfinvf
#define expm1 __hip_expm1
#define expm1f __hip_expm1f
#define ilogb __hip_ilogb
#define ilogbf __hip_ilogbf
#define j1 __hip_j1
#define j1f __hip_j1f
#define jn __hip_jn
#define jnf __hip_jnf
#define llrint __hip_llrint
#define llrintf __hip_llrintf
#define llround __hip_llround
#define llroundf __hip_llroundf
#define log1p __hip_log1p
#define lrint __hip_lrint
#define lrintf __hip_lrintf
#define lround __hip_lround
#define lroundf __hip_lroundf
#define norm __hip_norm
#define normf __hip_normf
#define normcdfinv __hip_normcdfinv
#define normcdfinvf __hip_normcdfinvf
#define powi __hip_powi
#define powif __hip_powif
#define rnorm __hip_rnorm
#define rnormf __hip_rnormf
#define sincospi __hip_sincospi
#define sincospif __hip_sincospif
#define sinpi __hip_sinpi
#define sinpif __hip_sinpif
#define tgammaf __hip_tgammaf
#define yn __hip_yn
#define ynf __hip_ynf
#define max __hip_max
#define min __hip_min

// Older versions define the host's min and max by way of these.
namespace std {
int min(int, int);
int max(int, int);
}  // namespace std

#include_next <__clang_hip_math.h>

#undef cospi
#undef cospif
#undef cyl_bessel_i1
#undef erfcx
#undef erfinvf
#undef expm1
#undef expm1f
#undef ilogb
#undef ilogbf
#undef j1
#undef j1f
#undef jn
#undef jnf
#undef llrint
#undef llrintf
#undef llround
#undef llroundf
#undef log1p
#undef lrint
#undef lrintf
#undef lround
#undef lroundf
#undef norm
#undef normf
#undef normcdfinv
#undef normcdfinvf
#undef powi
#undef powif
#undef rnorm
#undef rnormf
#undef sincospi
#undef sincospif
#undef sinpi
#undef sinpif
#undef tgammaf
#undef yn
#undef ynf
#undef max
#undef min

#include <hipbuild/dialect/device_math.h>
#include <hipbuild/dialect/min_max.h>
