"""Leading a build script's questions about the GPU to its GPU build, with or without a GPU.

site/sitecustomize.py calls this when torch is imported. It changes torch in memory, and only in
the processes of a build.
"""

from __future__ import annotations

import linecache
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType, SimpleNamespace
from typing import Any

import torch

from hipbuild.settings import Settings
from hipbuild.toolkit.standin import CURRENT, Toolkit

_KNOWS_ROCM = re.compile(r"version\.hip|ROCM_HOME|IS_HIP_EXTENSION")


def patch() -> None:
    """Show one GPU of the stand-in's compute capability."""
    chosen = Toolkit.containing(f"{os.environ[CURRENT]}/bin/nvcc").settings
    os.environ.setdefault("FORCE_CUDA", "1")
    os.environ.setdefault("TORCH_CUDA_ARCH_LIST", str(chosen.capability))
    os.environ["PYTORCH_ROCM_ARCH"] = ";".join(chosen.arch)
    major, minor = chosen.capability
    name = f"AMD {chosen.arch[0]} (hipbuild stand-in)"
    _answer("get_device_capability", lambda real: (major, minor))
    properties = SimpleNamespace(name=name, major=major, minor=minor, gcnArchName=chosen.arch[0])
    without_gpu = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_arch_list": list(chosen.arch),
        "get_device_name": name,
        "get_device_properties": properties,
    }
    has_gpu = torch.cuda.is_available
    for probe, value in without_gpu.items():
        _answer(probe, lambda real, value=value: real() if has_gpu() else value)

    if not torch.version.cuda:
        truth = {name: vars(torch.version).pop(name, None) for name in ("cuda", "hip")}
        torch.version.__getattr__ = partial(_version_attribute, chosen, truth)


def _version_attribute(chosen: Settings, truth: dict[str, str | None], name: str) -> str | None:
    if name not in truth:
        raise AttributeError(f"module 'torch.version' has no attribute {name!r}")
    caller = sys._getframe(1)
    if not _is_project(caller):
        return truth[name]
    if chosen.route == "cuda":
        return chosen.cuda_version if name == "cuda" else None
    source = "".join(linecache.getlines(caller.f_globals.get("__file__", "")))
    # A script that knows ROCm takes a CUDA version to mean that this torch is NVIDIA's.
    is_told = name == "cuda" and source and not _KNOWS_ROCM.search(source)
    return chosen.cuda_version if is_told else truth[name]


def _answer(probe: str, answer: Callable[..., object]) -> None:
    real = getattr(torch.cuda, probe)

    def pretending(*args: Any, **kwargs: Any) -> object:
        if _is_project(sys._getframe(1)):
            return answer(lambda: real(*args, **kwargs))
        return real(*args, **kwargs)

    setattr(torch.cuda, probe, pretending)


def _is_project(caller: FrameType) -> bool:
    """torch's own code must get the truth, or it would go on to use a GPU that is not there."""
    return caller.f_globals.get("__name__", "").partition(".")[0] not in ("torch", "hipbuild")
