"""Finding the C, C++ and CUDA files in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

SUFFIXES = (
    *(".cu", ".cuh", ".cu.in", ".c", ".cc", ".cpp", ".cxx", ".c++"),
    *(".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".inc", ".ipp", ".tpp", ".tcc"),
)

_BUILD_FILES = (
    *("setup.py", "setup.cfg", "pyproject.toml", "CMakeLists.txt", ".cmake"),
    *("Makefile", ".mk", "meson.build", ".sh"),
)
_SETUPTOOLS_FOLDER = re.compile(r"(?:lib|temp|bdist)\.linux\b.*|scripts-3\.\d+")


def walk(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """Yield source files in order, passing over hidden folders, environments and builds."""
    return _walk(folder, suffixes, lambda path: _is_no_source(path) or _is_build_tree(path))


def walk_all(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """Like `walk`, but also enter a folder where CMake has run, since it may hold sources too."""
    return _walk(folder, suffixes, _is_no_source)


def build_files(folder: Path) -> Iterator[Path]:
    return walk(folder, _BUILD_FILES)


def is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))


def is_built_by_setuptools(path: Path) -> bool:
    """`build/lib` is also a name that people use, so there each entry is judged by itself."""
    is_entry = path.parts[-3:-1] == ("build", "lib")
    if not (is_entry or path.parent.name == "build"):
        return False
    build = path.parents[is_entry]
    if not any((build.parent / name).exists() for name in ("setup.py", "pyproject.toml")):
        return False
    if not is_entry:
        return bool(_SETUPTOOLS_FOLDER.fullmatch(path.name))
    is_copy = any((build.parent / top / path.name).exists() for top in ("", "src", "python"))
    has_sources = path.name.endswith(SUFFIXES) or any(walk_all(path))
    return is_copy or (any(build.glob("bdist.*")) and not has_sources)


def _walk(folder: Path, suffixes: tuple[str, ...], skip: Callable[[Path], bool]) -> Iterator[Path]:
    for top, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not skip(Path(top, name)))
        paths = (Path(top, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(Path.is_file, paths)


def _is_no_source(folder: Path) -> bool:
    if folder.name == "_deps":
        return (folder.parent / "CMakeCache.txt").exists()
    is_private = folder.name[0] == "." or folder.name == "CMakeFiles"
    return is_private or is_environment(folder) or is_built_by_setuptools(folder)


def _is_build_tree(folder: Path) -> bool:
    if not os.path.exists(folder / "CMakeCache.txt"):
        return False
    return not any(name.endswith((".cu", "CMakeLists.txt")) for name in os.listdir(folder))
