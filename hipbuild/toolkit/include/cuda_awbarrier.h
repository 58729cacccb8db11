// Barriers in shared memory, as C functions and under their name before cuda::barrier.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_
#ifdef __HIP__

#include <hipbuild/warp/mbarrier.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__host__ __device__ inline uint32_t __mbarrier_maximum_count() { return hipbuild::mbarrier::max; }

__device__ inline void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) {
  hipbuild::mbarrier::init(barrier, expected);
}

__device__ inline void __mbarrier_inval(__mbarrier_t*) {}

__device__ inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return hipbuild::mbarrier::arrive(barrier, 1, false);
}

__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return hipbuild::mbarrier::arrive(barrier, 1, true);
}

__device__ inline uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return token;
}

__device__ inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool phase) {
  return hipbuild::mbarrier::has_passed(barrier, phase);
}

__device__ inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, hipbuild::mbarrier::parity(token));
}

// The time is only a limit, so returning earlier is allowed.
__device__ inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool phase, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, phase);
}

__device__ inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token,
                                           uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}

namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  using arrival_token = __mbarrier_token_t;

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  friend __device__ void init(awbarrier* barrier, uint32_t expected) {
    __mbarrier_init(&barrier->word_, expected);
  }
  friend __device__ void inval(awbarrier*) {}
  static __host__ __device__ constexpr uint32_t max() { return hipbuild::mbarrier::max; }

  __device__ arrival_token arrive() { return __mbarrier_arrive(&word_); }
  __device__ arrival_token arrive_and_drop() { return __mbarrier_arrive_and_drop(&word_); }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ void wait(arrival_token token) { wait_parity(hipbuild::mbarrier::parity(token)); }
  __device__ void wait_parity(bool phase) {
    while (!__mbarrier_test_wait_parity(&word_, phase)) {
    }
  }

 private:
  __mbarrier_t word_;
};

}  // namespace experimental
}  // namespace nvcuda

#endif
#endif
