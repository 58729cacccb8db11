// Barriers in shared memory, as C functions and under their name before cuda::barrier.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_
#ifdef __HIP__

#include <hipbuild/libcu/barrier.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

namespace hipbuild {
using mbarrier = barrier_word<cuda::thread_scope_block>;
}

__host__ __device__ inline uint32_t __mbarrier_maximum_count() { return hipbuild::mbarrier::max; }

__device__ inline void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) {
  *barrier = hipbuild::mbarrier::fresh(expected);
}

__device__ inline void __mbarrier_inval(__mbarrier_t*) {}

__device__ inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return hipbuild::mbarrier::arrive(*barrier, 1, false, hipbuild::no_completion());
}

__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return hipbuild::mbarrier::arrive(*barrier, 1, true, hipbuild::no_completion());
}

__device__ inline uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return token;
}

__device__ inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool phase) {
  return hipbuild::mbarrier::has_passed(*barrier, phase);
}

__device__ inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, hipbuild::mbarrier::parity(token));
}

// The time is only a limit, so returning earlier is allowed.
__device__ inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool phase, uint32_t) {
  hipbuild::pause();
  return __mbarrier_test_wait_parity(barrier, phase);
}

__device__ inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token,
                                           uint32_t nanoseconds) {
  return __mbarrier_try_wait_parity(barrier, hipbuild::mbarrier::parity(token), nanoseconds);
}

namespace nvcuda {
namespace experimental {
using awbarrier = ::cuda::barrier<::cuda::thread_scope_block>;
}
}  // namespace nvcuda

#endif
#endif
