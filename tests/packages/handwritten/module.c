#include <Python.h>

int answer(void);
const char* origin(void);

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "handwritten", NULL, 0};

PyMODINIT_FUNC PyInit_handwritten(void) {
  PyObject* module = PyModule_Create(&definition);
#ifdef WITH_CUDA
  PyModule_AddIntConstant(module, "answer", answer());
  PyModule_AddStringConstant(module, "origin", origin());
#endif
  return module;
}
