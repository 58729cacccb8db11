#include <cublas_v2.h>

int math_mode(cublasHandle_t handle) {
  cublasMath_t mode;
  return cublasGetMathMode(handle, &mode) ? -1 : (int)mode;
}
