"""Gives each C++ symbol that mentions a handle's struct a twin with the other vendor's tag.

A stream is a `CUstream_st*` on the CUDA route, as files that include no CUDA header expect. In a
port it is an `ihipStream_t*`, as PyTorch's libraries do. With twins, either can call the other.
"""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from hipbuild import files
from hipbuild.components import names

_OBJECT = re.compile(rb"\x7fELF\x02\x01.{10}\x01\0", re.DOTALL)  # 64 bits, little-endian.
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_TYPE, _OFFSET, _SIZE, _LINK, _FIRST_GLOBAL = 1, 4, 5, 6, 7
_SYMBOLS, _LONG_INDICES = 2, 18


def add(path: str, cuda_version: int) -> None:
    """Change an object in place. Any other file is left alone."""
    data = Path(path).read_bytes() if os.path.isfile(path) else b""
    if not _OBJECT.match(data):
        return
    pairs = [(_mangled(cuda), _mangled(hip)) for hip, cuda in names.tags(cuda_version).items()]
    swaps = dict(pairs) | {hip: cuda for cuda, hip in pairs}
    if any(tag in data for tag in swaps) and (changed := _with_twins(data, swaps)):
        files.write(Path(path).resolve(), changed)


def _mangled(tag: str) -> bytes:
    return b"%d%s" % (len(tag), tag.encode())


def _with_twins(data: bytes, swaps: dict[bytes, bytes]) -> bytes | None:
    """New symbols go last, so that no index changes. The longer tables go to the file's end."""
    (start,), (count,) = struct.unpack_from("<Q", data, 0x28), struct.unpack_from("<H", data, 0x3C)
    count = count or _SECTION.unpack_from(data, start)[_SIZE]
    sections = [list(each) for each in _SECTION.iter_unpack(data[start : start + count * 64])]
    by_type = {section[_TYPE]: index for index, section in enumerate(sections)}
    if _SYMBOLS not in by_type:
        return None
    table = sections[by_type[_SYMBOLS]]
    grown = {
        index: bytearray(data[sections[index][_OFFSET] :][: sections[index][_SIZE]])
        for index in (by_type[_SYMBOLS], table[_LINK], by_type.get(_LONG_INDICES))
        if index
    }
    symbols, text = grown[by_type[_SYMBOLS]], grown[table[_LINK]]
    twins = list(_twins(bytes(symbols), bytes(text), table[_FIRST_GLOBAL], swaps))
    for index, name in twins:
        symbols += struct.pack("<I", len(text)) + symbols[index * 24 + 4 : index * 24 + 24]
        text += name + b"\0"
        if _LONG_INDICES in by_type:
            indices = grown[by_type[_LONG_INDICES]]
            indices += indices[index * 4 : index * 4 + 4]
    result = bytearray(data)
    for index, content in grown.items():
        result += bytes(-len(result) % 8)
        sections[index][_OFFSET], sections[index][_SIZE] = len(result), len(content)
        _SECTION.pack_into(result, start + index * 64, *sections[index])
        result += content
    return bytes(result) if twins else None


def _twins(
    symbols: bytes, text: bytes, first_global: int, swaps: dict[bytes, bytes]
) -> Iterator[tuple[int, bytes]]:
    """Yield the index of each definition that needs a twin, with the twin's name."""
    tag = re.compile(b"|".join(swaps))
    found = {
        text[offset : text.index(0, offset)]: index if section else None
        for index, (offset, _, _, section, _, _) in enumerate(_SYMBOL.iter_unpack(symbols))
        if index >= first_global
    }
    for name, index in found.items():
        twin = tag.sub(lambda match: swaps[match[0]], name)
        if index is not None and name.startswith(b"_Z") and twin not in found:
            yield index, twin
