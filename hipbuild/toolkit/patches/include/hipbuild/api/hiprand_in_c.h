// hipRAND for C. It mentions a half type, which only C++ has.
#pragma once

#pragma push_macro("half")
#define half hipbuild_half
#define __half uint16_t
#include <hiprand/hiprand.h>
#undef __half
#pragma pop_macro("half")
