"""Inline PTX, rewritten into calls of the device functions in hipbuild/ptx.h."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.ptx.notes import matrix_product
from hipbuild.translate.rules import Edit, Feature, Finding, Result, Rule

_FACTOR = re.compile(
    rb"matrix_[ab]\b[^;<>]{0,200}?\b(tf32|double|[su]4|b1|unsigned char|uint8_t)\b"
)
_PTX_NAMES = {"double": "f64", "unsigned char": "u8", "uint8_t": "u8"}


def _asm(source: Source, keyword: Token) -> Iterable[Result]:
    # The driver starts once per file, and most files never need the instruction table.
    from hipbuild.translate.ptx.rewrite import rewrite

    return rewrite(source, keyword)


def _wmma(source: Source, call: Token) -> Iterable[Finding]:
    # rocWMMA has a function of the same name.
    if b"nvcuda" in source.code or b"rocwmma" not in source.code:
        for name in _factors(source):
            yield matrix_product(source, call.start, [_PTX_NAMES.get(name, name)])


@lru_cache(maxsize=1)
def _factors(source: Source) -> list[str]:
    """Return the types of a file's fragments. Those that all matrix cores take count as f16."""
    return sorted({name.decode() for name in _FACTOR.findall(source.code)}) or ["f16"]


def _counted_barrier(source: Source, call: Token) -> Iterable[Result]:
    yield Feature.PTX
    yield Edit(call.start, call.end, b"hipbuild::ptx::op_bar_sync")


RULES: dict[bytes, Rule] = {
    b"asm": _asm,
    b"__asm": _asm,
    b"__asm__": _asm,
    b"__barrier_sync_count": _counted_barrier,
    b"mma_sync": _wmma,
    b"bmma_sync": _wmma,
}
