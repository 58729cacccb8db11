"""Finding a header the way the compiler will."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from hipbuild import components, files
from hipbuild.translate.includes import Include

# Searched last. They mix ROCm's and the C library's headers with CUDA code that users installed.
_DEFAULT_FOLDERS = ("/usr/local/include", "/usr/include")
_NEVER_CUDA = ("asm", "linux/", "c++/", *(s for one in components.ALL for s in one.installed_as))
_OF_NVIDIA = ("sm_30_intrinsics.hpp", "cuda_device_runtime_api.h")
_COMPILERS_OWN = re.compile(r"/lib(64)?/(gcc[^/]*/[^/]+|clang)/\d[^/]*/include|/include/c\+\+/\d")


class Folder(NamedTuple):
    """A folder on the search path. The headers of a `foreign` one are HIP already."""

    path: str
    foreign: bool = False


class Found(NamedTuple):
    """A header, spelled as the compiler will spell it, and its folder's place on the path."""

    path: str
    rank: int


class SearchPath:
    def __init__(
        self,
        quoted: Sequence[Folder],
        angled: Sequence[Folder],
        defaults: bool = True,
        borrowed: Sequence[str] = (),
    ) -> None:
        """`borrowed` folders are the toolkit's, and hold CUDA source all the same."""
        self._borrowed = tuple(f"{folder}/" for folder in borrowed)
        self.folders = [*quoted, *angled, *map(Folder, _DEFAULT_FOLDERS if defaults else ())]
        self._first_angled = len(quoted)
        self._first_default = len(quoted) + len(angled)
        self._foreign = tuple(f"{os.path.abspath(f.path)}/" for f in self.folders if f.foreign)
        self._answers: dict[tuple[str, int], Found | None] = {}

    def resolve(self, include: Include, includer: Found) -> Found | None:
        """Return the first match, or None if there is none or it is not for translating."""
        name = os.fsdecode(include.name)
        if include.is_next:
            return self._search(name, includer.rank + 1)
        if include.quoted or os.path.isabs(name):
            beside = os.path.join(os.path.dirname(includer.path), name)
            if os.path.isfile(beside):
                return None if self.is_foreign(beside) else Found(beside, includer.rank)
        return self._search(name, 0 if include.quoted else self._first_angled)

    def _search(self, name: str, first: int) -> Found | None:
        if (name, first) not in self._answers:
            paths = (os.path.join(folder.path, name) for folder in self.folders[first:])
            found = (Found(p, index) for index, p in enumerate(paths, first) if os.path.isfile(p))
            match = next(found, None)
            self._answers[name, first] = None if match and self.is_foreign(match.path) else match
        return self._answers[name, first]

    def is_foreign(self, path: str) -> bool:
        """Whether a header belongs to ROCm, a framework, the toolkit or the system."""
        path = os.path.abspath(path)
        if path.startswith(self._borrowed):
            return False
        if f"{path}/".startswith(self._foreign) or _COMPILERS_OWN.search(path):
            return True
        for folder in _DEFAULT_FOLDERS:
            if files.is_under(path, folder):
                name = path[len(folder) + 1 :]
                return name.startswith(_NEVER_CUDA) or "-linux-" in name.partition("/")[0]
        return False

    def is_borrowed(self, path: str) -> bool:
        return path.startswith(self._borrowed)

    def is_installed(self, path: str) -> bool:
        """Whether a header is in a folder that is searched by default, and was not asked for."""
        given = (os.path.abspath(f.path) for f in self.folders[: self._first_default])
        return is_in_default_folder(path) and not any(files.is_under(path, f) for f in given)


def is_in_default_folder(path: str) -> bool:
    return any(files.is_under(path, folder) for folder in _DEFAULT_FOLDERS)


def is_foreign(folder: str) -> bool:
    """Whether a folder holds headers that need no change: a stand-in's, or a marked library's."""
    path = os.path.normpath(folder)
    marks = (
        os.path.join(path.removesuffix(f"/{one.inner_folder}"), mark)
        for one in components.ALL
        for mark in one.marks
    )
    return any(map(os.path.isfile, (f"{path}/hipbuild/prelude.h", *marks)))


def is_nvidia_toolkit(folder: str) -> bool:
    """Whether a folder holds NVIDIA's own headers, which would hide the stand-in's."""
    path = os.path.normpath(folder)
    roots = {path.removesuffix(f"/{one.inner_folder}") for one in components.ALL}
    return any(all(os.path.isfile(f"{root}/{name}") for name in _OF_NVIDIA) for root in roots)
