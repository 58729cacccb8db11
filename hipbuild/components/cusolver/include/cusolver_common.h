// cuSOLVER's dense, sparse and refactorization APIs, on hipSOLVER.
#ifndef CUSOLVER_COMMON_H_
#define CUSOLVER_COMMON_H_

#if !__has_include(<hipsolver/hipsolver.h>)
#error \
    "cuSOLVER needs ROCm's hipSOLVER. Install hipsolver-dev (AMD's repositories) or libhipsolver-dev (Debian, Ubuntu)."
#endif

#define CUSOLVERAPI

#ifdef HIPSOLVER_H
#define HIPBUILD_PORTED_cusolver
#endif

#include <cublas_api.h>
#include <cusparse.h>
#include <hipsolver/hipsolver.h>

#include <hipbuild/aliases/cusolver.h>

#endif
