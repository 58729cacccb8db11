// What nvcc's predefined macros become in the user's files. ROCm's own headers must not see the
// real names: they would take them to mean that the target is NVIDIA.
#pragma once

#include <hipbuild/config.h>

#define HIPBUILD_CUDACC 1
#define HIPBUILD_NVCC 1
#define HIPBUILD_CUDACC_VER_BUILD 0
#define HIPBUILD_CUDA_ARCH_LIST HIPBUILD_COMPUTE_CAPABILITY

// clang always allows both, so code that asks for them need not be refused.
#define HIPBUILD_CUDACC_EXTENDED_LAMBDA 1
#define HIPBUILD_CUDACC_RELAXED_CONSTEXPR 1

#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_CUDA_ARCH HIPBUILD_COMPUTE_CAPABILITY
#endif
