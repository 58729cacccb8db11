"""Reading the files to check from a folder or an sdist."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from hipbuild import files, sources
from hipbuild.errors import HipBuildError

MAX_ARCHIVE_SIZE = 4 * 1024**3
MAX_ARCHIVE_MEMBERS = 200_000
MAX_ARCHIVE_SOURCE_SIZE = 1024**3

PYTHON_SUFFIXES = (".py", ".pyx", ".pxi")
#: Read only to learn how a project is built.
BUILD_FILES = ("CMakeLists.txt", ".hip")
_SUFFIXES = (*sources.SUFFIXES, *PYTHON_SUFFIXES, *BUILD_FILES)
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip", ".whl")
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,  # From gzip and bz2.
    RuntimeError,  # From zipfile, for a password or an unknown method.
    ValueError,
)
_UNPACK = "If it is sound, unpack it yourself and check the folder."


class File(NamedTuple):
    shown: str
    relative: str  # To the top of the project.
    read: Callable[[], bytes]


def is_archive(path: Path) -> bool:
    return path.name.endswith(_ARCHIVES) and path.is_file()


def on_disk(path: Path) -> list[File]:
    def file(found: Path, top: Path) -> File:
        def read() -> bytes:
            files.check_source_size(found.stat().st_size, str(found))
            return found.read_bytes()

        return File(str(found), os.path.relpath(found, top), read)

    if path.is_dir():
        return [file(found, path) for found in sources.walk(path, _SUFFIXES)]
    return [file(path, path.parent)] if path.name.endswith(_SUFFIXES) and path.is_file() else []


def in_archive(path: Path) -> list[File]:
    """Return an archive's sources and its pyproject.toml. Links in it are not followed."""
    kept: dict[str, bytes] = {}
    total = source_total = 0
    try:
        for count, (name, size, opener) in enumerate(_members(path), 1):
            total += size
            _limit(path, count, MAX_ARCHIVE_MEMBERS, f"{MAX_ARCHIVE_MEMBERS} members")
            _limit(path, total, MAX_ARCHIVE_SIZE, f"{MAX_ARCHIVE_SIZE >> 30} GiB unpacked")
            name = posixpath.normpath(f"/{name}").lstrip("/")
            is_hidden = "/." in f"/{name}"
            if opener and name.endswith((*_SUFFIXES, "pyproject.toml")) and not is_hidden:
                files.check_source_size(size, f"{path}/{name}")
                source_total += size
                most = MAX_ARCHIVE_SOURCE_SIZE
                _limit(path, source_total, most, f"{most >> 30} GiB of source files")
                kept[name] = opener().read(size)
    except _DAMAGE as error:
        raise HipBuildError(
            f"this archive cannot be read: {error}", "Download it again.", place=str(path)
        ) from None
    tops = {name.partition("/")[:2] for name in kept}
    top = "".join(min(tops)) if len(tops) == 1 and min(tops)[1] else ""
    return [File(name, name.removeprefix(top), _giving(kept[name])) for name in sorted(kept)]


def unpack(path: Path, folder: Path) -> Path:
    """Unpack an archive whose sizes `in_archive` has accepted, and return its project's folder."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                zipped.extractall(folder)
        elif hasattr(tarfile, "data_filter"):
            with tarfile.open(path) as tar:
                tar.extractall(folder, filter="data")
        else:
            raise ValueError("this Python cannot keep an archive's files inside one folder")
    except _DAMAGE as error:
        raise HipBuildError(f"this cannot be unpacked: {error}", _UNPACK, place=str(path)) from None
    first, *others = folder.iterdir()
    return first if first.is_dir() and not others else folder


def _giving(data: bytes) -> Callable[[], bytes]:
    return lambda: data


def _limit(path: Path, amount: int, most: int, what: str) -> None:
    if amount > most:
        raise HipBuildError(f"this archive is over the limit of {what}", _UNPACK, place=str(path))


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes]] | None]]:
    """Yield each member's name and size and, for a plain file, a way to open it."""
    with path.open("rb") as file:
        magic = file.read(2)
    if magic == b"PK":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                yield entry.filename, entry.file_size, _opening(zipped.open, entry)
        return
    with (
        _OPENERS.get(magic, open)(path, "rb") as stream,
        tarfile.open(fileobj=_Bounded(stream, path), mode="r:") as tar,
    ):
        for member in tar:
            opener = _opening(tar.extractfile, member) if member.isfile() else None
            yield member.name, member.size, opener


def _opening(opener: Callable[[Any], Any], member: object) -> Callable[[], IO[bytes]]:
    return lambda: opener(member)


class _Bounded(io.BufferedIOBase):
    """tarfile reads an extended header whole, whatever its size, before it yields a member."""

    def __init__(self, stream: IO[bytes], path: Path) -> None:
        self._stream = stream
        self._path = path

    def read(self, size: int | None = -1) -> bytes:
        most = files.MAX_SOURCE_SIZE
        if size is None or size < 0:
            raise ValueError("a header has a negative size")
        _limit(self._path, size, most, f"{most >> 20} MiB for one header")
        _limit(self._path, self.tell(), MAX_ARCHIVE_SIZE, f"{MAX_ARCHIVE_SIZE >> 30} GiB unpacked")
        return self._stream.read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()
