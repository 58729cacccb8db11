// Every Thrust header starts here, so this is where rocThrust's namespaces get CUDA's names.
#pragma once

#if !__has_include(<hipbuild/rocm-include/thrust/detail/config.h>)
#error \
    "Thrust needs ROCm's rocThrust: install rocthrust-dev (AMD's packages) or librocthrust-dev (Debian's)"
#endif

// CUDA's Thrust brings these along, and code relies on it.
#include <cuda_runtime_api.h>
#include <hipbuild/cccl_version.h>

#include <hipbuild/rocm-include/thrust/detail/config.h>

THRUST_NAMESPACE_BEGIN

namespace hip {}
namespace hip_rocprim {}
namespace cuda = hip;
namespace cuda_cub = hip_rocprim;

namespace system {
namespace hip {}
namespace cuda = hip;
}  // namespace system

THRUST_NAMESPACE_END
