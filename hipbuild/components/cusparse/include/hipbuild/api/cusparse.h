// The parts of cuSPARSE that need more than a new name.
#pragma once

static inline hipsparseStatus_t cusparseGetVersion(hipsparseHandle_t handle, int* version) {
  (void)handle;
  if (!version) return HIPSPARSE_STATUS_INVALID_VALUE;
  *version = CUSPARSE_VERSION;
  return HIPSPARSE_STATUS_SUCCESS;
}

static inline hipsparseStatus_t cusparseGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR)
             ? HIPSPARSE_STATUS_SUCCESS
             : HIPSPARSE_STATUS_INVALID_VALUE;
}
