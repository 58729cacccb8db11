"""What users' files say about Thrust and CUB that no header can make true."""

from __future__ import annotations

from collections.abc import Iterator

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit


def reopened_namespace(source: Source, token: Token) -> Iterator[Edit]:
    """Send additions to `namespace cub`, which is only an alias, to hipCUB's own."""
    if source.next_text(token) != b"{" or source.previous_text(token) != b"namespace":
        return
    is_nested = source.code.count(b"{", 0, token.start) > source.code.count(b"}", 0, token.start)
    # A copy of CUB in the project includes its own headers in quotes.
    if not is_nested and b"<cub/" in source.code:
        yield Edit(token.start, token.end, b"hipcub")
