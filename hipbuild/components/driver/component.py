"""The driver API."""

from hipbuild.components.model import Component, Table

RECORDS = [
    Component(
        "the CUDA driver API",
        "HIP",
        packages=("hip-dev", "libamdhip64-dev"),
        rocm_library="amdhip64",
        links=("cuda",),
        opened_as="cuda",
        tables=(Table(rocm_headers=("hip/*.h",), statuses=r"CUDA_SUCCESS|CUDA_ERROR_\w+"),),
        forwards={"cuda.h": "cudaProfiler.h cudaTypedefs.h"},
        version_macro="CUDA_VERSION",
        exported_headers={"hip/hip_runtime.h": "cuda.h"},
    )
]
