// cuBLAS, on hipBLAS.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names different meanings. Include only one."
#endif

#include <cublas_api.h>
#include <hipbuild/aliases/cublas_v2.h>

#endif
