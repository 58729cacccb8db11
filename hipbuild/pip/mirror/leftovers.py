"""Keeping what an earlier build left in a folder from being taken for up to date.

A build tool's own records are dropped. A library may as well be a vendored one, so it stays, but is
dated before every source: a build with a rule for it makes it again, and any other just uses it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Set
from functools import cached_property
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from hipbuild import files, sources
from hipbuild.pip.mirror import git

#: In nanoseconds. It is in January 1980, since a wheel can hold no earlier date.
LONG_AGO = 316_000_000 * 10**9

_RECORDS = {"CMakeCache.txt", "CMakeFiles", ".ninja_log", ".ninja_deps", ".sconsign.dblite"}
_RECORDS |= {"meson-private", "meson-info", "meson-logs", "_skbuild"}
_WRITTEN_BY_CMAKE = {"Makefile", "build.ninja", "cmake_install.cmake"}
_COMPILED = re.compile(r"\.(?:l?o|obj|l?a|so(?:\.\d+)*|gch|pch|ptx|cubin|fatbin|hsaco|co|bc)$")
_MADE_FOR_PYTHON = re.compile(r"\.(?:cpython-[^./]+|abi3)\.so$")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_RULE = re.compile(r"^([^\s#:=][^#:=\n]*):(?!=)", re.MULTILINE)


class Leftovers:
    def __init__(self, project: Path, without: Set[str]) -> None:
        self.sources = list(sources.walk_all(project))
        self._project = str(project)
        self._without = without
        self._targets: dict[str, set[str]] = {}

    def is_dropped(self, path: str) -> bool:
        if path in self._without:
            return True
        if files.is_under(self._project, path):
            return False
        folder, name = os.path.split(path)
        is_output = (
            name in _RECORDS
            or (name in _WRITTEN_BY_CMAKE and _is_cmakes(path))
            or ("/build/" in path and sources.is_built_by_setuptools(Path(path)))
            or (_MADE_FOR_PYTHON.search(name) and self.is_made_here(path))
        )
        return bool(is_output) and not git.tracked(folder, "--", f":(literal){name}")

    def is_outdated(self, path: str) -> bool:
        stem, suffix = os.path.splitext(path)
        return (
            bool(_COMPILED.search(path))
            or (suffix in (".c", ".cpp") and os.path.exists(f"{stem}.pyx"))
            or (not suffix and os.access(path, os.X_OK) and _starts_with(path, b"\x7fELF"))
            or path in self._made_by_make(os.path.dirname(path))
        )

    def is_made_here(self, path: str) -> bool:
        """Whether a binary's symbols say that it was compiled from one of the project's files."""
        if not _COMPILED.search(path):
            return False
        try:
            with open(path, "rb") as file:
                tables = ELFFile(file).iter_sections("SHT_SYMTAB")
                return any(
                    os.path.basename(symbol.name) in self._source_names
                    for table in tables
                    for symbol in table.iter_symbols()
                    if symbol["st_info"]["type"] == "STT_FILE"
                )
        except (OSError, ELFError):
            return False

    @cached_property
    def _source_names(self) -> set[str]:
        return {path.name for path in self.sources}

    def _made_by_make(self, folder: str) -> set[str]:
        """Return the targets that the makefiles in and above a folder spell out."""
        if folder not in self._targets:
            targets = set() if folder == "/" else self._made_by_make(os.path.dirname(folder))
            # Automake's rules also remake the files that come with a release.
            for name in () if os.path.exists(f"{folder}/Makefile.in") else _MAKEFILES:
                if os.path.isfile(makefile := f"{folder}/{name}") and os.access(makefile, os.R_OK):
                    rules = _RULE.findall(os.fsdecode(Path(makefile).read_bytes()))
                    words = " ".join(rules).split()
                    targets = targets | {os.path.normpath(f"{folder}/{word}") for word in words}
            self._targets[folder] = targets
        return self._targets[folder]


def _is_cmakes(path: str) -> bool:
    return _starts_with(path, b"# CMAKE generated file", b"# Install script for directory")


def _starts_with(path: str, *starts: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(32).startswith(starts)
    except OSError:
        return False
