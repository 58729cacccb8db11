// <nv/target>: code for one side or one compute capability. Each condition is the token 0 or 1.
#pragma once

#include <hipbuild/config.h>

#ifdef __HIP_DEVICE_COMPILE__
#define NV_IS_HOST 0
#define NV_IS_DEVICE 1
#define HIPBUILD_TARGET_SM (HIPBUILD_COMPUTE_CAPABILITY / 10)
#else
#define NV_IS_HOST 1
#define NV_IS_DEVICE 0
#define HIPBUILD_TARGET_SM 0
#endif
#define NV_ANY_TARGET 1
#define NV_NO_TARGET 0

// Statements come with or without parentheses around them.
#define HIPBUILD_TARGET_OPEN(...) HIPBUILD_TARGET_OPEN __VA_ARGS__
#define HIPBUILD_DROP_HIPBUILD_TARGET_OPEN
#define HIPBUILD_TARGET_DROP(...) HIPBUILD_DROP_##__VA_ARGS__
#define HIPBUILD_TARGET_EXPAND(...) HIPBUILD_TARGET_DROP(__VA_ARGS__)
#define HIPBUILD_TARGET_BLOCK(statements) \
  { HIPBUILD_TARGET_EXPAND(HIPBUILD_TARGET_OPEN statements) }

#define HIPBUILD_TARGET_IF_0(yes, no, ...) HIPBUILD_TARGET_BLOCK(no)
#define HIPBUILD_TARGET_IF_1(yes, no, ...) HIPBUILD_TARGET_BLOCK(yes)
#define HIPBUILD_TARGET_IF(condition, ...) HIPBUILD_TARGET_IF_##condition(__VA_ARGS__)

#define NV_IF_TARGET(condition, ...) HIPBUILD_TARGET_IF(condition, __VA_ARGS__, (), ())
#define NV_IF_ELSE_TARGET(condition, yes, no) NV_IF_TARGET(condition, yes, no)

// The first of up to six pairs of a condition and statements whose condition holds.
#define HIPBUILD_TARGET_FIRST(a, A, b, B, c, C, d, D, e, E, f, F, ...) \
  NV_IF_TARGET(a, A,                                                   \
               (NV_IF_TARGET(                                          \
                   b, B,                                               \
                   (NV_IF_TARGET(                                      \
                       c, C, (NV_IF_TARGET(d, D, (NV_IF_TARGET(e, E, (NV_IF_TARGET(f, F)))))))))))
#define NV_DISPATCH_TARGET(...) \
  HIPBUILD_TARGET_FIRST(__VA_ARGS__, 0, (), 0, (), 0, (), 0, (), 0, (), 0)
