"""Kernel launches whose chevrons hold spaces, which nvcc accepts and clang does not."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit

_GAP = rb"[\s\\]*"
_OPENING = re.compile(rb"<%s<%s<" % (_GAP, _GAP))
_SPACED_CLOSING = re.compile(rb">(?:[\s\\]+>%s>|>[\s\\]+>)" % _GAP)


def close_up(source: Source) -> Iterator[Edit]:
    openings = list(_OPENING.finditer(source.code))
    if not openings:
        return
    for opening, following in itertools.zip_longest(openings, openings[1:]):
        if next(source.before(opening.start()), Token("name", b"", 0, 0)).text == b"operator":
            continue
        if opening[0] != b"<<<":
            yield Edit(opening.start(), opening.end(), b"<<<".ljust(len(opening[0])))
        stop = following.start() if following else len(source.code)
        if _SPACED_CLOSING.search(source.code, opening.end(), stop):
            yield from _closing(source, opening.end(), stop)


def _closing(source: Source, start: int, stop: int) -> Iterator[Edit]:
    """Find the first run of three or more `>` outside brackets; the last three end the launch."""
    depth = 0
    run: list[int] = []
    for token in itertools.chain(source.after(start, stop), [Token("punct", b";", stop, stop)]):
        if depth == 0 and token.text in (b">", b">>"):
            run += range(token.start, token.end)
            continue
        if len(run) >= 3 and token.text != b"::":
            if run[-1] - run[-3] > 2:
                yield Edit(run[-3], run[-1] + 1, b">>>".ljust(run[-1] + 1 - run[-3]))
            return
        run.clear()
        depth += (token.text in (b"(", b"[", b"{")) - (token.text in (b")", b"]", b"}"))
        if depth < 0 or (depth == 0 and token.text == b";"):
            return
