// The one name of cuBLAS's two interfaces that hipBLAS has no function for.
#pragma once

static inline cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
  return cublasGetVersion_v2(handle, version);
}
