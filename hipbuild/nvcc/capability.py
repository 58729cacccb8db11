"""The compute capability that a command line calls for."""

from __future__ import annotations

import re

from hipbuild.nvcc.request import Request

_NAME = re.compile(r"\b(sm|compute|lto)_(\d+)([af]?)")


def claimed(request: Request, usual: int) -> int:
    """Return `__CUDA_ARCH__`: `usual` if a GPU of that capability could run what is asked for.

    Otherwise it is the lowest capability that is named.
    """
    # `-arch` and `-code` make one pair, which is what each `-gencode` is.
    pairs = [*request.generated_code, ",".join(request.architectures)]
    named: list[int] = []
    for pair in pairs:
        arch = [
            name for value in re.findall(r"arch=(\w+)", pair)[-1:] for name in _NAME.findall(value)
        ]
        if not arch:
            if "arch=" in pair:  # native, all or all-major
                return usual
            continue
        _, number, suffix = arch[0]
        codes = _NAME.findall(re.sub(r"arch=\w+", "", pair)) or [
            arch[0],
            ("compute", number, suffix),
        ]
        if any(_runs(usual, kind, 10 * int(version), only) for kind, version, only in codes):
            return usual
        named.append(10 * int(number))
    return min(named, default=usual)


def _runs(gpu: int, kind: str, version: int, only: str) -> bool:
    """PTX runs on any later GPU, and machine code on later ones of the same generation."""
    is_portable = kind == "compute" and not only
    return version <= gpu and (is_portable or version // 100 == gpu // 100)
