// How the kernels of this program were built, for host files that were compiled without knowing.
// agreement.h is the other side.
#pragma once

#include <hipbuild/config.h>

#ifdef __cplusplus
extern "C" {
#endif

// A library's own kernels count before those of any other that is loaded.
extern const char hipbuild_warps_narrow __attribute__((weak, visibility("hidden")));
extern const char hipbuild_warps_wide __attribute__((weak, visibility("default")));
__attribute__((weak, visibility("default"))) int hipbuild_claimed_capability;

#ifdef __cplusplus
}
#endif

// Whether a warp has the hardware's width.
static inline int hipbuild_has_native_warps(void) {
  const char* volatile narrow = &hipbuild_warps_narrow;
  const char* volatile wide = &hipbuild_warps_wide;
  return HIPBUILD_WARP_NATIVE || (wide && !narrow);
}

// The device's compute capability, on the scale of __CUDA_ARCH__.
static inline int hipbuild_device_capability(void) {
  return hipbuild_claimed_capability ? hipbuild_claimed_capability : HIPBUILD_COMPUTE_CAPABILITY;
}
