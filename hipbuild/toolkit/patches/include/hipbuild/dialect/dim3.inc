// Gives dim3 CUDA's conversion to uint3. Include this before and after HIP's runtime API.
//
// The constructor there ends in `z(_z) {}`, and nothing else has that name before a parenthesis.

#ifdef __cplusplus
#ifndef HIPBUILD_IN_DIM3
#define HIPBUILD_IN_DIM3
#pragma push_macro("z")
#undef z
#define z(value) \
  z(value) {} \
  constexpr __host__ __device__ operator uint3() const { return {x, y, z}; } \
  static void __end()
#else
#pragma pop_macro("z")
#undef HIPBUILD_IN_DIM3
#endif
#endif
