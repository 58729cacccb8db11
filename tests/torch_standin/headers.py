"""The GPU headers of torch for ROCm, which are the CUDA ones passed through torch's hipify."""

from __future__ import annotations

import contextlib
import importlib
import io
import shutil
import sys
import tempfile
from pathlib import Path

# Where each header folder lives in PyTorch's source tree, whose layout hipify expects.
_SOURCE_LAYOUT = {"ATen": "aten/src/ATen", "c10": "c10", "torch": "torch"}
_GPU_FOLDERS = ("c10/cuda", "ATen/cuda", "ATen/native/**/*cuda", "torch")

# What only a build for a GPU installs.
_ADDED = {
    "ATen/hip/HIPConfig.h": (
        "#define AT_CUDNN_ENABLED() 0\n#define AT_CUSPARSELT_ENABLED() 0\n"
        "#define AT_HIPSPARSELT_ENABLED() 0\n#define AT_ROCM_ENABLED() 1\n"
        "#define AT_MAGMA_ENABLED() 0\n"
    ),
    # All that is left of THC. A build for ROCm has these names, and leaves CUDA's to the builder.
    "THH/THHAtomics.cuh": "#include <ATen/hip/Atomic.cuh>\n",
    "THH/THHDeviceUtils.cuh": "#include <ATen/hip/DeviceUtils.cuh>\n",
    # Declares only the handle type that torch's context header names.
    "hipblaslt/hipblaslt.h": "typedef void* hipblasLtHandle_t;\n",
    # Last, because hipbuild reads the headers again when this one is written.
    "c10/hip/impl/hip_cmake_macros.h": "#define C10_CUDA_BUILD_SHARED_LIBS\n",
}


def install(package: Path, *, is_untouched: bool) -> None:
    include = package / "include"
    if is_untouched:
        _hipify(package)
    for name, text in _ADDED.items():
        (include / name).parent.mkdir(parents=True, exist_ok=True)
        (include / name).write_text(f"#pragma once\n{text}")


def _hipify(package: Path) -> None:
    sys.path.append(str(package / "utils"))  # This spares the import of torch itself.
    hipify = importlib.import_module("hipify.hipify_python").hipify
    include = package / "include"
    with tempfile.TemporaryDirectory() as scratch:
        for folder in (found for pattern in _GPU_FOLDERS for found in include.glob(pattern)):
            top, *rest = folder.relative_to(include).parts
            shutil.copytree(folder, Path(scratch, _SOURCE_LAYOUT[top], *rest), dirs_exist_ok=True)
        with contextlib.redirect_stdout(io.StringIO()):
            hipify(scratch, output_directory=scratch, ignores=["*/hip/*"], hip_clang_launch=True)
        for top, place in _SOURCE_LAYOUT.items():
            shutil.copytree(Path(scratch, place), include / top, dirs_exist_ok=True)
