"""OpenMP directives in .cu files, which clang compiles for one thread."""

from __future__ import annotations

from collections.abc import Iterator

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule


def _directive(source: Source, token: Token) -> Iterator[Finding]:
    if source.previous_text(token) == b"pragma" and source.next_text(token) != b"simd":
        yield Finding.at(
            source,
            token.start,
            "openmp-serial",
            "this OpenMP directive is ignored in .cu files, so the code runs on one thread",
            "Move it to a .cpp file if it has to run in parallel, or to guard shared data.",
        )


RULES: dict[bytes, Rule] = {b"omp": _directive}
