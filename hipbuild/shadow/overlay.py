"""Showing translated files to clang under the names of their originals."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hipbuild.errors import HipBuildError
from hipbuild.shadow.closure import Closure


def write(closure: Closure, folder: Path) -> list[str]:
    """Write the translations and their map into `folder`, and return the flags that use them."""
    copies: dict[tuple[int, int], str] = {}
    served: dict[str, tuple[str, str]] = {}
    for path, file in closure.files.items():
        real = os.path.realpath(path)
        content = real
        if file.text is not None:
            # One copy for each file and not for each content, so that `#pragma once` is unchanged.
            status = os.stat(real)
            content = copies.setdefault((status.st_dev, status.st_ino), f"{folder}/{len(copies)}")
            Path(content).write_bytes(file.text)
        elif ".." not in path or os.path.realpath(os.path.abspath(path)) == real:
            continue
        # clang removes `..` from a path without looking at links, so that is the name to serve.
        other, other_content = served.setdefault(os.path.abspath(path), (path, content))
        if other_content != content:
            raise _ambiguous(path, other)
    for path in closure.files:
        other = served.get(os.path.abspath(path), (path,))[0]
        if other != path and not os.path.samefile(path, other):
            raise _ambiguous(path, other)
    if not served:
        return []
    roots = ",\n".join(
        f'{{"type": "file", "name": {_quote(name)}, "external-contents": {_quote(content)}}}'
        for name, (_, content) in served.items()
    )
    overlay = folder / "overlay.json"
    overlay.write_bytes(
        os.fsencode(f'{{"version": 0, "use-external-names": false, "roots": [\n{roots}]}}')
    )
    return ["-ivfsoverlay", str(overlay)]


def _ambiguous(path: str, other: str) -> HipBuildError:
    return HipBuildError(
        f"{path} and {other} are different files, but differ only by `..` after a link",
        "Give the compiler the link's target in place of the link.",
    )


def _quote(path: str) -> str:
    """Quote for clang's YAML reader, which takes UTF-8 as it is but no surrogate pairs."""
    return '"' + re.sub(r'["\\\0-\x1f]', lambda match: f"\\x{ord(match[0]):02x}", path) + '"'
