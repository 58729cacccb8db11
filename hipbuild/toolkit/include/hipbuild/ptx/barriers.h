// Barriers, fences, and instructions that pause or stop a thread.
#pragma once

#include <hipbuild/ptx/types.h>
#include <hipbuild/warp.h>

namespace hipbuild {
namespace ptx {

// The builtin takes only literals.
#define HIPBUILD_PTX_FENCE(name, order)                                               \
  template <Modifier... M>                                                            \
  HIPBUILD_PTX void name() {                                                          \
    if constexpr (has<M...>(kCta)) return __builtin_amdgcn_fence(order, "workgroup"); \
    if constexpr (has<M...>(kSys)) return __builtin_amdgcn_fence(order, "");          \
    __builtin_amdgcn_fence(order, "agent");                                           \
  }

HIPBUILD_PTX_FENCE(release_fence, __ATOMIC_RELEASE)
HIPBUILD_PTX_FENCE(acquire_fence, __ATOMIC_ACQUIRE)
HIPBUILD_PTX_FENCE(op_fence, __ATOMIC_SEQ_CST)

#undef HIPBUILD_PTX_FENCE

// AMD GPUs have one barrier, for the whole block. Those that count threads are words in shared
// memory. Nothing clears it when a block starts, so a word counts only if it bears the block's tag.
class CountingBarrier {
 public:
  HIPBUILD_PTX explicit CountingBarrier(unsigned id) {
    __shared__ unsigned long long words[16];
    word_ = &words[id % 16];
  }

  // Counts the caller's warp, and returns the phase in which it arrived.
  HIPBUILD_PTX unsigned arrive(unsigned threads) {
    const int leader = lowest_lane(census(own_run<warp_size>()));
    const unsigned long long tag = block_tag();
    unsigned phase = 0;
    release_fence<kCta>();
    if (lane_id() == leader) {
      atomic_update<__HIP_MEMORY_SCOPE_WORKGROUP>(word_, [&](unsigned long long old) {
        const unsigned state = (old & ~kState) == tag ? old & kState : 0;
        const unsigned count = state % kPhase + warp_size;
        phase = state / kPhase;
        return tag | ((count < threads ? state + warp_size : (phase + 1) * kPhase) & kState);
      });
    }
    return from_member(own_run<warp_size>(), phase, leader);
  }

  HIPBUILD_PTX void wait(unsigned phase) {
    while (current_phase() == phase) __builtin_amdgcn_s_sleep(8);
    acquire_fence<kCta>();
  }

 private:
  static constexpr unsigned kPhase = 1 << 12;  // below it is the count, and above kState the tag
  static constexpr unsigned long long kState = (1 << 20) - 1;

  static HIPBUILD_PTX unsigned long long block_tag() {
    constexpr unsigned long long odd = 0x9e3779b97f4a7c15;
    const unsigned long long block = (blockIdx.z * odd + blockIdx.y) * odd + blockIdx.x;
    return ((dispatch_id() + 1) * odd * odd * odd + block) * odd & ~kState;
  }

  static __device__ unsigned long long dispatch_id() __asm__("llvm.amdgcn.dispatch.id");

  HIPBUILD_PTX unsigned current_phase() {
    return (__hip_atomic_load(word_, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) & kState) /
           kPhase;
  }

  unsigned long long* word_;
};

// A barrier without a count pairs with one that counts the whole block, so both must be of one
// sort. That is the hardware's, unless some thread may only arrive. The driver says if none does.
#ifdef HIPBUILD_PTX_NO_ARRIVE
constexpr bool some_arrive = false;
#else
constexpr bool some_arrive = true;
#endif

HIPBUILD_PTX unsigned threads_in_whole_warps() {
  return (blockDim.x * blockDim.y * blockDim.z + warp_size - 1) / warp_size * warp_size;
}

template <Modifier...>
HIPBUILD_PTX void op_bar_sync(unsigned id, unsigned threads) {
  if (!some_arrive && threads == threads_in_whole_warps()) return ::__syncthreads();
  CountingBarrier barrier(id);
  barrier.wait(barrier.arrive(threads));
}

template <Modifier...>
HIPBUILD_PTX void op_bar_sync(unsigned id) {
  id == 0 || !some_arrive ? ::__syncthreads() : op_bar_sync(id, threads_in_whole_warps());
}

template <Modifier...>
HIPBUILD_PTX void op_bar_arrive(unsigned id, unsigned threads) {
  CountingBarrier(id).arrive(threads);
}

template <class T, Modifier... M>
HIPBUILD_PTX T op_bar_red(unsigned, bool a) {
  if constexpr (has<M...>(kAnd)) return ::__syncthreads_and(a);
  if constexpr (has<M...>(kOr)) return ::__syncthreads_or(a);
  return ::__syncthreads_count(a);
}

template <class T>
HIPBUILD_PTX void op_nanosleep(T nanoseconds) {
  ::__nanosleep(nanoseconds);
}

// The hardware can only end a whole wave. ir/exits.py turns this call into the kernel's return.
extern "C" __device__ __attribute__((noreturn, nothrow)) __attribute__((error(
    "the PTX instruction exit is in a function that is not inlined into its kernel. Mark that and "
    "its callers __forceinline__."))) void
hipbuild_exit_thread();

HIPBUILD_PTX void op_exit() { hipbuild_exit_thread(); }

HIPBUILD_PTX void op_trap() { __builtin_trap(); }

}  // namespace ptx
}  // namespace hipbuild
