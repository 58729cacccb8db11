// Some of ROCm's headers write `float2(x, y)`, which an aggregate allows only from C++20. Including
// this file once turns that into make_float2, and including it again turns it back.

#ifndef HIPBUILD_CONSTRUCT
// With fewer than two arguments it is a conversion or a conversion operator's name.
#define HIPBUILD_FIFTH(a, b, c, d, fifth, ...) fifth
#define HIPBUILD_CONSTRUCT(type, ...) \
  HIPBUILD_FIFTH(__VA_ARGS__, make_##type, make_##type, make_##type, type, )(__VA_ARGS__)
#define int2(...) HIPBUILD_CONSTRUCT(int2, __VA_ARGS__)
#define int4(...) HIPBUILD_CONSTRUCT(int4, __VA_ARGS__)
#define float2(...) HIPBUILD_CONSTRUCT(float2, __VA_ARGS__)
#define float4(...) HIPBUILD_CONSTRUCT(float4, __VA_ARGS__)
#define double2(...) HIPBUILD_CONSTRUCT(double2, __VA_ARGS__)
#define double4(...) HIPBUILD_CONSTRUCT(double4, __VA_ARGS__)
#else
#undef HIPBUILD_FIFTH
#undef HIPBUILD_CONSTRUCT
#undef int2
#undef int4
#undef float2
#undef float4
#undef double2
#undef double4
#endif
