#include <Python.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

float lerp(float a, float b, float t);
float sum_of_lanes(cudaStream_t stream);

// This needs a real torch for ROCm, so it is only compiled and linked.
float on_current_stream() {
  c10::cuda::CUDAGuard guard(0);
  C10_CUDA_CHECK(cudaGetLastError());
  return sum_of_lanes(at::cuda::getCurrentCUDAStream());
}

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

PyMODINIT_FUNC JOIN(PyInit_, TORCH_EXTENSION_NAME)() {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "unedited", nullptr, -1};
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "capability", CAPABILITY);
  PyModule_AddIntConstant(module, "total", long(sum_of_lanes(nullptr)));
  return module;
}
