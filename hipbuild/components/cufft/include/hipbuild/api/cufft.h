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
  return hipbuild_version_part(part, value, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH)
             ? HIPFFT_SUCCESS
             : HIPFFT_INVALID_VALUE;
}

// hipFFT crashes on a plan that does not exist, and never finishes planning for a size of 0.
#define HIPBUILD_FFT_WITH_PLAN(function, plan, ...) \
  ((plan) ? function(plan, ##__VA_ARGS__) : HIPFFT_INVALID_PLAN)
#define HIPBUILD_FFT_IF_SIZED(is_sized, ...) \
  ((is_sized) ? HIPBUILD_FFT_WITH_PLAN(__VA_ARGS__) : HIPFFT_INVALID_SIZE)

#define HIPBUILD_FFT_1D(function, plan, x, type, batch, ...) \
  HIPBUILD_FFT_IF_SIZED(x > 0 && batch > 0, function, plan, x, type, batch, ##__VA_ARGS__)
#define HIPBUILD_FFT_2D(function, plan, x, y, ...) \
  HIPBUILD_FFT_IF_SIZED(x > 0 && y > 0, function, plan, x, y, __VA_ARGS__)
#define HIPBUILD_FFT_3D(function, plan, x, y, z, ...) \
  HIPBUILD_FFT_IF_SIZED(x > 0 && y > 0 && z > 0, function, plan, x, y, z, __VA_ARGS__)

#define HIPBUILD_FFT_ARE_SIZES(rank, n, batch) \
  (rank > 0 && rank <= 3 && n && n[0] > 0 && n[rank / 2] > 0 && n[rank - 1] > 0 && batch > 0)
#define HIPBUILD_FFT_MANY(function, plan, rank, n, in, in_stride, in_distance, out, out_stride, \
                          out_distance, type, batch, ...)                                       \
  HIPBUILD_FFT_IF_SIZED(HIPBUILD_FFT_ARE_SIZES(rank, n, batch), function, plan, rank, n, in,    \
                        in_stride, in_distance, out, out_stride, out_distance, type,            \
                        batch, ##__VA_ARGS__)
#define HIPBUILD_FFT_MANY_TYPED(function, plan, rank, n, in, in_stride, in_distance, in_type, out, \
                                out_stride, out_distance, out_type, batch, ...)                    \
  HIPBUILD_FFT_IF_SIZED(HIPBUILD_FFT_ARE_SIZES(rank, n, batch), function, plan, rank, n, in,       \
                        in_stride, in_distance, in_type, out, out_stride, out_distance, out_type,  \
                        batch, __VA_ARGS__)

// A real transform ignores its direction, but hipFFT finds none from complex to real that is
// "forward". Without a direction it finds that one, and no other.
static inline hipfftResult hipbuild_fft_exec_typed(hipfftHandle plan,
                                                   hipfftResult (*exec)(hipfftHandle, void*, void*,
                                                                        int),
                                                   void* in, void* out, int direction) {
  const hipfftResult result = exec(plan, in, out, direction);
  return result == HIPFFT_INTERNAL_ERROR ? exec(plan, in, out, 0) : result;
}
#define HIPBUILD_FFT_EXEC_TYPED(exec, plan, ...) \
  HIPBUILD_FFT_WITH_PLAN(hipbuild_fft_exec_typed, plan, exec, __VA_ARGS__)
