// The implicit handle, its status and the math modes, from files that must share them.
#include <cublas.h>

#include "check.h"

extern "C" {
float squared(const float* x, int n);
void make_a_mistake(float* x);
int math_mode(cublasHandle_t handle);
}

int main() {
  const float values[2] = {3, 4};
  float* x;
  cudaMalloc(&x, sizeof values);
  cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice);
  CHECK(squared(x, 2) == 25);  // Before cublasInit.
  make_a_mistake(x);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasShutdown() == CUBLAS_STATUS_SUCCESS);

  cublasHandle_t handle;
  cublasCreate_v2(&handle);
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  CHECK(math_mode(handle) == CUBLAS_TF32_TENSOR_OP_MATH);
  cublasDestroy_v2(handle);
  puts("done");
}
