#pragma once

#include <thrust/system/hip/error.h>

THRUST_NAMESPACE_BEGIN

namespace system {
inline const error_category& cuda_category() { return hip_category(); }
}  // namespace system

using system::cuda_category;

THRUST_NAMESPACE_END
