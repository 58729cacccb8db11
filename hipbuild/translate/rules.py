"""What a rewrite rule is, and what it may produce."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token

_LINE_BREAK = re.compile(rb"(?:\\[ \t]*)?(?:\r\n?|\n)")


class Edit(NamedTuple):
    """Replace `start:end` by `text`, which holds no line break."""

    start: int
    end: int
    text: bytes


class Finding(NamedTuple):
    """Something about one place in a file that a user, or a decision, depends on."""

    code: str
    line: int
    column: int
    cause: str
    remedy: str = ""
    #: What later steps need to know of it, such as a name or a size.
    subject: str = ""

    @classmethod
    def at(
        cls, source: Source, offset: int, code: str, cause: str, remedy: str = "", subject: str = ""
    ) -> Finding:
        return cls(code, *source.position(offset), cause, remedy, subject)


class Feature(Enum):
    """What translated text needs of the toolkit, or of the way in which it is compiled."""

    PTX = "ptx"
    #: PTX's `bar.arrive`, which makes every numbered barrier in the file a counted one.
    ARRIVAL = "arrival"


Result = Edit | Finding | Feature
# A rule is called for each use of the identifier that it is registered under.
Rule = Callable[[Source, Token], Iterable[Result]]


def apply(source: Source, edits: Iterable[Edit]) -> bytes:
    """Return the edited text. Of two edits that overlap, the one that starts first wins.

    The line breaks of a replaced range follow its replacement, so every line keeps its number.
    """
    pieces: list[bytes] = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start)):
        if start < done:
            continue
        pieces += source.text[done:start], text
        if breaks := _LINE_BREAK.findall(source.text, start, end):
            # A line break inside a comment does not end a directive, but a bare one would.
            continued = source.directive_at(start) is not None
            pieces += [b" \\" + brk.lstrip(b"\\ \t") if continued else brk for brk in breaks]
        done = end
    pieces.append(source.text[done:])
    return b"".join(pieces)
