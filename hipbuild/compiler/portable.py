"""Describing a compilation so that the same one, in another folder or elsewhere, looks the same."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping

from hipbuild import files

# `hipbuild pip` builds a local project from a copy, which has the original's path below this.
_MIRROR = r"pip-work-[^/]+/\d+/mirror"
# Folders that are deleted after a build, and the name that each gets in objects. Any other path
# stays as it was given, because `__FILE__` and a debugger must still find the file.
_TEMPORARY = {
    ".": r"pip-(?:install|wheel|download)-[^/]+/[^/]+|(?:pip-req-build|build-via-sdist)-[^/]+"
    r"|pip-work-[^/]+/\d+/source|sdists-v\d+/.+?/src",
    "build-env": r"(?:pip-)?build-env-[^/]+|builds-v\d+/\.tmp[^/]+",
    "build": r"pip-work-[^/]+/\d+/tmp[^/]+",
    "": _MIRROR,
}


def temporary_folders(paths: Iterable[str]) -> dict[str, str]:
    """Return the temporary folders that hold some paths, each with its lasting name."""
    return {
        match[0]: name
        for path in paths
        for name, pattern in _TEMPORARY.items()
        if (match := re.match(rf"/(?:.*/)?(?:{pattern})(?=/|$)", path))
    }


def spelling(word: str, places: Mapping[str, str]) -> str:
    """Respell a path. Any other word, such as a macro, reaches the object as it is."""
    for path, name in places.items():
        if files.is_under(word, path):
            return f"<{name}>{word[len(path) :]}"
        # CMake names the object of a source outside its tree after that source's whole path.
        if word.endswith(".o") and f".dir{path}/" in word:
            return word.replace(f".dir{path}/", f".dir/<{name}>/")
    return word


def without_mirror(text: str) -> str:
    """Make messages name a local project's own files, and not their copies."""
    mirror = re.match(rf"/(?:.*/)?{_MIRROR}(?=/)", os.getcwd())
    return text.replace(mirror[0], "") if mirror else text
