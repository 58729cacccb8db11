// One of cuSOLVER's APIs. hipSOLVER declares them together.
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include <cublas_v2.h>
#include <cusolver_common.h>

#endif
