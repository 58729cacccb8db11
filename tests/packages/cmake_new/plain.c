#include <Python.h>

int total(int count);

static PyObject* call(PyObject* self, PyObject* count) {
  return PyLong_FromLong(total(PyLong_AsLong(count)));
}

static PyMethodDef methods[] = {{"total", call, METH_O, NULL}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "plain", NULL, -1, methods};

PyMODINIT_FUNC PyInit_plain(void) { return PyModule_Create(&module); }
