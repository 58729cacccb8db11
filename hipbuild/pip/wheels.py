"""Freeing a freshly built wheel from the stand-in toolkit and the mirror, which do not last."""

from __future__ import annotations

import csv
import io
import os
import zipfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from hipbuild import files
from hipbuild.ownwheel import record_text
from hipbuild.toolkit.standin import Toolkit

_PATH_TAGS = ("DT_RUNPATH", "DT_RPATH", "DT_NEEDED", "DT_SONAME")


def members(wheel: Path) -> set[str]:
    with zipfile.ZipFile(wheel) as archive:
        return set(archive.namelist())


def relocate(wheel: Path, toolkit: Toolkit | None, mirror: str | None) -> None:
    """Take the toolkit off search paths, and turn paths in the mirror into the originals'."""
    with zipfile.ZipFile(wheel) as archive:
        contents = ((name, archive.read(name)) for name in archive.namelist())
        changed = {
            name: cleaned
            for name, data in contents
            if (cleaned := _relocated(data, toolkit, os.fsencode(mirror or ""))) != data
        }
        if not changed:
            return
        record = next(name for name in archive.namelist() if name.endswith(".dist-info/RECORD"))
        rows = csv.reader(io.StringIO(archive.read(record).decode()))
        kept = [row for row in rows if row and row[0] not in changed]
        changed[record] = record_text(changed, kept)
        with files.replacing(wheel) as partial, zipfile.ZipFile(partial, "w") as result:
            for member in archive.infolist():
                result.writestr(member, changed.get(member.filename) or archive.read(member))


def _relocated(data: bytes, toolkit: Toolkit | None, mirror: bytes) -> bytes:
    cache = os.fsencode(toolkit.cache.root) if toolkit else b""
    if not any(mark and mark in data for mark in (mirror, cache)):
        return data
    if data.startswith(b"\x7fELF"):
        data = _with_lasting_paths(data, toolkit, mirror)
    elif b"\0" not in data:
        return data.replace(mirror, b"")
    # Code may know a string's length, and a path means the same after any number of slashes.
    is_patchable = data.startswith((b"\x7fELF", b"!<arch>\n"))
    return data.replace(mirror, b"/" * len(mirror)) if is_patchable else data


def _with_lasting_paths(data: bytes, toolkit: Toolkit | None, mirror: bytes) -> bytes:
    image = bytearray(data)
    for segment in ELFFile(io.BytesIO(data)).iter_segments("PT_DYNAMIC"):
        strings = segment.get_table_offset("DT_STRTAB")[1]
        for tag in (tag for tag in segment.iter_tags() if tag["d_tag"] in _PATH_TAGS):
            start = strings + tag["d_val"]
            old = data[start : data.index(0, start)]
            new = old.replace(mirror, b"")
            if toolkit and tag["d_tag"].endswith("PATH"):
                new = _without_toolkit(new, toolkit, room=len(old))
            image[start : start + len(new) + 1] = new + b"\0"
    return bytes(image)


def _without_toolkit(run_path: bytes, toolkit: Toolkit, room: int) -> bytes:
    cache = os.fsencode(toolkit.cache.root)
    if cache not in run_path:
        return run_path
    kept = [folder for folder in run_path.split(b":") if not folder.startswith(cache)]
    new = b":".join(dict.fromkeys([*kept, *map(os.fsencode, toolkit.rocm.run_paths())]))
    # The text is overwritten where it is, so it cannot grow.
    return new if len(new) <= room else b":".join(kept)
