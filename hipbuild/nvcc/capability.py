"""The compute capability that a command line calls for."""

from __future__ import annotations

import re

from hipbuild.nvcc.request import Request

_NAME = re.compile(r"\b(sm|compute|lto)_(\d+)([af]?)")
# The architectures that each release of CUDA brought, and those that it retired.
_RELEASES: dict[tuple[int, int], tuple[tuple[int, ...], tuple[int, ...]]] = {
    (0, 0): ((35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75), ()),
    (11, 0): ((80,), ()),
    (11, 1): ((86,), ()),
    (11, 4): ((87,), ()),
    (11, 8): ((89, 90), ()),
    (12, 0): ((), (35, 37)),
    (12, 8): ((100, 101, 120), ()),
    (12, 9): ((103, 121), ()),
    (13, 0): ((88, 110), (50, 52, 53, 60, 61, 62, 70, 72, 101)),
}


def known(cuda: tuple[int, int]) -> list[int]:
    """Return the architectures that a version of nvcc lists, such as 80."""
    numbers: set[int] = set()
    for release, (brought, retired) in _RELEASES.items():
        if release <= cuda:
            numbers = numbers.union(brought).difference(retired)
    return sorted(numbers)


def variants(number: int, cuda: tuple[int, int]) -> list[str]:
    """Return an architecture with its forms for that one GPU, and for its family."""
    has = {"": True, "a": number >= 90 and cuda >= (12, 0), "f": number >= 100 and cuda >= (12, 9)}
    return [f"{number}{suffix}" for suffix in has if has[suffix]]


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
