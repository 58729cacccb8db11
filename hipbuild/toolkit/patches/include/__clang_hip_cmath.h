// clang's overloads, read under the names that __clang_hip_math.h gave to its functions.
#pragma once

#include <limits>
#include <type_traits>
#include <utility>

#define max __hip_max
#define min __hip_min
#define powi __hip_powi
#define powif __hip_powif
#include_next <__clang_hip_cmath.h>
#undef max
#undef min
#undef powi
#undef powif
