"""Finding the C, C++ and CUDA files in a folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

SUFFIXES = (
    *(".cu", ".cuh", ".cu.in", ".c", ".cc", ".cpp", ".cxx", ".c++"),
    *(".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".inc", ".ipp", ".tpp", ".tcc"),
)


def walk(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """Yield source files in order, passing over hidden folders, environments and CMake's builds."""
    for top, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and not is_generated(Path(top, name))
        )
        paths = (Path(top, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(Path.is_file, paths)


def is_generated(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta", "CMakeCache.txt")
    is_build = folder.parent.name == "build" and folder.name.startswith(("lib", "temp.", "bdist."))
    return is_build or any(os.path.exists(folder / mark) for mark in marks)
