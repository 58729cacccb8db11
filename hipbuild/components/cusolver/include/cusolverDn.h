// One of cuSOLVER's APIs. hipSOLVER declares them together.
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <cublas_v2.h>
#include <cusolver_common.h>

#endif
