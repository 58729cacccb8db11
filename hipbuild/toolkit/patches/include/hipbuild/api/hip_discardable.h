// HIP's runtime API, with statuses that may be ignored. hipError_t is [[nodiscard]] and CUDA's is
// not, which would fail every -Werror build that ignores a result.
#pragma once

// The standard headers that HIP wants are read first, so that they keep the attribute. hip.h, of
// which this is a part, has read those of C.
#ifdef __cplusplus
#include <utility>
#endif

#pragma push_macro("nodiscard")
#undef nodiscard
#define nodiscard maybe_unused
#ifdef __HIP__
#include <hipbuild/warp/setup.h>
#endif
// clang-format off
#include <hipbuild/dialect/dim3.inc>
#include <hip/hip_runtime_api.h>
#include <hipbuild/dialect/dim3.inc>
// clang-format on
#pragma pop_macro("nodiscard")
