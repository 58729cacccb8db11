// Ports call either library's functions on the other's states. The state decides the numbers.
#pragma once

#include <hipbuild/api/curand_poisson.h>

// hipRAND's states are known by their member `base`. Its own functions are templates that take any
// state, so those for ours are plain overloads.
#define HIPBUILD_ON_ROCM_STATES(cuda, hip)                            \
  template <class State, class... Rest, class = typename State::base> \
  static inline __device__ auto cuda(State* state, Rest... rest)      \
      -> decltype(hip(state, rest...)) {                              \
    return hip(state, rest...);                                       \
  }

#define HIPBUILD_ON_OUR_STATE(State, cuda, hip) \
  HIPBUILD_RANDOM auto hip(State* state) -> decltype(cuda(state)) { return cuda(state); }

#define HIPBUILD_MIX_PHILOX(cuda, hip) \
  HIPBUILD_ON_ROCM_STATES(cuda, hip)   \
  HIPBUILD_ON_OUR_STATE(curandStatePhilox4_32_10, cuda, hip)

#define HIPBUILD_MIX(cuda, hip)                       \
  HIPBUILD_MIX_PHILOX(cuda, hip)                      \
  HIPBUILD_ON_OUR_STATE(curandStateXORWOW, cuda, hip) \
  HIPBUILD_ON_OUR_STATE(curandStateMRG32k3a, cuda, hip)

HIPBUILD_MIX(curand, hiprand)
HIPBUILD_MIX(curand_uniform, hiprand_uniform)
HIPBUILD_MIX(curand_uniform_double, hiprand_uniform_double)
HIPBUILD_MIX(curand_normal, hiprand_normal)
HIPBUILD_MIX(curand_normal2, hiprand_normal2)
HIPBUILD_MIX(curand_normal_double, hiprand_normal_double)
HIPBUILD_MIX(curand_normal2_double, hiprand_normal2_double)
HIPBUILD_MIX_PHILOX(curand4, hiprand4)
HIPBUILD_MIX_PHILOX(curand_uniform4, hiprand_uniform4)
HIPBUILD_MIX_PHILOX(curand_uniform2_double, hiprand_uniform2_double)
HIPBUILD_MIX_PHILOX(curand_uniform4_double, hiprand_uniform4_double)
HIPBUILD_MIX_PHILOX(curand_normal4, hiprand_normal4)
HIPBUILD_MIX_PHILOX(curand_normal4_double, hiprand_normal4_double)
HIPBUILD_ON_ROCM_STATES(curand_log_normal, hiprand_log_normal)
HIPBUILD_ON_ROCM_STATES(curand_log_normal2, hiprand_log_normal2)
HIPBUILD_ON_ROCM_STATES(curand_log_normal4, hiprand_log_normal4)
HIPBUILD_ON_ROCM_STATES(curand_log_normal_double, hiprand_log_normal_double)
HIPBUILD_ON_ROCM_STATES(curand_log_normal2_double, hiprand_log_normal2_double)
HIPBUILD_ON_ROCM_STATES(curand_log_normal4_double, hiprand_log_normal4_double)
HIPBUILD_ON_ROCM_STATES(curand_poisson, hiprand_poisson)
HIPBUILD_ON_ROCM_STATES(curand_poisson4, hiprand_poisson4)

#define HIPBUILD_INIT_OUR_STATE(State)                                                       \
  HIPBUILD_RANDOM void hiprand_init(unsigned long long seed, unsigned long long subsequence, \
                                    unsigned long long offset, State* state) {               \
    curand_init(seed, subsequence, offset, state);                                           \
  }

HIPBUILD_INIT_OUR_STATE(curandStateXORWOW)
HIPBUILD_INIT_OUR_STATE(curandStateMRG32k3a)
HIPBUILD_INIT_OUR_STATE(curandStatePhilox4_32_10)

template <class State, class = typename State::base>
static inline __device__ void curand_init(unsigned long long seed, unsigned long long subsequence,
                                          unsigned long long offset, State* state) {
  hiprand_init(seed, subsequence, offset, state);
}

#undef HIPBUILD_INIT_OUR_STATE
#undef HIPBUILD_MIX
#undef HIPBUILD_MIX_PHILOX
#undef HIPBUILD_ON_OUR_STATE
#undef HIPBUILD_ON_ROCM_STATES
