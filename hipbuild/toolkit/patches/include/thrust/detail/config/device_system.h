// Selects rocThrust's HIP system wherever CUDA's is meant: by default, which under a host compiler
// would be CUDA's, and when a build asks for it by name.
#pragma once

#define THRUST_DEVICE_SYSTEM_CUDA 1
#define THRUST_DEVICE_SYSTEM_HIP 5
#undef HIPBUILD_THRUST_SYSTEM
#define HIPBUILD_THRUST_SYSTEM THRUST_DEVICE_SYSTEM_HIP

#if !defined(THRUST_DEVICE_SYSTEM) || THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_HIP
#endif

#include <hipbuild/rocm-include/thrust/detail/config/device_system.h>
