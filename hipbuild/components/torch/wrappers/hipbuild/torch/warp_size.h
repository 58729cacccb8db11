// The width of a warp for torch's macros and host code, when it is CUDA's and not the hardware's.
// It is read before and after torch's Macros.h, in whichever place the release has that.
#pragma GCC system_header

#if defined(__cplusplus) && defined(USE_ROCM) && __has_include(<hipbuild/config.h>)
#include <hipbuild/config.h>
#if !HIPBUILD_WARP_NATIVE

#ifndef HIPBUILD_TORCH_WARP_SIZE
#define HIPBUILD_TORCH_WARP_SIZE 32
namespace at::cuda {
// torch's own declaration then redeclares this function, and not the one in its library.
static inline int warp_size() { return HIPBUILD_TORCH_WARP_SIZE; }
}  // namespace at::cuda
#endif

#ifdef C10_WARP_SIZE
#undef C10_WARP_SIZE
#undef C10_WARP_SIZE_STATIC
#undef C10_WARP_SIZE_LOWER_BOUND
#undef C10_WARP_SIZE_UPPER_BOUND
#define C10_WARP_SIZE HIPBUILD_TORCH_WARP_SIZE
#define C10_WARP_SIZE_STATIC HIPBUILD_TORCH_WARP_SIZE
#define C10_WARP_SIZE_LOWER_BOUND HIPBUILD_TORCH_WARP_SIZE
#define C10_WARP_SIZE_UPPER_BOUND HIPBUILD_TORCH_WARP_SIZE
#endif

#endif
#endif
