"""Inline PTX, rewritten into calls of the device functions in hipbuild/ptx.h."""

from __future__ import annotations

from collections.abc import Iterable

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.ptx.notes import MATRIX_EMULATED
from hipbuild.translate.rules import Edit, Feature, Finding, Result, Rule


def _asm(source: Source, keyword: Token) -> Iterable[Result]:
    # The driver starts once per file, and most files never need the instruction table.
    from hipbuild.translate.ptx.rewrite import rewrite

    return rewrite(source, keyword)


def _wmma(source: Source, call: Token) -> Iterable[Finding]:
    # rocWMMA has a function of the same name, which does use matrix cores.
    if b"nvcuda" in source.code or b"rocwmma" not in source.code:
        yield Finding.at(source, call.start, *MATRIX_EMULATED)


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
