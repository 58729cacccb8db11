// cuFFT, on hipFFT.
#ifndef _CUFFT_H_
#define _CUFFT_H_

#if !__has_include(<hipfft/hipfft.h>)
#error \
    "cuFFT needs ROCm's hipFFT. Install hipfft-dev (AMD's repositories) or libhipfft-dev (Debian, Ubuntu)."
#endif

#define CUFFT_VER_MAJOR (HIPBUILD_CUDA_MAJOR - 1)
#define CUFFT_VER_MINOR 2
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100)
#define CUFFTAPI

#ifdef HIPFFT_H_
#define HIPBUILD_PORTED_cufft
#endif

#include <cuComplex.h>
#include <hipfft/hipfft.h>
#ifdef __cplusplus
#include <hipfft/hipfftXt.h>
#endif

#include <hipbuild/aliases/cufft.h>

#endif
