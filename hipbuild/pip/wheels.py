"""Checking a freshly built wheel, and freeing it from the stand-in toolkit."""

from __future__ import annotations

import csv
import io
import os
import zipfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from hipbuild import codeobjects, files
from hipbuild.errors import HipBuildError
from hipbuild.ownwheel import record_text
from hipbuild.toolkit.standin import Toolkit


def check_device_code(wheel: Path, cuda_source: str, toolkit: Toolkit) -> None:
    """Refuse a wheel that lacks a target, as when a build quietly falls back to the CPU."""
    found = {t.partition(":")[0] for code in codeobjects.read_file(wheel).values() for t in code}
    missing = [arch for arch in toolkit.settings.arch if arch.partition(":")[0] not in found]
    if missing:
        raise HipBuildError(
            f"{wheel.name} holds no AMD GPU code for {', '.join(missing)}, "
            f"though the package has CUDA sources such as {cuda_source}",
            "Nothing was installed. The package may need a switch to build them, such as\n"
            "FORCE_CUDA=1; its instructions will say, and -v shows its build.\n"
            "To accept it as it is, add --allow-no-gpu-code.",
        )


def remove_run_paths(wheel: Path, toolkit: Toolkit) -> None:
    """Take the toolkit, which is only a cache entry, off every binary's search path."""
    with zipfile.ZipFile(wheel) as archive:
        mark = os.fsencode(toolkit.cache.root)
        changed = {
            name: cleaned
            for name, data in codeobjects.binaries(archive)
            if data.startswith(b"\x7fELF") and mark in data
            if (cleaned := _without_run_path(data, mark, toolkit)) != data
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


def _without_run_path(data: bytes, cache: bytes, toolkit: Toolkit) -> bytes:
    image = bytearray(data)
    for segment in ELFFile(io.BytesIO(data)).iter_segments("PT_DYNAMIC"):
        strings = segment.get_table_offset("DT_STRTAB")[1]
        for tag in (*segment.iter_tags("DT_RUNPATH"), *segment.iter_tags("DT_RPATH")):
            start = strings + tag["d_val"]
            old = data[start : data.index(0, start)]
            kept = [folder for folder in old.split(b":") if not folder.startswith(cache)]
            new = b":".join(dict.fromkeys([*kept, *map(os.fsencode, toolkit.rocm.run_paths())]))
            # The text is overwritten where it is, so it cannot grow.
            new = new if len(new) <= len(old) else b":".join(kept)
            image[start : start + len(new) + 1] = new + b"\0"
    return bytes(image)
