"""The blocks around a place in a file, told from its braces alone."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from hipbuild.translate.lexer import Source

_MAX_HEAD = 2000
_MAX_DEPTH = 100
_CONTROL = re.compile(rb"\s*(?:if|else|for|while|do|switch|case|try|catch)\b")
_DIRECTIVE = re.compile(rb"^[ \t]*#.*", re.MULTILINE)

# The offset of each brace, and the innermost `{` that is open just after it (-1 for none).
_braces: WeakKeyDictionary[Source, tuple[list[int], list[int]]] = WeakKeyDictionary()


def statement_before(source: Source, offset: int) -> bytes:
    """Return the code from the start of the statement or declaration up to `offset`."""
    text = source.code[max(0, offset - _MAX_HEAD) : offset]
    return _DIRECTIVE.sub(b"", text[max(map(text.rfind, (b";", b"{", b"}"))) + 1 :])


def openings(source: Source, offset: int) -> Iterator[int]:
    """Yield the offset of the `{` of each block around `offset`, innermost first."""
    if source not in _braces:
        places, innermost, stack = [-1], [-1], [-1]
        for brace in re.finditer(rb"[{}]", source.code):
            if brace[0] == b"{":
                stack.append(brace.start())
            elif len(stack) > 1:
                stack.pop()
            places.append(brace.start())
            innermost.append(stack[-1])
        _braces[source] = places, innermost
    places, innermost = _braces[source]
    for _ in range(_MAX_DEPTH):
        offset = innermost[bisect.bisect_left(places, offset) - 1]
        if offset < 0:
            return
        yield offset


def function_head(source: Source, offset: int) -> tuple[int, bytes]:
    """Return where the body of the function around `offset` opens, and its declaration."""
    for opening in openings(source, offset):
        head = statement_before(source, opening)
        is_plain_lambda = re.search(rb"\]\s*\(", head) and b"__" not in head
        is_call = head.count(b"(") == head.count(b")") > 0
        if b"__device__" in head or (is_call and not is_plain_lambda and not _CONTROL.match(head)):
            return opening, head
    return 0, b""


def is_device_code(source: Source, offset: int) -> bool:
    """Whether `offset` is in a function that is declared for the GPU alone."""
    head = function_head(source, offset)[1]
    return b"__global__" in head or (b"__device__" in head and b"__host__" not in head)


def closing(source: Source, opening: int, limit: int = _MAX_HEAD) -> int:
    """Return the offset after the bracket that closes the one at `opening`; 0 if none is near."""
    depth = 0
    for token in source.after(opening, opening + limit):
        depth += (token.text in (b"(", b"[", b"{")) - (token.text in (b")", b"]", b"}"))
        if depth <= 0:
            return token.end
    return 0


def arguments(source: Source, start: int) -> list[list[bytes]]:
    """Return the tokens of each argument from `start` to the bracket that ends the call."""
    found: list[list[bytes]] = [[]]
    depth = 0
    for token in source.after(start, start + _MAX_HEAD):
        depth += (token.text in (b"(", b"[", b"{")) - (token.text in (b")", b"]", b"}"))
        if depth < 0:
            return found
        if depth == 0 and token.text == b",":
            found.append([])
        else:
            found[-1].append(token.text)
    return []
