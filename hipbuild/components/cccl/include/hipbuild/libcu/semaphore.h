// cuda::counting_semaphore, as a counter that waiting threads poll.
#pragma once

#include <hipbuild/libcu/atomic.h>
#include <limits.h>

namespace cuda {

template <thread_scope Scope, ptrdiff_t Most = INT_MAX>
class counting_semaphore {
 public:
  constexpr counting_semaphore(ptrdiff_t count = 0) : count_(count) {}

  static constexpr ptrdiff_t max() { return Most; }

  __host__ __device__ void release(ptrdiff_t count = 1) {
    count_.fetch_add(count, memory_order_release);
  }
  __host__ __device__ bool try_acquire() {
    ptrdiff_t seen = count_.load(memory_order_relaxed);
    return seen > 0 && count_.compare_exchange_strong(seen, seen - 1, memory_order_acquire);
  }
  __host__ __device__ void acquire() {
    while (!try_acquire()) hipbuild::pause();
  }

 private:
  atomic<ptrdiff_t, Scope> count_;
};

template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std {

template <ptrdiff_t Most = INT_MAX>
using counting_semaphore = ::cuda::counting_semaphore<thread_scope_system, Most>;
using binary_semaphore = counting_semaphore<1>;

}  // namespace std
}  // namespace cuda
