"""What any compilation needs once PyTorch's headers are on its search path."""

from __future__ import annotations

from pathlib import Path

from hipbuild.components.model import Surroundings
from hipbuild.components.torch import headers
from hipbuild.errors import HipBuildError
from hipbuild.nvcc.request import Request, SourceFile, macro_name


def adapt(request: Request, source: SourceFile, found: str, around: Surroundings) -> Request:
    plain = request.include_dirs
    include = Path(found)
    if not headers.is_for_rocm(include):
        if source.has_device_code:
            raise not_for_rocm(f"the PyTorch in {include.parent}")
        return request
    ours = str(headers.folder(around.cache, include, around.version))
    place = plain.index(found) if found in plain else len(plain)
    major, minor, _ = around.rocm.version
    # torch's own build defines these, and its headers test them.
    macros = {
        "USE_ROCM": 1,
        "HIPBLAS_V2": 1,
        "__HIP_PLATFORM_AMD__": 1,
        "TORCH_HIP_VERSION": major * 100 + minor,
        "ROCM_VERSION": major * 10000 + minor * 100,
    }
    given = set(map(macro_name, request.macros))
    defaults = (f"-D{name}={value}" for name, value in macros.items() if name not in given)
    return request._replace(
        # Modules without GPU code include ATen/cuda too, and can then share precompiled headers.
        no_toolkit=False,
        include_dirs=(*plain[:place], ours, *plain[place:]),
        macros=(*defaults, *request.macros),
        standard=headers.standard(include, request.standard),
    )


def not_for_rocm(which: str) -> HipBuildError:
    return HipBuildError(
        f"{which} is not built for ROCm, so it cannot load AMD GPU code",
        "Install PyTorch for ROCm: https://pytorch.org/get-started/locally/\n"
        "To build for NVIDIA GPUs with PyTorch for CUDA, set HIPBUILD_BACKEND=cuda.",
    )
