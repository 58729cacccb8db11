#include <Python.h>  // It has to come first.
// torch's headers
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/Exceptions.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

float lerp(float a, float b, float t);
float sum_of_lanes(cudaStream_t stream);

float on_current_stream() {
  c10::cuda::CUDAGuard guard(0);
  C10_CUDA_CHECK(cudaGetLastError());
  return sum_of_lanes(at::cuda::getCurrentCUDAStream());
}

// Returns the stream that cuBLAS worked on. As is usual, setup.py leaves cuBLAS to torch to load.
PyObject* axpy(PyObject*, PyObject* arguments) {
  int n;
  double alpha, *x, *y;
  if (!PyArg_ParseTuple(arguments, "idnn", &n, &alpha, &x, &y)) return nullptr;
  cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
  cudaStream_t stream;
  TORCH_CUDABLAS_CHECK(cublasDaxpy(handle, n, &alpha, x, 1, y, 1));
  TORCH_CUDABLAS_CHECK(cublasGetStream(handle, &stream));
  return PyLong_FromVoidPtr(stream);
}

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

PyMODINIT_FUNC JOIN(PyInit_, TORCH_EXTENSION_NAME)() {
  static PyMethodDef functions[] = {{"axpy", axpy, METH_VARARGS}, {}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "unedited", nullptr, -1, functions};
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "capability", CAPABILITY);
  PyModule_AddIntConstant(module, "total", long(on_current_stream()));
  return module;
}
