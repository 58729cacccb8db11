"""Build unmodified CUDA extensions for AMD GPUs."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

from hipbuild.errors import HipBuildError

if TYPE_CHECKING:
    from hipbuild.jit import load, load_inline
    from hipbuild.setuptools import BuildExtension, CppExtension, CUDAExtension
    from hipbuild.translators import hipify

__version__ = "0.1.0"
__all__ = [
    "BuildExtension",
    "CUDAExtension",
    "CppExtension",
    "HipBuildError",
    "cmake_dir",
    "hipify",
    "load",
    "load_inline",
]

# The driver imports this package once per source file, and setuptools alone costs half a second.
_LAZY = {
    "BuildExtension": "hipbuild.setuptools",
    "CUDAExtension": "hipbuild.setuptools",
    "CppExtension": "hipbuild.setuptools",
    "hipify": "hipbuild.translators",
    "load": "hipbuild.jit",
    "load_inline": "hipbuild.jit",
}


def cmake_dir() -> str:
    """Return the folder that holds HipBuildConfig.cmake, for CMake's `HipBuild_DIR`."""
    package = os.path.dirname(os.path.abspath(__file__))
    installed, in_checkout = f"{package}/cmake", f"{os.path.dirname(package)}/cmake"
    return installed if os.path.isdir(installed) else in_checkout


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
