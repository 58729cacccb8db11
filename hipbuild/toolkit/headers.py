"""The headers that the language, the patches and the components give a toolkit."""

from __future__ import annotations

from pathlib import Path

from hipbuild import components
from hipbuild.components.names import NEWEST_VERSION
from hipbuild.toolkit import capabilities, patches
from hipbuild.toolkit.aliases import alias_headers


def written() -> dict[str, Path]:
    """Return those that are files of hipbuild's, by their paths under include/."""
    own = Path(__file__).parent, Path(patches.__file__).parent
    roots = {*own, *(one.folder for one in components.ALL)}
    folders = [root / "include" for root in sorted(roots)]
    return {
        str(path.relative_to(folder)): path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
    }


def generated(rocm_include: Path, version: int = NEWEST_VERSION) -> dict[str, str]:
    """Return the text of the others, for the ROCm with these headers and a CUDA version."""
    headers = alias_headers(rocm_include, version) | {capabilities.PATH: capabilities.header()}
    for one in components.ALL:
        for target, names in one.forwards.items():
            headers |= dict.fromkeys(names.split(), f"#include <{target}>\n")
        headers |= one.generate(rocm_include) if one.generate else {}
    return headers | patches.rewritten(rocm_include)
