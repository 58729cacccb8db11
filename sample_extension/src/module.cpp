// Registers the kernels as ufuncs. NumPy does the broadcasting and casting, and calls the loops
// below with strided memory.
#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <Python.h>
#include <numpy/ndarraytypes.h>
#include <numpy/ufuncobject.h>

#include <cfenv>
#include <exception>
#include <vector>

#include "kernels.h"

namespace {

template <typename T>
T& at(char* data, npy_intp offset) {
  return *reinterpret_cast<T*>(data + offset);
}

// A loop cannot return an error and may not hold the GIL, but NumPy raises one that is set.
template <typename Work>
void raising(Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyErr_SetString(PyExc_RuntimeError, error.what());
    PyGILState_Release(state);
  }
  std::feclearexcept(FE_ALL_EXCEPT);  // NumPy would blame the ufunc for the GPU runtime's flags.
}

template <typename T, void (*kernel)(const T*, const T*, T*, std::size_t)>
void binary_loop(char** data, const npy_intp* sizes, const npy_intp* steps, void*) {
  // In reduce and accumulate, each element needs the result of the one before it.
  const bool chained = (data[0] == data[2] && steps[2] == 0) || data[0] + steps[0] == data[2];
  const npy_intp batch = chained ? 1 : sizes[0];
  raising([&] {
    std::vector<T> x(batch), y(batch), result(batch);
    for (npy_intp first = 0; first < sizes[0]; first += batch) {
      for (npy_intp i = 0; i < batch; ++i) {
        x[i] = at<T>(data[0], (first + i) * steps[0]);
        y[i] = at<T>(data[1], (first + i) * steps[1]);
      }
      kernel(x.data(), y.data(), result.data(), batch);
      for (npy_intp i = 0; i < batch; ++i) at<T>(data[2], (first + i) * steps[2]) = result[i];
    }
  });
}

template <typename T>
void row_sum_loop(char** data, const npy_intp* sizes, const npy_intp* steps, void*) {
  const npy_intp rows = sizes[0], columns = sizes[1];
  raising([&] {
    std::vector<T> matrix(rows * columns), sums(rows);
    for (npy_intp row = 0; row < rows; ++row) {
      for (npy_intp column = 0; column < columns; ++column) {
        matrix[row * columns + column] = at<T>(data[0], row * steps[0] + column * steps[2]);
      }
    }
    gpu_row_sum(matrix.data(), sums.data(), rows, columns);
    for (npy_intp row = 0; row < rows; ++row) at<T>(data[1], row * steps[1]) = sums[row];
  });
}

PyUFuncGenericFunction hypot_loops[] = {binary_loop<float, gpu_hypot>,
                                        binary_loop<double, gpu_hypot>};
PyUFuncGenericFunction logaddexp_loops[] = {binary_loop<float, gpu_logaddexp>,
                                            binary_loop<double, gpu_logaddexp>};
PyUFuncGenericFunction row_sum_loops[] = {row_sum_loop<float>, row_sum_loop<double>};
char binary_types[] = {NPY_FLOAT, NPY_FLOAT, NPY_FLOAT, NPY_DOUBLE, NPY_DOUBLE, NPY_DOUBLE};
char unary_types[] = {NPY_FLOAT, NPY_FLOAT, NPY_DOUBLE, NPY_DOUBLE};
void* no_data[] = {nullptr, nullptr};

bool add(PyObject* module, const char* name, PyUFuncGenericFunction* loops, int inputs,
         const char* signature, const char* doc) {
  PyObject* ufunc = PyUFunc_FromFuncAndDataAndSignature(
      loops, no_data, inputs == 2 ? binary_types : unary_types, 2, inputs, 1, PyUFunc_None, name,
      doc, 0, signature);
  const bool added = PyModule_AddObjectRef(module, name, ufunc) == 0;
  Py_XDECREF(ufunc);
  return added;
}

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gpu_ufuncs", "NumPy ufuncs on the GPU.", -1};

}  // namespace

PyMODINIT_FUNC PyInit_gpu_ufuncs() {
  import_umath();
  PyObject* module = PyModule_Create(&definition);
  if (module && add(module, "hypot", hypot_loops, 2, nullptr, "sqrt(x1**2 + x2**2)") &&
      add(module, "logaddexp", logaddexp_loops, 2, nullptr, "log(exp(x1) + exp(x2))") &&
      add(module, "row_sum", row_sum_loops, 1, "(n)->()", "The sum along the last axis.")) {
    return module;
  }
  Py_XDECREF(module);
  return nullptr;
}
