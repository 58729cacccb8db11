"""Eigen, which is CUDA source like a project's own."""

from hipbuild.components.model import Component

RECORDS = [Component("Eigen", unedited=("Eigen/",), costs={"Eigen/.*": 2})]
