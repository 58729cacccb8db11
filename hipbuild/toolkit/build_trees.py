"""Keeping a CMake build tree that `hipbuild run` configured in step with changed settings.

CMake holds on to the first nvcc that it found. So a file in the tree names the toolkit to compile
with, and every object depends on that file.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hipbuild import files
from hipbuild.toolkit.standin import CURRENT, Toolkit

#: Part of the name of every object that CMake compiles only to try something.
TRY_COMPILE = "CMakeFiles/cmTC_"
_CACHE = "CMakeCache.txt"
_MARK = "CMakeFiles/hipbuild-toolkit"
# Where setuptools, scikit-build and most scripts keep their trees inside a project.
_USUAL_PLACES = [f"*build*/{'*/' * depth}{_CACHE}" for depth in range(3)]


def retarget(toolkit: Toolkit, command: Iterable[str]) -> None:
    """Point the trees that a command is about to build in at this toolkit."""
    words = (word.removeprefix("-B").removeprefix("-C") for word in command)
    folders = [Path(word) for word in words if os.path.isdir(word)] or [Path()]
    if here := enclosing():
        folders.append(here)
    caches = [folder / _CACHE for folder in folders if os.path.isfile(folder / _CACHE)]
    inside = (path for folder in folders for place in _USUAL_PLACES for path in folder.glob(place))
    # A word that happens to name somebody else's folder is no reason to stop.
    with suppress(PermissionError):
        for cache in caches or inside:
            if os.fsencode(toolkit.root.parent) in cache.read_bytes():
                files.update(cache.parent / _MARK, os.fsencode(toolkit.nvcc))


def follow(toolkit: Toolkit, output: str) -> tuple[Toolkit, list[str]]:
    """Return the toolkit to make `output` with, and the files that change when that choice does."""
    if toolkit.is_fixed:
        return toolkit, [str(toolkit.manifest), toolkit.compiler.clang]
    if "CMakeFiles/" not in output or not (tree := enclosing()):
        return toolkit, []
    mark = tree / _MARK
    if not mark.exists():
        set_mark(mark, str(toolkit.nvcc))
    chosen = os.fsdecode(mark.read_bytes())
    if CURRENT in os.environ or not os.path.exists(chosen):
        files.update(mark, os.fsencode(toolkit.nvcc))
    elif chosen != str(toolkit.nvcc):
        toolkit = Toolkit.containing(chosen)
    return toolkit, [str(mark)]


def set_mark(mark: Path, text: str) -> None:
    """Write a file that objects depend on, so that they are made again when its text changes."""
    if mark.exists():
        files.update(mark, os.fsencode(text))
        return
    with files.replacing(mark) as new:
        new.write_bytes(os.fsencode(text))
        # Ninja repeats a command whose input appeared while it ran.
        os.utime(new, (1, 1))


def enclosing() -> Path | None:
    """Return the CMake build tree that holds the current folder."""
    here = Path.cwd()
    return next((path for path in (here, *here.parents) if os.path.isfile(path / _CACHE)), None)
