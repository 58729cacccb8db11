#include <pybind11/pybind11.h>

extern "C" int total(int count);

PYBIND11_MODULE(with_pybind11, module) { module.def("total", total); }
