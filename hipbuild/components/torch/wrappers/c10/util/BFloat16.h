// In a .cu file, torch for CUDA brings __nv_bfloat16 along with its own type.
#pragma GCC system_header
#ifdef HIPBUILD_CUDACC
#include <cuda_bf16.h>
#endif
#include_next <c10/util/BFloat16.h>
