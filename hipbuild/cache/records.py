"""Files of plain data that are either whole or taken for missing."""

from __future__ import annotations

import marshal
import zlib
from pathlib import Path
from typing import Any

from hipbuild import files


def read_record(path: Path) -> Any:
    """Return the plain data that `write_record` stored, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    whole = len(data) > 4 and data[:4] == _checksum(data[4:])
    return marshal.loads(data[4:]) if whole else None


def write_record(path: Path, value: Any) -> None:
    files.write(path, encode(value))


def encode(value: Any) -> bytes:
    data = marshal.dumps(value, 4)
    return _checksum(data) + data


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")
