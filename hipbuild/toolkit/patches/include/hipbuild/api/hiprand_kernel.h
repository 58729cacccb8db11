// hipRAND's device API. Before ROCm 7, three of rocRAND's engines index a vector's `data`, which
// CUDA's vectors have only in HIP mode. They have another spelling for NVIDIA's platform.
#pragma once

#if !defined(__HIP__) && defined(__cplusplus) && HIP_VERSION_MAJOR < 7
#include <rocrand/rocrand_common.h>

#pragma push_macro("__HIP_PLATFORM_AMD__")
#undef __HIP_PLATFORM_AMD__
#include <rocrand/rocrand_philox4x32_10.h>
#include <rocrand/rocrand_threefry2_impl.h>
#include <rocrand/rocrand_threefry4_impl.h>
#pragma pop_macro("__HIP_PLATFORM_AMD__")
#endif

#include <hiprand/hiprand_kernel.h>
