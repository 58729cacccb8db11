#pragma once

#include <hipbuild/rocm-include/thrust/system/hip/config.h>

// rocThrust names an algorithm's host function to have its kernels compiled. Doing so from the
// algorithm itself makes thrust::device an error inside a kernel; a host function may.
#undef THRUST_HIP_PRESERVE_KERNELS_WORKAROUND
#define THRUST_HIP_PRESERVE_KERNELS_WORKAROUND(function) \
  do {                                                   \
    struct preserve_kernels {                            \
      __host__ static void name() {                      \
        auto pointer = function;                         \
        (void)pointer;                                   \
      }                                                  \
    };                                                   \
  } while (0)
