"""A digest of hipbuild's own files, so that any upgrade or edit renews the toolkit."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from hipbuild import files
from hipbuild.cache import Cache
from hipbuild.record.facts import LISTING, Present, Record

_PACKAGE = Path(__file__).parent.parent
_AREA = "versions"


def own_version() -> str:
    contents: list[bytes] = []
    for folder, names in _folders():
        for name in names:
            with open(f"{folder}/{name}", "rb") as file:
                contents += name.encode(), file.read()
    return files.digest(*contents)


def remembered(cache: Cache) -> str:
    """Return the same, but read the files only if one has changed. Every nvcc asks."""
    key = files.digest(str(_PACKAGE))
    version, record = cache.load(_AREA, key) or ("", ())
    if version and Present(cache).holds(Record(*record)):
        return str(version)
    present = Present(cache)
    listings = present.of(LISTING + folder for folder, _ in _folders())
    paths = (f"{folder}/{name}" for folder, names in _folders() for name in names)
    stamps = {path: files.stamp(path) for path in paths}
    version = own_version()
    cache.save(_AREA, key, (version, tuple(listings.plus(present.of_files(stamps)))))
    return version


def _folders() -> Iterator[tuple[str, list[str]]]:
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "cmake"})
        yield folder, sorted(names)
