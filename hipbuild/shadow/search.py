"""Finding a header the way the compiler will."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hipbuild import files
from hipbuild.shadow.store import Store
from hipbuild.translate.includes import Include

# Searched last. They mix ROCm's and the C library's headers with CUDA code that users installed.
_DEFAULT_FOLDERS = ("/usr/local/include", "/usr/include")
_NEVER_CUDA = ("hip", "roc", "rccl", "hsa", "amd_", "thrust/", "asm", "linux/", "c++/", "python3")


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
        self, quoted: Sequence[Folder], angled: Sequence[Folder], defaults: bool = True
    ) -> None:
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
        """Whether a header belongs to ROCm, PyTorch, the toolkit or the system."""
        path = os.path.abspath(path)
        if f"{path}/".startswith(self._foreign):
            return True
        for folder in _DEFAULT_FOLDERS:
            if files.is_under(path, folder):
                name = path[len(folder) + 1 :]
                return name.startswith(_NEVER_CUDA) or "-linux-" in name.partition("/")[0]
        return False

    def own_folders(self) -> list[str]:
        given = self.folders[: self._first_default]
        return [folder.path for folder in given if not folder.foreign]

    def overrides(self, system_folders: Iterable[str], store: Store) -> list[str]:
        """List the project's files that would be found in place of a system header.

        System headers are not scanned, so this is how a new file that hides one is noticed.
        """
        others = (*system_folders, *(folder.path for folder in self.folders if folder.foreign))
        found: list[str] = []
        for folder in self.own_folders():
            if not any(files.is_under(folder, default) for default in _DEFAULT_FOLDERS):
                found += store.files_in_both(folder, others)
        return found


def is_foreign(folder: str) -> bool:
    """Whether a folder holds Python's headers, PyTorch's or a stand-in's, which need no change."""
    root = os.path.normpath(folder).removesuffix("/torch/csrc/api/include")
    marks = ("ATen/ATen.h", "hipbuild/torch/names.h", "hipbuild/prelude.h", "pyport.h")
    return any(os.path.isfile(os.path.join(root, name)) for name in marks)


def is_nvidia_toolkit(folder: str) -> bool:
    """Whether a folder holds NVIDIA's own headers, which would hide the stand-in's."""
    root = os.path.normpath(folder).removesuffix("/cccl")
    return os.path.isfile(os.path.join(root, "sm_30_intrinsics.hpp")) and os.path.isfile(
        os.path.join(root, "cuda_device_runtime_api.h")
    )
