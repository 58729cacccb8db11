#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#define CUDA_VERSION @CUDA_VERSION@
#include <cuda_runtime_api.h>
#endif
