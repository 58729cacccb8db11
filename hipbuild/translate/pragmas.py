"""Macros whose body is a `#pragma`. nvcc obeys one, because it reads its preprocessor's output."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit, Rule


def as_operator(source: Source, start: int, body: int, end: int) -> Edit:
    """Write the pragma at `start:end`, whose words begin at `body`, as `_Pragma`."""
    tokens = list(source.after(body, end))
    words = source.spelling(tokens).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return Edit(start, tokens[-1].end if tokens else body, b'_Pragma("%s")' % words)


def _in_macro(source: Source, token: Token) -> Iterator[Edit]:
    line = source.directive_at(token.start)
    if line and line.name == b"define":
        # In a macro with parameters, `#pragma` can only be one of them made into a string.
        first = list(itertools.islice(source.after(line.body, line.end), 3))
        if first[2:] == [token] and first[1].text == b"#":
            yield as_operator(source, first[1].start, token.end, line.end)


RULES: dict[bytes, Rule] = {b"pragma": _in_macro}
