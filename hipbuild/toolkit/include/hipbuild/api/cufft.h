// The parts of cuFFT that need more than a new name.
#pragma once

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
