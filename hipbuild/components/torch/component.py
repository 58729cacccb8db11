"""PyTorch, as the compiler meets it. hipbuild/torch is its Python side."""

from hipbuild.components.model import Abridging, Component, Part, Surroundings
from hipbuild.nvcc.request import Request, SourceFile

# wrappers/ATen/hip/DeviceUtils.cuh defines these again, for our warps.
_WARP_HELPERS = b"WARP_SHFL WARP_SHFL_UP WARP_SHFL_DOWN WARP_SHFL_XOR WARP_BALLOT".split()

_ENTRY_POINTS = r"torch/(extension|torch|all|python|script|types)\.h|ATen/ATen\.h"
_FRONT_END = Part(
    ("torch/nn.h", "torch/optim.h", "torch/data.h"),
    rb"\b(?:nn|optim)\s*::|\btorch\s*(?:::|/)\s*(?:nn|optim|data)\b",
)
# Python.h brings <math.h> and <stdlib.h>, as nvcc does for any .cu file.
_BINDINGS = Part(
    ("torch/python.h", "torch/autograd.h", "torch/jit.h", "torch/serialize.h"),
    rb"\b(?:py|pybind11|python|autograd|jit|serialize)\b|\b(?:PYBIND11_|_?Py|THP)|::\s*(?:save|load)\b",
    serves_host=True,
)
_ABRIDGING = Abridging(
    _ENTRY_POINTS,
    lists=("torch/extension.h", "torch/all.h", "ATen/Functions.h", "ATen/NativeFunctions.h"),
    parts=(_FRONT_END, _BINDINGS),
    functions=r"ATen/ops/\w+\.h",
    declaration=rb"\n(?:inline|TORCH_API|struct TORCH_API) [^(\n]*?(\w+)(?:\(| :)",
    call=rb"(?:at|torch|native|symint)::(?=(\w+))",
    needs_all=rb"\b(?:_ops|ATEN_FN2?|structured_\w+|TORCH_(?:META|IMPL)_FUNC2?)\b",
)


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
        # Its entry points, the standard headers that those include themselves, and those for the
        # GPU with which most .cu files start.
        any_order=_ENTRY_POINTS + r"|torch/library\.h"
        r"|algorithm|array|cmath|cstdint|iostream|map|memory|optional|string|tuple|utility|vector"
        r"|ATen/cuda/CUDAContext\.h|c10/cuda/CUDA(Exception|Guard|Stream)\.h|cuda(_runtime)?\.h",
        abridging=_ABRIDGING,
        # g++ cannot keep their template instantiations in a precompiled header.
        prefer_clang=_ENTRY_POINTS,
        adapt=_adapt,
        needed_switches=("USE_ROCM",),
    )
]
