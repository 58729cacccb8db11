#include <Python.h>

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "plain", "plain", 0};
PyMODINIT_FUNC PyInit_plain(void) { return PyModule_Create(&definition); }
