"""The characters that a toolkit's path cannot hold, because builds give them a meaning."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from pathlib import Path

from hipbuild.errors import HipBuildError

_MISREAD_BY = {
    ";\\\"'$[]": "CMake",
    "#%*?|": "make",
    "^": "ninja",
    "`<>": "the shell",
}


def check_for_path(root: Path, is_in_build_tree: bool) -> None:
    """Refuse what no build can carry."""
    _check(root, is_in_build_tree, {":": "PATH"})


def check_for_build_tools(root: Path, is_in_build_tree: bool = False) -> None:
    """Refuse what only hipbuild's own builders can carry."""
    _check(root, is_in_build_tree, _MISREAD_BY)


def _check(root: Path, is_in_build_tree: bool, readers: Mapping[str, str]) -> None:
    for character in str(root):
        reader = next((who for which, who in readers.items() if character in which), None)
        if reader or character < " ":
            name = unicodedata.name(character, "control character").lower()
            name = name.replace("reverse solidus", "backslash")
            raise HipBuildError(
                f"the toolkit's path {root} holds the {name} {character!r}, "
                f"which {reader or 'build tools'} would misread",
                "Use a build folder without it."
                if is_in_build_tree
                else "Set HIPBUILD_CACHE_DIR to a folder without it.",
            )
