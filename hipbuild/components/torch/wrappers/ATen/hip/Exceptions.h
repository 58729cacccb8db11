// The driver API returns CUresult, which has the values of hipError_t but is another type.
#pragma GCC system_header
#include_next <ATen/hip/Exceptions.h>

#undef AT_CUDA_DRIVER_CHECK
#define AT_CUDA_DRIVER_CHECK(EXPR) AT_CUDA_CHECK(static_cast<hipError_t>(EXPR))
