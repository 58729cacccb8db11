"""Reading static libraries and the sections of object files.

`ar x` loses members that share a name, which CMake's libraries often do, and the driver cannot
afford to import an ELF library.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hipbuild.errors import HipBuildError

_ARCHIVE, _THIN_ARCHIVE = b"!<arch>\n", b"!<thin>\n"
_OBJECT = b"\x7fELF\x02\x01"  # 64 bits, little-endian: the only kind that ROCm runs with.
_RELOCATABLE = b"\x01\x00"
_MEMBER_HEADER = struct.Struct("16s32x10s2x")
_SECTION_HEADER = struct.Struct("<I20xQQI20x")


class Object(NamedTuple):
    name: str
    data: bytes
    sections: dict[str, memoryview]
    is_member: bool


def files_of(path: str) -> list[str]:
    """Return a file with those that it stands for, if it is a thin archive."""
    with open(path, "rb") as file:
        if file.read(len(_THIN_ARCHIVE)) != _THIN_ARCHIVE:
            return [path]
    members = (found.name[len(path) + 1 : -1] for found in read_objects(path))
    return [path, *(os.path.join(os.path.dirname(path), member) for member in members)]


def read_objects(path: str) -> list[Object]:
    """Return the object in a file, or those in a static library. Other files have none."""
    with open(path, "rb") as file:
        start = file.read(18)
    is_archive = start.startswith((_ARCHIVE, _THIN_ARCHIVE))
    if not is_archive and not _is_object(start):
        return []
    data = Path(path).read_bytes()
    try:
        parts = _members(path, data) if is_archive else [(path, data)]
        return [
            Object(name, part, _sections(part), is_archive)
            for name, part in parts
            if _is_object(part)
        ]
    except (struct.error, ValueError, IndexError):
        raise HipBuildError(
            "this file is cut short or damaged", "Delete it and build again.", place=path
        ) from None


def _is_object(data: bytes) -> bool:
    return data.startswith(_OBJECT) and data[16:18] == _RELOCATABLE


def _members(path: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    position, long_names = len(_ARCHIVE), b""
    while position < len(data):
        name, digits = _MEMBER_HEADER.unpack_from(data, position)
        name, size = name.rstrip(), abs(int(digits))
        position += _MEMBER_HEADER.size
        is_table = name in (b"/", b"//", b"/SYM64/")
        if name.startswith(b"/") and not is_table:
            name = long_names[int(name[1:].split()[0]) :].partition(b"\n")[0]
        member = os.fsdecode(name).removesuffix("/")
        if data.startswith(_THIN_ARCHIVE) and not is_table:
            yield f"{path}({member})", Path(path).parent.joinpath(member).read_bytes()
            continue
        content = data[position : position + size]
        position += size + size % 2
        if name == b"//":
            long_names = content
        elif not is_table:
            yield f"{path}({member})", content


def _sections(data: bytes) -> dict[str, memoryview]:
    table, count, names_index = struct.unpack_from("<Q12xHH", data, 0x28)
    # With more sections than 16 bits can count, the first header holds both numbers.
    _, _, large_count, large_index = _SECTION_HEADER.unpack_from(data, table)
    headers = [
        _SECTION_HEADER.unpack_from(data, table + index * _SECTION_HEADER.size)
        for index in range(count or large_count)
    ]
    names = headers[large_index if names_index == 0xFFFF else names_index][1]
    view = memoryview(data)
    return {
        os.fsdecode(data[names + name : data.index(0, names + name)]): view[offset : offset + size]
        for name, offset, size, _ in headers
    }
