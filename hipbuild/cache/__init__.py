"""The cache folder: areas of entries, which keeps itself within its limit.

An entry is a record, which can be removed at any time, or a folder, which stays while a process
uses it or a build tree may point at it.
"""

from __future__ import annotations

import atexit
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hipbuild import files
from hipbuild.cache import ledger, place
from hipbuild.cache.place import folder
from hipbuild.cache.records import encode, read_record, write_record
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.settings import Settings

__all__ = ["Cache", "Entry", "Sweep", "folder", "read_record", "write_record"]

# All that hipbuild writes or deletes is inside such a folder, whatever else `cache-dir` holds.
_LAYOUT = "layout-2"
_KEEP = ".keep"
_TRASH = ".trash"
# Eviction counts every entry, so it makes room for many builds at once.
_AFTER_EVICTION = 0.9

# By process and cache. One process may open a cache several times, and from several threads.
_leases: dict[tuple[int, Path], ledger.Lease] = {}
_counting_users = threading.Lock()


class Entry(NamedTuple):
    last_used: float
    size: int
    path: Path
    is_kept: bool


class Sweep(NamedTuple):
    """The sizes of what was removed, and of what could not be."""

    removed: int
    in_use: int
    kept: int


class Cache:
    def __init__(self, folder: Path, limit: int = Settings.cache_size) -> None:
        self.folder = folder
        self.root = folder / _LAYOUT
        self.limit = limit

    @classmethod
    def open(cls, settings: Settings) -> Cache:
        """Return the cache ready for writing, or a temporary one if it cannot be written."""
        cache = cls(folder(settings), settings.cache_size)
        try:
            return cache._prepare()
        except OSError as error:
            cause = f"cannot write to the cache in {cache.folder} ({error.strerror})"
        try:
            spare = cls(place.spare(), cache.limit)._prepare()
        except OSError as error:
            if place.spare() != cache.folder:
                cause += f", or in {place.spare()} ({error.strerror})"
            raise HipBuildError(cause, place.REMEDY) from None
        say(diagnostic("", "warning", f"{cause}; using {spare.folder}", place.REMEDY))
        return spare

    def _prepare(self) -> Cache:
        place.prepare(self.root)
        (self.root / "lock").touch()
        return self

    def entry(self, area: str, name: str, *, writes: bool = True) -> Path:
        """Return the path of a folder to read or fill.

        It stays until this process leaves its last `in_use` block, or ends, and is then measured.
        """
        # A cache that cannot be written fails the caller's own write, with a better message.
        with suppress(OSError), self._ledger():
            self._lease().claim(f"{area}/{name}", writes)
        return self._used(area, name)

    def load(self, area: str, name: str) -> Any:
        return read_record(self._used(area, name))

    def save(self, area: str, name: str, value: Any) -> None:
        path, data = self.root / area / name, encode(value)
        # A record can be computed again, so failing to keep one is no reason to stop a build.
        with suppress(OSError):
            with self._ledger() as book:
                book.add(len(data) - ledger.measure(path))
                files.write(path, data)
            if not self._lease().users:
                self._trim()

    def keep(self, entry: Path, needs: str | Path) -> None:
        """Spare a folder that build trees may name, for as long as the file that it `needs` exists.

        Nothing tells which trees do: any program can have written the path down.
        """
        files.update(entry / _KEEP, os.fsencode(needs))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Hold the folders that this process asks for. Afterwards, evict what is over the limit."""
        lease = self._lease()
        with _counting_users:
            lease.users += 1
            is_first = lease.users == 1
        try:
            if is_first:
                # For processes that were killed, or that became another program.
                self._trim()
            yield
        finally:
            with _counting_users:
                lease.users -= 1
                if is_last := not lease.users:
                    lease.end()
            if is_last:
                self._trim()

    def entries(self) -> Iterator[Entry]:
        for path in self.root.glob("[!.]*/*"):
            with suppress(FileNotFoundError):
                yield Entry(path.lstat().st_mtime, ledger.measure(path), path, _is_kept(path))

    def evict(self, limit: int) -> None:
        """Count the entries, and remove the least recently used if they exceed `limit`."""
        with files.locked(self.root / "sweep"):
            self._sweep(partial(_excess, limit))

    def clean(self, *, kept_too: bool = False) -> Sweep:
        """Remove all that no running build uses, and that no build tree may name."""
        for other in self.folder.glob("layout-[0-9]") if kept_too else ():
            if other != self.root:
                shutil.rmtree(other, ignore_errors=True)
        with files.locked(self.root / "sweep"):
            return self._sweep(lambda entries, _: iter(entries), kept_too)

    def _used(self, area: str, name: str) -> Path:
        path = self.root / area / name
        with suppress(OSError):
            os.utime(path)
        return path

    @contextmanager
    def _ledger(self) -> Iterator[ledger.Ledger]:
        if not self.root.is_dir():
            self._prepare()
        with ledger.opened(self.root) as book:
            yield book

    def _lease(self) -> ledger.Lease:
        key, new = (os.getpid(), self.root), ledger.Lease(self.root)
        if (lease := _leases.setdefault(key, new)) is new:
            atexit.register(self._leave, key)
        return lease

    def _leave(self, key: tuple[int, Path]) -> None:
        if key[0] == os.getpid() and _leases[key].is_open:
            _leases[key].end()
            self._trim()

    def _trim(self) -> None:
        if not self.root.is_dir():
            return
        with suppress(OSError):
            if self._may_be_full():
                with files.locked(self.root / "sweep"):
                    # Whoever held the lock has probably made room.
                    if self._may_be_full():
                        self._sweep(partial(_excess, self.limit))

    def _may_be_full(self) -> bool:
        with self._ledger() as book:
            book.settle()
            return (total := book.total) is None or total > self.limit

    def _sweep(
        self, choose: Callable[[list[Entry], set[Path]], Iterator[Entry]], kept_too: bool = False
    ) -> Sweep:
        """Count the entries, remove those chosen and correct the account, while builds go on."""
        with self._ledger() as book:
            held = book.settle()
            if (before := book.total) is None:
                # Too high, so that if this is killed the next process counts again.
                book.reset(before := 2**62)
        entries = list(self.entries())
        for entry in entries:
            ledger.note_counted(entry.path, entry.size)
        removed = in_use = kept = 0
        for entry in choose(entries, held):
            if not entry.path.is_dir():
                entry.path.unlink(missing_ok=True)
                removed += entry.size
                continue
            with self._ledger() as book:
                if not kept_too and _is_kept(entry.path):
                    kept += entry.size
                elif entry.path in book.settle():
                    in_use += entry.size
                else:
                    self._discard(entry.path)
                    removed += entry.size
        shutil.rmtree(self.root / _TRASH, ignore_errors=True)
        with self._ledger() as book:
            added = max(0, (book.total or 0) - before)
            book.reset(sum(entry.size for entry in entries) - removed + added)
        return Sweep(removed, in_use, kept)

    def _discard(self, path: Path) -> None:
        """Take a folder away in one step, so that nobody finds half of it."""
        try:
            (self.root / _TRASH).mkdir(exist_ok=True)
            path.rename(self.root / _TRASH / os.urandom(8).hex())
        except OSError:  # The disk is full.
            shutil.rmtree(path, ignore_errors=True)


def _excess(limit: int, entries: list[Entry], held: set[Path]) -> Iterator[Entry]:
    if sum(entry.size for entry in entries) <= limit:
        return
    staying = {entry for entry in entries if entry.is_kept or entry.path in held}
    room = limit * _AFTER_EVICTION - sum(entry.size for entry in staying)
    for entry in sorted(set(entries) - staying, reverse=True):
        if entry.size <= room:
            room -= entry.size
        else:
            yield entry


def _is_kept(path: Path) -> bool:
    try:
        return os.path.exists((path / _KEEP).read_bytes())
    except (OSError, ValueError):
        return False
