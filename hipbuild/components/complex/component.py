"""Complex numbers."""

from hipbuild.components.model import Component, Table

RECORDS = [
    Component(
        "cuComplex",
        tables=(Table(rocm_headers=()),),
        exported_headers={"hip/hip_complex.h": "cuComplex.h"},
    )
]
