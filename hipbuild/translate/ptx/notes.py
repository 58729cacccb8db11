"""What users are told about PTX that is translated, but at a cost."""

from __future__ import annotations

from collections.abc import Iterable

from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding


def matrix_product(source: Source, offset: int, types: Iterable[str]) -> Finding:
    """It is shown only if a target has no matrix cores for these types of PTX."""
    names = sorted(types)
    return Finding.at(
        source,
        offset,
        "matrix-emulated",
        f"products of {' and '.join(names)} are computed without matrix cores, so they are much "
        "slower than on NVIDIA",
        "For speed, use another type, or ROCm's BLAS under #ifdef USE_ROCM, and define that.",
        " ".join(names),
    )
