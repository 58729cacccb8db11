// A refused launch's error, which CUDA keeps until it is read.
//
// Before 6.4, any call of HIP that succeeds clears the last error, so a copy is kept here. HIP's
// own is set as well, because libraries that were built without these headers read and clear only
// that.
#pragma once

struct hipbuild_error {
  hipError_t in_cuda, in_hip;
};

HIPBUILD_PROCESS_WIDE __thread struct hipbuild_error hipbuild_kept_error;

HIPBUILD_RARE hipError_t hipbuild_keep_error(hipError_t error) {
  hipbuild_kept_error.in_cuda = error;
  hipbuild_kept_error.in_hip = hipPeekAtLastError();
  if (hipbuild_kept_error.in_hip == hipSuccess) hipbuild_kept_error.in_hip = hipGetDevice(NULL);
  return error;
}

HIPBUILD_RARE hipError_t hipbuild_not_supported(const char* why) {
  hipbuild_unsupported(why);
  return hipbuild_keep_error(hipErrorNotSupported);
}

// It is the loaded runtime that matters, not these headers' version. No error may be pending.
HIPBUILD_RARE int hipbuild_hip_forgets_errors(void) {
  int device;
  return hipGetDevice(NULL) != hipSuccess && hipGetDevice(&device) == hipSuccess &&
         hipGetLastError() == hipSuccess;
}

static inline hipError_t hipbuild_last_error(hipError_t in_hip, int clear) {
  const struct hipbuild_error kept = hipbuild_kept_error;
  if (kept.in_cuda == hipSuccess) return in_hip;
  // Otherwise a later error has replaced it, or a library has read it.
  const int is_pending =
      in_hip == hipSuccess ? hipbuild_hip_forgets_errors() : in_hip == kept.in_hip;
  if (clear || !is_pending) hipbuild_kept_error.in_cuda = hipSuccess;
  return is_pending ? kept.in_cuda : in_hip;
}

static inline hipError_t hipbuild_get_last_error(void) {
  return hipbuild_last_error(hipGetLastError(), 1);
}

static inline hipError_t hipbuild_peek_at_last_error(void) {
  return hipbuild_last_error(hipPeekAtLastError(), 0);
}

// Under HIP's names, because torch's and rocThrust's headers check launches with those. Code that
// must see HIP's own puts the name in parentheses.
#define hipGetLastError(...) hipbuild_get_last_error(__VA_ARGS__)
#define hipPeekAtLastError(...) hipbuild_peek_at_last_error(__VA_ARGS__)
