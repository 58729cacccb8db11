"""Digests, locks, and writes that either happen whole or not at all."""

from __future__ import annotations

import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hipbuild.errors import HipBuildError

MAX_SOURCE_SIZE = 256 * 1024**2
#: A descriptor to give beside an absolute path. The kernel ignores it, and a mirror the whole call.
UNWATCHED = -0x6869


def digest(*parts: object) -> str:
    """Return a name for some values, which are bytes or have a stable `repr`."""
    state = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:32]


def stamp(path: str | Path) -> list[int]:
    """Return what changes whenever a file is edited or replaced; nothing if it is missing."""
    try:
        return _stamp(os.stat(path))
    except OSError:
        return []


def is_untouched(path: str, earlier: list[int]) -> bool:
    """Whether a file still has a stamp. If it seems not to, the caller must look properly."""
    try:
        return _stamp(_glance(path)) == earlier
    except OSError:
        return False


def have_sizes(folder: Path, sizes: Mapping[str, int]) -> bool:
    """Whether the files and links that were written to a folder still seem whole."""
    try:
        found = (_glance(f"{folder}/{name}", follow=False).st_size for name in sizes)
        return list(found) == list(sizes.values())
    except OSError:
        return False


def _glance(path: str, follow: bool = True) -> os.stat_result:
    """Look at a file without waiting for a mirror, which may then not have it yet.

    Each compilation checks thousands of files, and a call that a mirror hears of is far slower.
    """
    return os.stat(path, dir_fd=UNWATCHED if path[:1] == "/" else None, follow_symlinks=follow)


def _stamp(status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def content_digest(path: str | Path) -> str:
    state = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 18):
            state.update(block)
    return state.hexdigest()[:32]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to create, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        yield partial
        os.replace(partial, path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, data: bytes, mode: int = 0o666) -> None:
    with replacing(path) as partial:
        partial.touch(mode)
        partial.write_bytes(data)


def update(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a file unless it already holds `data`, so that its dependents are not rebuilt."""
    if path.is_symlink() or not path.is_file() or path.read_bytes() != data:
        write(path, data, mode)


def check_source_size(size: int, path: str) -> None:
    if size > MAX_SOURCE_SIZE:
        raise HipBuildError(
            f"this file is larger than the limit of {MAX_SOURCE_SIZE >> 20} MiB for source files",
            "Split it, or load its data at run time.",
            place=path,
        )


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def mover(folders: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that respells a path by the innermost of some folders that holds it."""
    moved = {folder.rstrip("/"): name.rstrip("/") for folder, name in folders.items()}

    def move(path: str) -> str:
        if path not in moved:
            above, slash, name = path.rpartition("/")
            moved[path] = f"{move(above)}/{name}" if slash else path
        return moved[path]

    return lambda path: path and (move(path) or "/")


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[bool]:
    """Hold a lock that dies with the process. Without `wait`, yield whether it was free."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+") as file:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        try:
            fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
            held = True
        except BlockingIOError:
            held = False
        yield held


@contextmanager
def inside(folder: str | Path) -> Iterator[None]:
    """Make a folder the current one for a while."""
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)
