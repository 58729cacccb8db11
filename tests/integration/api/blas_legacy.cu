// The interface without handles, from two files that must share one, and before cublasInit.
#include <cublas.h>

#include "check.h"

extern "C" float squared(const float* x, int n);
void with_handle();

int main() {
  float x[2] = {3, 4};
  CHECK(squared(x, 2) == 25);
  CHECK(cublasInit() == CUBLAS_STATUS_SUCCESS);
  cublasStrsm('r', 'L', 't', 'U', 1, 2, 0.5f, x, 2, x, 1);
  cublasStrsm('L', 'u', 'N', 'n', 2, 1, 2.0f, x, 2, x, 2);
  CHECK(cublasGetError() == CUBLAS_STATUS_SUCCESS);
  cublasStrsm('x', 'u', 'N', 'n', 2, 1, 2.0f, x, 2, x, 2);
  const cublasStatus status = cublasGetError();
  CHECK(status == CUBLAS_STATUS_INVALID_VALUE && cublasGetError() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasShutdown() == CUBLAS_STATUS_SUCCESS);
  with_handle();
}
