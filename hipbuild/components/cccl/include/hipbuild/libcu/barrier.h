// cuda::barrier and cuda::latch, as counters that waiting threads poll.
#pragma once

#include <hipbuild/libcu/atomic.h>
#include <hipbuild/libcu/copy.h>

#include <new>

namespace hipbuild {

struct no_completion {
  __host__ __device__ void operator()() const {}
};

// A barrier in one word, like NVIDIA's mbarrier. From the top: the parity of the phase, the
// arrivals that each phase expects, and in the lower half those that this phase still lacks. A
// token is the word as an arrival found it.
template <cuda::thread_scope Scope>
struct barrier_word {
  static constexpr uint64_t parity_bit = 1ull << 63;
  static constexpr ptrdiff_t max = (1 << 20) - 1;
  static constexpr uint64_t fresh(uint64_t expected) { return expected << 32 | expected; }

  template <class Completion>
  static __host__ __device__ uint64_t arrive(uint64_t& word, uint64_t count, bool drop,
                                             Completion&& completion) {
    cuda::atomic_ref<uint64_t, Scope> state(word);
    uint64_t change = uint64_t(drop) << 32 | count;
    uint64_t old = state.fetch_sub(change, std::memory_order_acq_rel), now = old - change;
    if (uint32_t(now) == 0) {
      completion();
      state.store((~now & parity_bit) | fresh((now & ~parity_bit) >> 32),
                  std::memory_order_release);
    }
    reconverge();
    return old;
  }

  static constexpr bool parity(uint64_t token) { return token & parity_bit; }

  static __host__ __device__ bool has_passed(const uint64_t& word, bool phase) {
    cuda::atomic_ref<const uint64_t, Scope> state(word);
    return parity(state.load(std::memory_order_acquire)) != phase;
  }

  static __host__ __device__ void wait(const uint64_t& word, bool phase) {
    while (!has_passed(word, phase)) pause();
  }
};

}  // namespace hipbuild

namespace cuda {

template <thread_scope Scope, class Completion = hipbuild::no_completion>
class barrier {
  using word = hipbuild::barrier_word<Scope>;

 public:
  using arrival_token = uint64_t;

  barrier() = default;
  constexpr barrier(ptrdiff_t expected, Completion completion = Completion())
      : state_(word::fresh(expected)), completion_(completion) {}
  barrier(const barrier&) = delete;
  barrier& operator=(const barrier&) = delete;

  friend __host__ __device__ void init(barrier* target, ptrdiff_t expected,
                                       Completion completion = Completion()) {
    new (target) barrier(expected, completion);
  }

  static constexpr ptrdiff_t max() { return word::max; }

  __host__ __device__ arrival_token arrive(ptrdiff_t count = 1) {
    return word::arrive(state_, count, false, completion_);
  }
  __host__ __device__ void arrive_and_drop() { word::arrive(state_, 1, true, completion_); }
  __host__ __device__ void arrive_and_wait() { wait(arrive()); }
  __host__ __device__ void wait(arrival_token token) const { wait_parity(word::parity(token)); }
  __host__ __device__ void wait_parity(bool phase) const { word::wait(state_, phase); }

 private:
  uint64_t state_;
  [[no_unique_address]] Completion completion_;
};

template <thread_scope Scope>
class latch {
 public:
  constexpr explicit latch(ptrdiff_t expected) : missing_(expected) {}

  static constexpr ptrdiff_t max() { return PTRDIFF_MAX; }

  __host__ __device__ void count_down(ptrdiff_t count = 1) {
    missing_.fetch_sub(count, memory_order_release);
  }
  __host__ __device__ bool try_wait() const { return missing_.load(memory_order_acquire) == 0; }
  __host__ __device__ void wait() const {
    hipbuild::reconverge();
    while (!try_wait()) hipbuild::pause();
  }
  __host__ __device__ void arrive_and_wait(ptrdiff_t count = 1) { count_down(count), wait(); }

 private:
  atomic<ptrdiff_t, Scope> missing_;
};

enum class async_contract_fulfillment { none, async };

// The last argument is a barrier or a pipeline, which a finished copy has no need to tell.
template <class Size, class Sync>
__host__ __device__ async_contract_fulfillment memcpy_async(void* to, const void* from, Size bytes,
                                                            Sync&) {
  hipbuild::copy_share(to, from, bytes, 0, 1);
  return async_contract_fulfillment::none;
}

template <class Group, class Size, class Sync>
__host__ __device__ async_contract_fulfillment memcpy_async(const Group& group, void* to,
                                                            const void* from, Size bytes, Sync&) {
  hipbuild::copy_share(to, from, bytes, group.thread_rank(), group.size());
  return async_contract_fulfillment::none;
}

namespace std {

template <class Completion = hipbuild::no_completion>
using barrier = ::cuda::barrier<thread_scope_system, Completion>;
using latch = ::cuda::latch<thread_scope_system>;

}  // namespace std
}  // namespace cuda
