"""Text for a terminal: colour only if there is one, and lines that fit it."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from typing import TextIO

_COLOURS = {"error": 31, "ok": 32, "warning": 33, "note": 36}
_CUT = "..."


def coloured(status: str) -> str:
    """Return one of the words ok, note, warning and error, with any padding, in its colour."""
    if not can_rewrite(sys.stdout) or os.environ.get("NO_COLOR"):
        return status
    return f"\033[1;{_COLOURS[status.strip()]}m{status}\033[0m"


def without_colour(text: str) -> str:
    return re.sub(r"\033\[[0-9;]*[mK]", "", text)


def can_rewrite(stream: TextIO) -> bool:
    """Whether a stream is a terminal that knows escape sequences."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def columns(terminal: TextIO) -> int:
    """A terminal that does not know its size says 0."""
    return os.get_terminal_size(terminal.fileno()).columns or 80


def width(text: str) -> int:
    """Return how many columns printable text takes."""
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def shortened(text: str, room: int) -> str:
    """Cut the end off printable text that is wider than `room`."""
    if width(text) <= room:
        return text
    text = text[:room]
    while text and width(text + _CUT) > room:
        text = text[:-1]
    return text + _CUT[: max(0, room)]


def printable(text: str) -> str:
    """Escape control characters and undecodable bytes, which any file name may hold."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
