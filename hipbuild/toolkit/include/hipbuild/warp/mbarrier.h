// NVIDIA's mbarrier: a barrier in one word of shared memory, which waiting threads poll.
#pragma once

#include <hipbuild/dialect/qualifiers.h>
#include <stdint.h>

namespace hipbuild {

// From the top, the word has the parity of the phase, the arrivals that each phase expects, and in
// the lower half those that this phase still lacks. A token is the word as an arrival found it.
struct mbarrier {
  static constexpr uint64_t parity_bit = 1ull << 63;
  static constexpr uint32_t max = (1 << 20) - 1;

  static HIPBUILD_DEVICE_INLINE void init(uint64_t* word, uint64_t expected) {
    *word = fresh(expected);
  }

  // With `drops`, later phases expect that many fewer.
  static HIPBUILD_DEVICE_INLINE uint64_t arrive(uint64_t* word, uint64_t count, bool drops) {
    const uint64_t change = drops ? fresh(count) : count;
    const uint64_t old = __hip_atomic_fetch_add(word, -change, __ATOMIC_ACQ_REL, scope);
    const uint64_t now = old - change;
    if (uint32_t(now) == 0) {
      const uint64_t next = (~now & parity_bit) | fresh((now & ~parity_bit) >> 32);
      __hip_atomic_store(word, next, __ATOMIC_RELEASE, scope);
    }
    // Keeps some lanes of a wave from starting to wait before others have signalled.
    __builtin_amdgcn_wave_barrier();
    return old;
  }

  static HIPBUILD_DEVICE_INLINE bool parity(uint64_t token) { return token & parity_bit; }

  static HIPBUILD_DEVICE_INLINE bool has_passed(const uint64_t* word, bool phase) {
    if (parity(__hip_atomic_load(word, __ATOMIC_ACQUIRE, scope)) != phase) return true;
    __builtin_amdgcn_s_sleep(1);
    return false;
  }

 private:
  static constexpr int scope = __HIP_MEMORY_SCOPE_WORKGROUP;
  static HIPBUILD_DEVICE_INLINE uint64_t fresh(uint64_t count) { return count << 32 | count; }
};

}  // namespace hipbuild
