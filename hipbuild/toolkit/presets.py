"""The build folder of a CMake preset, which CMake has no command to print."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_MACRO = re.compile(r"\$(\w*)\{([^}]*)\}")

_Presets = dict[tuple[str, str], dict[str, Any]]


def build_folder(source: Path, kind: str, name: str) -> Iterator[Path]:
    """Yield the folder of a `configure`, `build` or `workflow` preset, if it has one."""
    source = Path(os.path.abspath(source))
    # CMake itself is about to say what is wrong with the files.
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        known: _Presets = {}
        for file in (source / "CMakePresets.json", source / "CMakeUserPresets.json"):
            known |= _read(file, source) if file.exists() else {}
        if kind == "workflow":
            name = known[kind, name]["steps"][0]["name"]
        elif kind == "build":
            name = _inherited(known, kind, name)["configurePreset"]
        preset = _inherited(known, "configure", name) | {"name": name}
        yield source / _expanded(preset["binaryDir"], preset, source)


def _read(file: Path, source: Path) -> _Presets:
    content = json.loads(file.read_bytes())
    here = {"fileDir": str(file.parent)}
    known: _Presets = {}
    for included in content.get("include", ()):
        known |= _read(file.parent / _expanded(included, here, source), source)
    for kind in ("configure", "build", "workflow"):
        known |= {(kind, p["name"]): p | here for p in content.get(f"{kind}Presets", ())}
    return known


def _inherited(known: _Presets, kind: str, name: str) -> dict[str, Any]:
    own = known[kind, name]
    parents = own.get("inherits", [])
    names = [parents] if isinstance(parents, str) else parents
    merged: dict[str, Any] = {}
    for preset in (*(_inherited(known, kind, parent) for parent in reversed(names)), own):
        variables = merged.get("environment", {}) | preset.get("environment", {})
        merged |= preset | {"environment": variables}
    return merged


def _expanded(text: str, preset: dict[str, Any], source: Path) -> str:
    def value(macro: re.Match[str]) -> str:
        space, name = macro.groups()
        if space == "env" and (own := preset.get("environment", {}).get(name)) is not None:
            return _expanded(own, preset, source)
        if space in ("env", "penv"):
            return os.environ.get(name, "")
        values = {
            "sourceDir": source,
            "sourceParentDir": source.parent,
            "sourceDirName": source.name,
            "presetName": preset.get("name", ""),
            "generator": preset.get("generator", ""),
            "fileDir": preset["fileDir"],
            "hostSystemName": os.uname().sysname,
            "dollar": "$",
            "pathListSep": os.pathsep,
        }
        return str(values[name])

    return _MACRO.sub(value, text)
