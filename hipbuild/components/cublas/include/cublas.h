// cuBLAS's old interface without handles, on hipBLAS.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings. Include only one."
#endif

#include <cublas_api.h>
#include <cuda_runtime.h>
#include <hipbuild/aliases/cublas_legacy.h>

#endif
