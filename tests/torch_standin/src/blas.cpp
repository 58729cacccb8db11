// libtorch_hip: the handle with which extensions call ROCm's real hipBLAS.
#include <ATen/hip/HIPContextLight.h>
#include <c10/hip/HIPStream.h>
#include <torch/library.h>

namespace at::cuda {
namespace blas {

// For TORCH_CUDABLAS_CHECK, whose header cannot be read without USE_ROCM.
C10_EXPORT const char* _cublasGetErrorEnum(hipblasStatus_t status) {
  return hipblasStatusToString(status);
}

static void check(hipblasStatus_t status) {
  TORCH_CHECK(status == HIPBLAS_STATUS_SUCCESS, "hipBLAS error: ", _cublasGetErrorEnum(status));
}

}  // namespace blas

// As in torch, each thread has a handle, which is put on the current stream when it is asked for.
hipblasHandle_t getCurrentCUDABlasHandle(bool setup) {
  thread_local hipblasHandle_t handle = nullptr;
  if (!handle) blas::check(hipblasCreate(&handle));
  if (setup) blas::check(hipblasSetStream(handle, c10::cuda::getCurrentCUDAStream()));
  return handle;
}

// rocBLAS manages its own workspace here, so torch holds none to clear.
void clearCublasWorkspaces() {}
void clearCublasWorkspacesForStream(hipStream_t) {}

}  // namespace at::cuda

// For cuda_bindings.py.
TORCH_LIBRARY_FRAGMENT(standin, library) {
  library.def("blas_handle",
              [] { return reinterpret_cast<int64_t>(at::cuda::getCurrentCUDABlasHandle()); });
}
