// CUDA's driver API, on HIP's.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

// Builds read this line as text.
// clang-format off
#define CUDA_VERSION @CUDA_VERSION@
// clang-format on

#define CUDAAPI
#define CUDA_CB

#include <cuda_runtime_api.h>
#include <hipbuild/aliases/driver.h>

#endif
