"""Giving hipbuild's builders to a script that imports `torch.utils.cpp_extension` in a build."""

from __future__ import annotations

import os
from types import ModuleType
from typing import Any

import torch

import hipbuild.torch
from hipbuild.components.torch import headers as torch_headers
from hipbuild.toolkit.standin import CURRENT, Toolkit
from hipbuild.torch import installed


def patch(module: ModuleType) -> None:
    toolkit = Toolkit.containing(f"{os.environ[CURRENT]}/bin/nvcc")

    def include_paths(*args: Any, **kwargs: Any) -> list[str]:
        if not _asks_for_gpu(*args, **kwargs):
            return list(installed.INCLUDE_DIRS)
        installed.with_backend(toolkit.settings)
        forwarders = torch_headers.folder(toolkit.cache, installed.INCLUDE, toolkit.version)
        return [str(forwarders), *installed.INCLUDE_DIRS, str(toolkit.include)]

    def library_paths(*args: Any, **kwargs: Any) -> list[str]:
        gpu = [str(toolkit.lib)] if _asks_for_gpu(*args, **kwargs) else []
        return [installed.LIBRARY_DIR, *gpu]

    vars(module).update(
        {name: getattr(hipbuild.torch, name) for name in hipbuild.torch.__all__},
        CUDA_HOME=str(toolkit.root),
        include_paths=include_paths,
        library_paths=library_paths,
    )
    if toolkit.settings.route == "cuda":
        vars(module).update(ROCM_HOME=None, IS_HIP_EXTENSION=False)
    elif torch.version.hip:
        vars(module).update(ROCM_HOME=str(toolkit.rocm.root), IS_HIP_EXTENSION=True)


def _asks_for_gpu(device_type: object = "cpu", *_: Any, cuda: bool = False, **__: Any) -> bool:
    """Read the argument of `include_paths`, which was a boolean called `cuda` before torch 2.6."""
    return cuda or device_type in ("cuda", True)
