// cuRAND's device API, on hipRAND's.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <math.h>
#include <stdio.h>  // rocRAND calls printf without declaring it.

#include <hiprand/hiprand_kernel.h>

#include <hipbuild/aliases/curand_kernel.h>

#endif
