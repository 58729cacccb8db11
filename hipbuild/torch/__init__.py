"""hipbuild's counterparts of the builders in `torch.utils.cpp_extension`."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hipbuild.torch.build_ext import BuildExtension, CppExtension, CUDAExtension
    from hipbuild.torch.jit import load, load_inline

__all__ = ["BuildExtension", "CUDAExtension", "CppExtension", "load", "load_inline"]


def __getattr__(name: str) -> Any:
    # In a build, importing torch imports this package, which may itself be importing torch.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "jit" if name.startswith("load") else "build_ext"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
