"""A wheel of the running hipbuild, for projects that list it as a build requirement."""

from __future__ import annotations

import base64
import configparser
import csv
import hashlib
import io
import os
import re
import sys
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path

from hipbuild import __version__, cmake_dir, components, files
from hipbuild.cache import Cache

#: Files that the start-up hook applies in the pip which fills an isolated environment.
BUILD_CONSTRAINTS = "_HIPBUILD_BUILD_CONSTRAINTS"

_PACKAGE = Path(__file__).parent
_INFO = f"hipbuild-{__version__}.dist-info"
_TAGS = b"Wheel-Version: 1.0\nGenerator: hipbuild\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def environment(cache: Cache, version: str) -> dict[str, str]:
    """Return variables that make pip and uv take `hipbuild` to mean this copy."""
    folder = cache.entry("wheels", version)
    wheel = folder / f"hipbuild-{__version__}-py3-none-any.whl"
    if not zipfile.is_zipfile(wheel):
        _pack(wheel)
    constraint = folder / "constraint.txt"
    files.update(constraint, f"hipbuild @ {wheel.as_uri()}\n".encode())
    added = {
        "PIP_FIND_LINKS": (_pip_setting("find-links"), folder),
        "PIP_CONSTRAINT": (_pip_setting("constraint"), constraint),
        "UV_BUILD_CONSTRAINT": ("", constraint),
        BUILD_CONSTRAINTS: ("", constraint),
    }
    return {
        name: f"{os.environ.get(name) or configured} {path.as_uri()}".strip()
        for name, (configured, path) in added.items()
    }


def _pip_setting(key: str) -> str:
    """Return a setting from pip's files, which a variable would otherwise replace."""
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    places = ["/etc/xdg/pip", "/etc", os.path.expanduser("~/.pip"), f"{home}/pip", sys.prefix]
    config = configparser.RawConfigParser(strict=False)
    config.read([*(f"{place}/pip.conf" for place in places), os.environ.get("PIP_CONFIG_FILE", "")])
    return config.get("install", key, fallback=config.get("global", key, fallback=""))


def _pack(wheel: Path) -> None:
    installed = metadata.distribution("hipbuild")
    members = {
        f"hipbuild/{path.relative_to(_PACKAGE)}": path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    # In an editable install these lie outside the package.
    members |= {f"hipbuild/cmake/{p.name}": p.read_bytes() for p in Path(cmake_dir()).iterdir()}
    members[f"{_INFO}/METADATA"] = _without_borrowed(installed.read_text("METADATA") or "").encode()
    members[f"{_INFO}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    members[f"{_INFO}/WHEEL"] = _TAGS
    members[f"{_INFO}/RECORD"] = record_text(members, [[f"{_INFO}/RECORD", "", ""]])
    with files.replacing(wheel) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def _without_borrowed(description: str) -> str:
    """A build takes those headers from this installation, and is spared what they drag in."""
    names = components.either(re.escape(one.distribution) for one in components.ALL)
    return re.sub(rf"(?m)^Requires-Dist: (?:{names})(?![\w.-]).*\n", "", description)


def record_text(members: Mapping[str, bytes], other_rows: Iterable[Sequence[str]]) -> bytes:
    """Return a wheel's RECORD file."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for name, data in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        writer.writerow([name, f"sha256={digest}", len(data)])
    writer.writerows(other_rows)
    return text.getvalue().encode()
