"""The headers that an sdist needs, found with no compiler."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from setuptools import Extension

from hipbuild.settings import Settings
from hipbuild.setuptools.extension import arguments_for
from hipbuild.shadow.closure import Closure
from hipbuild.shadow.search import Folder, Found, SearchPath
from hipbuild.shadow.store import Store
from hipbuild.translate.includes import Include

# A quoted file name, as in `#define KERNELS "kernels.inc"` or `cdef extern from "api.h"`.
_MENTION = re.compile(rb'["<]([\w./+-]+\.\w+)[">]')


def project_files(extensions: Iterable[Extension]) -> list[str]:
    """Return the files inside the current folder that the modules' sources may include."""
    store = Store(Settings(), cache=None, version="")
    found: set[str] = set()
    for extension in extensions:
        flags = [*arguments_for(extension, "cxx"), *arguments_for(extension, "nvcc")]
        folders = [*extension.include_dirs, *(flag[2:] for flag in flags if flag.startswith("-I"))]
        own = [Folder(path) for path in map(str, folders) if _is_own(path)]
        closure = Closure(store, SearchPath([], own, defaults=False))
        for source in filter(os.path.isfile, map(str, extension.sources)):
            closure.add_source(source)
        for path in list(closure.files):
            if closure.has_computed_includes or path.endswith(".pyx"):
                _add_mentioned(closure, path)
        found.update(closure.files)
    return sorted({os.path.relpath(path) for path in found if _is_own(path)})


def _add_mentioned(closure: Closure, path: str) -> None:
    for name in _MENTION.findall(Path(path).read_bytes()):
        if header := closure.search.resolve(Include(name, True, False, 0), Found(path, -1)):
            closure.add_source(header.path)


def _is_own(path: str) -> bool:
    """Whether a path is in the project, and not in a virtual environment inside it."""
    parts = Path(os.path.relpath(path or ".")).parts
    return os.pardir not in parts and "site-packages" not in parts
