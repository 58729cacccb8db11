// cuFFT, on hipFFT.
#ifndef _CUFFT_H_
#define _CUFFT_H_

#if !__has_include(<hipfft/hipfft.h>)
#error \
    "cuFFT needs ROCm's hipFFT. Install hipfft-dev (AMD's repositories) or libhipfft-dev (Debian, Ubuntu)."
#endif

#define CUFFTAPI

#ifdef HIPFFT_H_
#define HIPBUILD_PORTED_cufft
#endif

#include <cuComplex.h>
#include <hipfft/hipfft.h>
#ifdef __cplusplus
#include <hipfft/hipfftXt.h>
#else
#include <hipbuild/api/hipfft_in_c.h>
#endif

#include <hipbuild/aliases/cufft.h>

#endif
