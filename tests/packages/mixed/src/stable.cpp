#include <Python.h>

#ifndef Py_LIMITED_API
#error This module is meant for the stable ABI.
#endif

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "stable", "abi3", 0};
PyMODINIT_FUNC PyInit_stable() { return PyModule_Create(&definition); }
