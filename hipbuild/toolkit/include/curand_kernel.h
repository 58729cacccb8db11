// cuRAND's device API, on hipRAND's.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

// clang-format off: each header builds on those before it.
#include <curand.h>
#include <math.h>
// rocRAND calls printf without declaring it.
#include <hipbuild/aliases/curand_kernel.h>
#include <hiprand/hiprand_kernel.h>
#include <stdio.h>
// clang-format on

#endif
