"""Text for standard output, with colour only if that is a terminal."""

from __future__ import annotations

import os
import sys

_COLOURS = {"error": 31, "ok": 32, "warning": 33, "note": 36}


def coloured(status: str) -> str:
    """Return one of the words ok, note, warning and error, with any padding, in its colour."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return status
    return f"\033[1;{_COLOURS[status.strip()]}m{status}\033[0m"


def printable(text: str) -> str:
    """Escape control characters and undecodable bytes, which any file name may hold."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
