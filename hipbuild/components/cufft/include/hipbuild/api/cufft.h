// The parts of cuFFT that need more than a new name.
#pragma once

#include <stdio.h>

#if HIPBUILD_ROCM_ENUMS_cufft

static inline hipfftHandle hipbuild_to_rocm_cufftHandle(hipfftHandle plan) { return plan; }
static inline hipfftHandle hipbuild_from_rocm_cufftHandle(hipfftHandle plan) { return plan; }
static inline hipfftResult cufftDestroy(hipfftHandle plan) { return hipfftDestroy(plan); }

#else

// A plan is an int, which bindings and Fortran store as such: its slot in this table, from 1.
// Weak, so that all files and libraries of a program share one copy without a library of ours.
#define HIPBUILD_FFT_PLANS (1 << 16)
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("default"))) hipfftHandle hipbuild_fft_plans[HIPBUILD_FFT_PLANS];
#ifdef __cplusplus
}
#endif

static inline hipfftHandle hipbuild_to_rocm_cufftHandle(cufftHandle plan) {
  if (plan <= 0 || plan >= HIPBUILD_FFT_PLANS) return NULL;
  return __atomic_load_n(&hipbuild_fft_plans[plan], __ATOMIC_ACQUIRE);
}

static inline cufftHandle hipbuild_from_rocm_cufftHandle(hipfftHandle plan) {
  for (int slot = 1; slot < HIPBUILD_FFT_PLANS; slot++) {
    hipfftHandle none = NULL;
    if (__atomic_compare_exchange_n(&hipbuild_fft_plans[slot], &none, plan, 0, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED))
      return slot;
  }
  fputs("hipbuild: error: more than 65535 cuFFT plans exist at once\n", stderr);
  abort();
}

static inline hipfftResult cufftDestroy(cufftHandle plan) {
  const hipfftHandle theirs = hipbuild_to_rocm_cufftHandle(plan);
  if (!theirs) return HIPFFT_INVALID_PLAN;
  __atomic_store_n(&hipbuild_fft_plans[plan], NULL, __ATOMIC_RELEASE);
  return hipfftDestroy(theirs);
}

#endif

static inline hipfftResult cufftGetVersion(int* version) {
  if (!version) return HIPFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return HIPFFT_SUCCESS;
}

static inline hipfftResult cufftGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUFFT_VER_MAJOR, CUFFT_VER_MINOR)
             ? HIPFFT_SUCCESS
             : HIPFFT_INVALID_VALUE;
}
