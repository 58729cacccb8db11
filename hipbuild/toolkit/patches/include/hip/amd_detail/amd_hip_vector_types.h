// Gives ROCm's headers the vector types of CUDA.
#pragma once

#include <hipbuild/dialect/setup.h>

// ROCm's other headers count on getting these from here.
#define __HOST_DEVICE__ __host__ __device__
#ifdef __cplusplus
extern "C++" {
#include <array>
#include <iosfwd>
}
#endif
