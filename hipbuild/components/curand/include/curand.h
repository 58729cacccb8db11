// cuRAND's host API. hipRAND supplies its enums and Sobol's directions.
#ifndef CURAND_H_
#define CURAND_H_

#if !__has_include(<hiprand/hiprand.h>)
#error \
    "cuRAND needs ROCm's hipRAND. Install hiprand-dev (AMD's repositories) or libhiprand-dev (Debian, Ubuntu)."
#endif

#define CURANDAPI

#if defined(HIPRAND_H_) || defined(HIPBUILD_USE_HIPRAND)
#define HIPBUILD_PORTED_curand
#endif

#include <cuda_runtime.h>
#ifdef __cplusplus
#include <hiprand/hiprand.h>
#else
#include <hipbuild/api/hiprand_in_c.h>
#endif

#include <hipbuild/aliases/curand.h>

#endif
