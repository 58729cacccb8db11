"""Kernel launches with spaces in their chevrons or braces between them, as only nvcc accepts."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from hipbuild.translate.declarations import bracketed
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit

_GAP = rb"[\s\\]*"
_OPENING = re.compile(rb"<%s<%s<" % (_GAP, _GAP))
_BRACED = re.compile(rb"[<,]%s\{" % _GAP)
_CHEVRONS = re.compile(rb">%s>%s>" % (_GAP, _GAP))
_SPACED_CLOSING = re.compile(rb">(?:[\s\\]+>%s>|>[\s\\]+>)" % _GAP)


def rewrite(source: Source) -> Iterator[Edit]:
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
        if _BRACED.search(source.code, opening.end() - 1, stop):
            yield from _braces(source, opening.end(), stop)


def _braces(source: Source, start: int, stop: int) -> Iterator[Edit]:
    """Give each argument that is a braced list its type."""
    tokens, previous, commas, is_counted = source.after(start, stop), b",", 0, True
    for token in tokens:
        if token.text in (b";", b")", b"}") or _CHEVRONS.match(source.code, token.start):
            return
        group = bracketed(token, tokens) if token.text in (b"(", b"[", b"{") else []
        if token.text == b"{" and previous == b",":
            if _has_comma(group) or (len(group) == 2 and is_counted and commas < 2):
                yield Edit(token.start, token.start, b"dim3")
            elif len(group) > 2 or is_counted:
                yield Edit(token.start, token.end, b"(" if len(group) > 2 else b"(0")
                yield Edit(group[-1].start, group[-1].end, b")")
        commas += token.text == b","
        # After this, a comma may be between the arguments of a template.
        is_counted &= token.text != b"<"
        previous = token.text


def _has_comma(group: list[Token]) -> bool:
    tokens = iter(group[1:])
    for token in tokens:
        if token.text == b",":
            return True
        if token.text in (b"(", b"[", b"{"):
            bracketed(token, tokens)
    return False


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
