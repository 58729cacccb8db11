// The C functions for asynchronous copies. A copy is complete when it returns, so nothing waits.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_
#ifdef __HIP__

#include <cuda_awbarrier.h>
#include <hipbuild/groups/copy.h>

// `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t size,
                                               size_t zeros = 0) {
  if (zeros != 0) {
    for (size_t at = 0; at < size; ++at) {
      static_cast<char*>(to)[at] = at < size - zeros ? static_cast<const char*>(from)[at] : 0;
    }
  } else if (size == 16) {
    hipbuild::copy_chunks<16>(to, from, size, 0, 1);
  } else {
    hipbuild::copy_chunks<4>(to, from, size, 0, 1);
  }
}

__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
__device__ inline void __pipeline_arrive_on(__mbarrier_t*) {}

#endif
#endif
