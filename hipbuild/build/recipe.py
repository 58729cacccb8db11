"""All that is said about how to build one module."""

from __future__ import annotations

import os
from typing import NamedTuple

from hipbuild.errors import HipBuildError
from hipbuild.nvcc.request import LANGUAGES, SourceFile


class Recipe(NamedTuple):
    name: str
    needs_gpu: bool
    sources: list[SourceFile]
    depends: list[str]
    folder: str
    output: str
    macros: list[str]
    include_dirs: list[str]
    # Whole commands for host files, by language, less the macros and include folders above.
    compilers: dict[str, list[str]]
    cxx_flags: list[str]
    nvcc_flags: list[str]
    dlink_flags: list[str]
    linker: list[str]
    extra_objects: list[str]
    library_dirs: list[str]
    link_flags: list[str]


def source_file(module: str, path: str) -> SourceFile:
    if language := LANGUAGES.get(os.path.splitext(path)[1]):
        return SourceFile(path, language)
    raise HipBuildError(
        f"cannot tell what kind of file {path}, a source of {module}, is",
        f"The known suffixes are {' '.join(LANGUAGES)} and .pyx. Objects go in extra_objects.",
    )
