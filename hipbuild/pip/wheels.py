"""Finishing a freshly built wheel: its paths, its record and its version."""

from __future__ import annotations

import copy
import csv
import io
import os
import re
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from elftools.elf.elffile import ELFFile
from packaging.utils import parse_wheel_filename

from hipbuild import files
from hipbuild.build import wheel_record
from hipbuild.build.wheel_record import WheelRecord
from hipbuild.errors import HipBuildError
from hipbuild.ownwheel import record_text
from hipbuild.toolkit.standin import Toolkit

_PATH_TAGS = ("DT_RUNPATH", "DT_RPATH", "DT_NEEDED", "DT_SONAME")
_INFO = re.compile(r"[^/]+\.dist-info(?=/RECORD$)")
_VERSION = re.compile(rb"(?im)^Version:[^\r\n]*")


def members(wheel: Path) -> set[str]:
    with zipfile.ZipFile(wheel) as archive:
        return set(archive.namelist())


def finish(
    wheel: Path,
    toolkit: Toolkit | None,
    mirror: str | None,
    record: WheelRecord | None,
    label: str = "",
) -> Path:
    """Return the wheel with its record, and with `label` added to its local version.

    The toolkit and the mirror do not last, so the first is taken off search paths, and paths in
    the second become the originals'.
    """
    with zipfile.ZipFile(wheel) as archive:
        contents = ((name, archive.read(name)) for name in archive.namelist())
        changed = {
            name: cleaned
            for name, data in contents
            if (cleaned := _relocated(data, toolkit, os.fsencode(mirror or ""))) != data
        }
        if not (changed or record):
            return wheel
        if not (found := next(filter(None, map(_INFO.match, archive.namelist())), None)):
            raise HipBuildError(f"the build made {wheel.name} without a RECORD, so it is no wheel")
        info = found[0]
        place = f"{info}/{wheel_record.NAME}"
        recorded = archive.read(place) if place in archive.namelist() else b""
        if record and record.encoded() != recorded:
            changed[place] = record.encoded()
        if not label:
            if changed:
                _rewrite(archive, info, changed, str, wheel)
            return wheel
        name, _, tags = wheel.name.split("-", 2)
        old = parse_wheel_filename(wheel.name)[1]
        version = f"{old}{'.' if old.local else '+'}{label}"
        about = changed.get(f"{info}/METADATA") or archive.read(f"{info}/METADATA")
        changed[f"{info}/METADATA"] = _VERSION.sub(f"Version: {version}".encode(), about, count=1)
        stem = re.escape(info.removesuffix(".dist-info"))
        renamed = partial(re.sub, rf"^{stem}(?=\.(dist-info|data)/)", f"{name}-{version}")
        result = wheel.with_name(f"{name}-{version}-{tags}")
        _rewrite(archive, info, changed, renamed, result)
        return result


def _rewrite(
    archive: zipfile.ZipFile,
    info: str,
    changed: dict[str, bytes],
    renamed: Callable[[str], str],
    result: Path,
) -> None:
    listing = archive.getinfo(f"{info}/RECORD")
    rows = csv.reader(io.StringIO(archive.read(listing).decode()))
    kept = [[renamed(row[0]), *row[1:]] for row in rows if row and row[0] not in changed]
    hashed = {renamed(name): data for name, data in changed.items()}
    changed = {**changed, listing.filename: record_text(hashed, kept)}
    # A new file takes RECORD's date and mode, so that a reproducible build stays so.
    members = {**dict.fromkeys(changed, listing), **{m.filename: m for m in archive.infolist()}}
    with files.replacing(result) as unfinished, zipfile.ZipFile(unfinished, "w") as output:
        for name in sorted(members, key=lambda n: (n.startswith(info), n == listing.filename)):
            member = copy.copy(members[name])
            member.filename = renamed(name)
            output.writestr(member, changed[name] if name in changed else archive.read(name))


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
