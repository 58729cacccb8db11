"""What including a header means for a port."""

from __future__ import annotations

import functools
import os
import re
import sys
from pathlib import Path

from hipbuild import components
from hipbuild.components.model import Component
from hipbuild.toolkit import headers

# Headers that come with NVIDIA's toolkit. Projects have files called cuda_*.h and cuda/*.h too.
_NVIDIA = re.compile(
    r"(?:cub|cooperative_groups|crt|nvtx3|thrust/system/cuda)/.*|(?:cuda|nv)/[\w/]+"
    r"|cuda_(?:egl|vdpau|d3d\d+)_interop\.h|cuda(?:E?GL|VDPAU|D3D\d+)(?:Typedefs)?\.h"
    r"|nv(?:vm|JitLink|PTXCompiler|Fatbin|_decode|perf_\w+)\.h"
)
_GUARD = "Put the code that uses it under #ifndef USE_ROCM and define that, or do without it."


@functools.cache
def _provided() -> set[str]:
    # Which headers there are does not depend on the ROCm, so none is given.
    return {*headers.written(), *headers.generated(Path(os.devnull))}


def _is_borrowed(header: str) -> bool:
    found = components.find_borrowed(sys.path).items()
    return any(Path(top, components.BORROWED[n], "include", header).is_file() for n, top in found)


def absent(header: str) -> str | None:
    """Say what to do about a header of NVIDIA's that a build will not find."""
    if one := components.absent_with(header):
        return one.remedy
    is_missing = _NVIDIA.fullmatch(header) and header not in _provided()
    return _GUARD if is_missing and not _is_borrowed(header) else None


def component(header: str) -> Component | None:
    """Return the part of ROCm that a header needs, if that is installed apart from the compiler."""
    return next(
        (one for one in components.ALL if one.probe and header.startswith(one.headers)), None
    )
