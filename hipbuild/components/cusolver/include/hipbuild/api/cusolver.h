// The parts of cuSOLVER that need more than a new name.
#pragma once

static inline cusolverStatus_t cusolverGetVersion(int* version) {
  if (!version) return CUSOLVER_STATUS_INVALID_VALUE;
  *version = CUSOLVER_VERSION;
  return CUSOLVER_STATUS_SUCCESS;
}

static inline cusolverStatus_t cusolverGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR)
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_INVALID_VALUE;
}

typedef int cusolver_int_t;
