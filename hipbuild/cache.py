"""The cache folder: areas of entries, any of which can be deleted at any time."""

from __future__ import annotations

import marshal
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from hipbuild import files
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.settings import Settings

# All that hipbuild writes or deletes is inside this folder, whatever else `cache-dir` holds.
_LAYOUT = "layout-1"


class Entry(NamedTuple):
    last_used: float
    size: int
    path: Path


def folder(settings: Settings) -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(settings.cache_dir or os.path.join(base, "hipbuild")).absolute()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / _LAYOUT

    @classmethod
    def open(cls, settings: Settings) -> Cache:
        """Return the cache ready for writing, or a temporary one if it cannot be written."""
        cache = cls(folder(settings))
        try:
            return cache._prepare()
        except OSError as error:
            spare = cls(Path(tempfile.gettempdir(), f"hipbuild-{os.getuid()}"))
            cause = f"cannot write to the cache in {cache.folder} ({error.strerror})"
        spare.folder.mkdir(mode=0o700, exist_ok=True)
        remedy = "Set HIPBUILD_CACHE_DIR to a folder of your own."
        if spare.folder.lstat().st_uid != os.getuid():
            raise HipBuildError(cause, remedy)
        say(diagnostic("", "warning", f"{cause}; using {spare.folder}", remedy))
        return spare._prepare()

    def _prepare(self) -> Cache:
        # The cache holds programs that hipbuild runs, so nobody else may write to it.
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.root.stat().st_uid != os.getuid():
            raise PermissionError(1, "it belongs to another user")
        (self.root / "lock").touch()
        return self

    def entry(self, area: str, name: str) -> Path:
        """Return the path of an entry, a file or a folder, and note that it is in use."""
        path = self.root / area / name
        with suppress(OSError):
            os.utime(path)
        return path

    def load(self, area: str, name: str) -> Any:
        return read_record(self.entry(area, name))

    def save(self, area: str, name: str, value: Any) -> None:
        # A record can be computed again, so failing to keep one is no reason to stop a build.
        with suppress(OSError):
            self._prepare()
            write_record(self.root / area / name, value)

    def in_use(self) -> AbstractContextManager[bool]:
        """Keep other builds from evicting entries."""
        return files.locked(self.root / "lock", shared=True)

    def entries(self) -> Iterator[Entry]:
        for path in self.root.glob("*/*"):
            with suppress(FileNotFoundError):
                yield Entry(path.lstat().st_mtime, _size(path), path)

    def evict(self, limit: int) -> None:
        """Remove the least recently used entries above `limit`, unless a build is running."""
        with suppress(OSError), files.locked(self.root / "lock", wait=False) as idle:
            total = 0
            for entry in sorted(self.entries(), reverse=True) if idle else ():
                total += entry.size
                if total > limit:
                    _remove(entry.path)

    def clean(self) -> None:
        for entry in self.root.glob("*/*"):
            _remove(entry)


def read_record(path: Path) -> Any:
    """Return the plain data that `write_record` stored, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    whole = len(data) > 4 and data[:4] == _checksum(data[4:])
    return marshal.loads(data[4:]) if whole else None


def write_record(path: Path, value: Any) -> None:
    data = marshal.dumps(value, 4)
    files.write(path, _checksum(data) + data)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def _size(path: Path) -> int:
    inside = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
    return sum(os.lstat(file).st_size for file in inside) if path.is_dir() else path.stat().st_size


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
