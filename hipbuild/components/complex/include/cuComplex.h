// CUDA's complex numbers.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <cuda_runtime_api.h>
#include <math.h>

#include <hipbuild/aliases/complex.h>

#endif
