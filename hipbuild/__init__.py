"""Build unmodified CUDA extensions for AMD GPUs."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from hipbuild.errors import HipBuildError

if TYPE_CHECKING:
    from hipbuild.translate import hipify

__version__ = "0.1.0"
__all__ = ["HipBuildError", "hipify"]

# The driver imports this package once per source file, and setuptools alone costs half a second.
_LAZY = {
    "hipify": "hipbuild.translate",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
