// cuRAND's device API.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <math.h>
#include <stdio.h>  // rocRAND calls printf without declaring it.

// Ports use hipRAND's names after including only this.
#if HIPBUILD_ROCM_ENUMS_curand
#include <hipbuild/api/hiprand_kernel.h>
#endif

#include <hipbuild/aliases/curand_kernel.h>

#endif
