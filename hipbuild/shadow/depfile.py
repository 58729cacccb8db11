"""Reading and writing the dependency files of make, as compilers write them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

_WORD = re.compile(r"(?:\\[ \t#]|\\(?!\n)|[^\s\\])+", re.ASCII)


def read(path: Path) -> list[str]:
    """Return the prerequisites in a file whose target is one word."""
    words = _WORD.findall(os.fsdecode(path.read_bytes()))
    names = (re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$") for word in words)
    return [name for name in names if not name.endswith(":")]


def render(target: str, prerequisites: Sequence[str], phony: bool = False) -> bytes:
    """Lay a rule out as nvcc does, which CMake's FindCUDA relies on. `target` is not escaped."""
    names = [escape(name) for name in prerequisites]
    text = f"{target} : " + " \\\n    ".join(names) + "\n"
    if phony:
        text += "".join(f"\n{name}:\n" for name in names[1:])
    return os.fsencode(text)


def escape(name: str) -> str:
    return re.sub(r"[ \t#]", r"\\\g<0>", name).replace("$", "$$")
