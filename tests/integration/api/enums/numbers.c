// The libraries called by number, as bindings for other languages do. The numbers are CUDA 12.4's.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include "../check.h"

static cublasHandle_t blas;

// By columns, so the matrix is [[4, 3], [2, 5]].
static float* fresh(void) {
  const float values[] = {4, 2, 3, 5};
  void* matrix;
  cudaMalloc(&matrix, sizeof values);
  cudaMemcpy(matrix, values, sizeof values, cudaMemcpyHostToDevice);
  return (float*)matrix;
}

static int starts_with(const float* result, float first, float second) {
  float got[2];
  cudaMemcpy(got, result, sizeof got, cudaMemcpyDeviceToHost);
  return got[0] == first && got[1] == second;
}

static int multiply(int fill, int operation, int diagonal, float* x) {
  return cublasStrmv(blas, (cublasFillMode_t)fill, (cublasOperation_t)operation,
                     (cublasDiagType_t)diagonal, 2, fresh(), 2, x, 1);
}

#define SQUARE(result, precision)                                                          \
  cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &one, fresh(), (cudaDataType)0, 2, \
               fresh(), (cudaDataType)0, 2, &zero, result, (cudaDataType)0, 2, precision,  \
               (cublasGemmAlgo_t) - 1)

int main(void) {
  const float one = 1, zero = 0;
  float* x;
  cublasCreate(&blas);
  CHECK(!multiply(0, 1, 1, x = fresh()) && starts_with(x, 8, 2));
  CHECK(!multiply(1, 0, 0, x = fresh()) && starts_with(x, 22, 10));
  CHECK(multiply(0, 7, 0, x) == 7);  // hipBLAS has a status of its own for this.
  CHECK(!SQUARE(x = fresh(), (cublasComputeType_t)68) && starts_with(x, 20, 22));
  // As a number, this is ROCm's precision of 16 bits.
  CHECK(!SQUARE(x = fresh(), CUDA_R_32F) && starts_with(x, 20, 22));
  CHECK("NTC"[CUBLAS_OP_T] == 'T');

  cusolverDnHandle_t solver;
  cusolverDeterministicMode_t mode;
  int version;
  cusolverDnCreate(&solver);
  CHECK(!cusolverDnSetDeterministicMode(solver, (cusolverDeterministicMode_t)2));
  CHECK(!cusolverDnGetDeterministicMode(solver, &mode) && mode == 2);
  CHECK(cusolverDnSpotrs(solver, (cublasFillMode_t)0, -1, 1, x, 2, x, 2, (int*)fresh()) == 3);
  CHECK(!cusolverGetProperty(MAJOR_VERSION, &version) && version == CUSOLVER_VER_MAJOR);
  puts("done");
  return 0;
}
