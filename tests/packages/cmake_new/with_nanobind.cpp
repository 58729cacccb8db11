#include <nanobind/nanobind.h>

extern "C" int total(int count);

NB_MODULE(with_nanobind, module) { module.def("total", total); }
