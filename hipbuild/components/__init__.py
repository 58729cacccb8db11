"""All that hipbuild knows of particular libraries: a folder for each, with its records.

The rest of the code asks these records, and names no library.
"""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterable, Sequence

from hipbuild.components.model import Component

_HERE = os.path.dirname(__file__)

# The driver reads every component.py as it starts, so those import their other modules lazily.
ALL: tuple[Component, ...] = tuple(
    record._replace(name=name)
    for name in sorted(os.listdir(_HERE))
    if os.path.isfile(f"{_HERE}/{name}/component.py")
    for record in importlib.import_module(f"{__name__}.{name}.component").RECORDS
)

#: The component of each of CUDA's link names.
LINKED = {link: one for one in ALL for link in (*one.links, *one.empty_links)}

#: The paths in site-packages of the toolkit's borrowed folders.
BORROWED = {name: path for one in ALL for name, path in one.borrowed.items()}


def find_borrowed(import_path: Sequence[str]) -> dict[str, str]:
    """Return the folder of the import path that holds each borrowed folder, if one does."""
    return {
        name: os.path.abspath(folder)
        for folder in reversed(import_path)
        for name, path in BORROWED.items()
        if os.path.isdir(os.path.join(folder, path))
    }


def absent_with(header: str) -> Component | None:
    """Return the component that a header belongs to, if there is no stand-in for it."""
    return next((one for one in ALL if one.is_absent and header.startswith(one.headers)), None)


def either(patterns: Iterable[str]) -> str:
    """Join the patterns that some records have."""
    return "|".join(filter(None, patterns))
