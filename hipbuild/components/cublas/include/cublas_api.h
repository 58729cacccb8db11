// What cuBLAS's two interfaces share, on hipBLAS.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#if !__has_include(<hipblas/hipblas.h>)
#error \
    "cuBLAS needs ROCm's hipBLAS. Install hipblas-dev (AMD's repositories) or libhipblas-dev (Debian, Ubuntu)."
#endif

#define CUBLASAPI
#define CUBLASWINAPI

#if defined(HIPBLAS_H) || defined(HIPSOLVER_H)
#define HIPBUILD_PORTED_cublas
#endif

// Gives ROCm 6 the data types and complex numbers that ROCm 7 always uses.
#ifndef HIPBLAS_V2
#define HIPBLAS_V2
#endif

#include <cuComplex.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
#include <hipblas/hipblas.h>

#include <hipbuild/aliases/cublas.h>

#endif
