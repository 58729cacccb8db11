// The parts of cuSOLVER that need more than a new name.
#pragma once

static inline hipsolverStatus_t cusolverGetVersion(int* version) {
  if (!version) return HIPSOLVER_STATUS_INVALID_VALUE;
  *version = CUSOLVER_VERSION;
  return HIPSOLVER_STATUS_SUCCESS;
}

static inline hipsolverStatus_t cusolverGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR)
             ? HIPSOLVER_STATUS_SUCCESS
             : HIPSOLVER_STATUS_INVALID_VALUE;
}

typedef int cusolver_int_t;
