"""Python's own headers, and the libraries that modules are written with."""

from hipbuild.components.model import Component

RECORDS = [
    Component("Python", marks=("pyport.h",), installed_as=("python3",), any_order=r"Python\.h"),
    Component("pybind11", unedited=("pybind11/",), costs={"pybind11/.*": 2}),
    Component("nanobind", unedited=("nanobind/",), costs={"nanobind/.*": 2}),
    Component("NumPy", unedited=("numpy/",)),
]
