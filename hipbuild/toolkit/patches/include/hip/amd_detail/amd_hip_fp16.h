// Gives ROCm's headers the half types of CUDA. ROCm's own ignore the rounding mode of integer
// conversions, compare NaN differently, and have another alignment under g++.
#pragma once

#include <cuda_fp16.h>
#include <hip/amd_detail/amd_hip_vector_types.h>

#define HIPRT_ZERO_FP16 CUDART_ZERO_FP16
#define HIPRT_NEG_ZERO_FP16 CUDART_NEG_ZERO_FP16
#define HIPRT_MIN_DENORM_FP16 CUDART_MIN_DENORM_FP16
#define HIPRT_ONE_FP16 CUDART_ONE_FP16
#define HIPRT_MAX_NORMAL_FP16 CUDART_MAX_NORMAL_FP16
#define HIPRT_INF_FP16 CUDART_INF_FP16
#define HIPRT_NAN_FP16 CUDART_NAN_FP16
