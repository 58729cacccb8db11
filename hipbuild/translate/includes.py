"""The `#include` lines of a file, in live and dead branches alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipbuild.translate.lexer import Source

_HEADER_NAME = re.compile(rb'(?:\s|\\)*(?:<([^<>\n]*)>|"(\0*)\0)')
_HAS_INCLUDE = re.compile(rb"__has_include(_next)?\s*\(")
_PATTERN = re.compile(rb"\s+(\w+)\(\s*(\w+)\s*\)\s*<([\w/.]*/)\2>")
_CALL = re.compile(rb"\s+(\w+)\(([\w/.]+)\)")


class Include(NamedTuple):
    """A header that may be read. `name` is empty if a macro gives it or it spans lines."""

    name: bytes
    quoted: bool
    is_next: bool
    start: int


class Part(NamedTuple):
    """The folder in `#define MACRO(x) <folder/x>`, or the name in `#include MACRO(name)`."""

    macro: bytes
    text: bytes


def parts(source: Source) -> Iterator[Part]:
    for line in source.directives:
        form = {b"define": _PATTERN, b"include": _CALL}.get(line.name)
        if form and (match := form.match(source.code, line.body, line.end)):
            yield Part(match[1], match.groups()[-1])


def find(source: Source) -> Iterator[Include]:
    for directive in source.directives:
        if directive.name in (b"include", b"include_next", b"import"):
            yield read(source, directive.body, directive.end, directive.name.endswith(b"next"))
        elif directive.name in (b"if", b"elif"):
            for test in _HAS_INCLUDE.finditer(source.code, directive.body, directive.end):
                if (include := read(source, test.end(), directive.end, bool(test[1]))).name:
                    yield include


def read(source: Source, start: int, end: int, is_next: bool = False) -> Include:
    match = _HEADER_NAME.match(source.code, start, end)
    first, last = match.span(match.lastindex or 0) if match else (start, start)
    if not match or re.search(rb"[\r\n]", source.text[first:last]):
        return Include(b"", False, is_next, start)
    return Include(source.text[first:last], match.lastindex == 2, is_next, first)
