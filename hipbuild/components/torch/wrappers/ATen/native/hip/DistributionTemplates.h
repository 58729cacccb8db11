// Extensions give these templates functions of cuRAND's state, which has NVIDIA's numbers.
#pragma once
#pragma GCC system_header

#include <curand_kernel.h>
#include <hiprand/hiprand_kernel.h>

#define hiprandStatePhilox4_32_10_t curandStatePhilox4_32_10_t
#include_next <ATen/native/hip/DistributionTemplates.h>
#undef hiprandStatePhilox4_32_10_t
