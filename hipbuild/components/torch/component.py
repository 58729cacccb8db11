"""PyTorch, as the compiler meets it. hipbuild/torch is its Python side."""

from hipbuild.components.model import Component, Surroundings
from hipbuild.nvcc.request import Request, SourceFile

# wrappers/ATen/hip/DeviceUtils.cuh defines these again, for our warps.
_WARP_HELPERS = b"WARP_SHFL WARP_SHFL_UP WARP_SHFL_DOWN WARP_SHFL_XOR WARP_BALLOT".split()


def _adapt(request: Request, source: SourceFile, folder: str, around: Surroundings) -> Request:
    from hipbuild.components.torch import options

    return options.adapt(request, source, folder, around)


RECORDS = [
    Component(
        "PyTorch",
        headers=("torch/", "ATen/", "c10/"),
        renames={name: b"hipbuild_" + name for name in _WARP_HELPERS},
        amd_macros=("TORCH_HIP_VERSION",),
        marks=("ATen/ATen.h", "hipbuild/torch/names.h"),
        inner_folder="torch/csrc/api/include",
        costs={
            r"torch/(extension|torch|all|python)\.h": 20,
            r"torch/(script|types)\.h|ATen/(ATen|Functions|NativeFunctions)\.h": 12,
            r"(torch|ATen)/.*": 5,
            r"c10/.*": 2,
        },
        # Its entry points, and the standard headers that those include themselves.
        any_order=r"torch/(extension|torch|all|python|script|types|library)\.h|ATen/ATen\.h"
        r"|algorithm|array|cmath|cstdint|iostream|map|memory|optional|string|tuple|utility|vector",
        # g++ cannot keep their template instantiations in a precompiled header.
        prefer_clang=r"torch/(extension|torch|all|python|script|types)\.h|ATen/ATen\.h",
        adapt=_adapt,
        needed_switches=("USE_ROCM",),
    )
]
