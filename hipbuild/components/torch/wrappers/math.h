// torch raises the standard to C++20, where libstdc++'s <math.h> adds `using std::lerp`. That would
// clash with the lerp(float, float, float) which so many projects define for themselves.
#pragma GCC system_header
#if defined(__cplusplus) && __cplusplus > 201703L
#include <cmath>
#pragma push_macro("lerp")
#undef lerp
#define lerp fma
#include_next <math.h>
#pragma pop_macro("lerp")
#else
#include_next <math.h>
#endif
