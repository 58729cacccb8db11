"""The running account of a cache's size, and the leases that say which entries are in use.

A process lists each folder in its lease before it reads or fills it. While the lease is locked, the
folder is not removed. Once it is not, because the work ended or was killed, whoever comes next
measures the folder and adds its growth to the account. So the account may be too high, which the
next count corrects, but does not stay too low.
"""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hipbuild import files
from hipbuild.cache.records import encode, read_record

_LEASES = ".leases"
# In a folder: how much of it the account already holds.
_COUNTED = ".counted"
_READS, _WRITES = "r", "w"


class Ledger:
    """Exists only while its lock is held; see `opened`."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def total(self) -> int | None:
        """The size of all entries, or None if they must be counted."""
        return _read_number(self._root / "account")

    def reset(self, total: int) -> None:
        _write_number(self._root / "account", max(0, total))

    def add(self, size: int) -> None:
        if size and (total := self.total) is not None:
            self.reset(total + size)

    def settle(self) -> set[Path]:
        """Account for the leases that have ended, and return the entries of the others."""
        held: set[Path] = set()
        for lease in (self._root / _LEASES).glob("*"):
            with files.locked(lease, wait=False) as has_ended:
                lines = lease.read_text(errors="surrogateescape").splitlines()
                if not has_ended:
                    held.update(self._root / line[1:] for line in lines)
                    continue
                for path in (self._root / line[1:] for line in lines if line.startswith(_WRITES)):
                    size, counted = measure(path), _read_number(path / _COUNTED) or 0
                    self.add(size - counted)
                    note_counted(path, size)
                lease.unlink()
        return held


@contextmanager
def opened(root: Path) -> Iterator[Ledger]:
    with files.locked(root / "lock"):
        yield Ledger(root)


class Lease:
    """One process's claims on one cache. They are made with the ledger open."""

    def __init__(self, root: Path) -> None:
        #: The number of `in_use` blocks that are running.
        self.users = 0
        self._root = root
        self._file: int | None = None
        self._lines: set[str] = set()

    @property
    def is_open(self) -> bool:
        return self._file is not None

    def claim(self, name: str, writes: bool) -> None:
        if self._file is not None and not os.fstat(self._file).st_nlink:
            self.end()  # The whole cache was deleted by hand.
        if self._file is None:
            (self._root / _LEASES).mkdir(exist_ok=True)
            path = self._root / _LEASES / os.urandom(8).hex()
            self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            fcntl.flock(self._file, fcntl.LOCK_EX)
        line = f"{_WRITES if writes else _READS}{name}\n"
        if line not in self._lines:
            os.write(self._file, os.fsencode(line))
            self._lines.add(line)

    def end(self) -> None:
        if self._file is not None:
            # Closing is not enough if the process has forked meanwhile.
            fcntl.flock(self._file, fcntl.LOCK_UN)
            os.close(self._file)
        self._file, self._lines = None, set()


def measure(path: Path) -> int:
    """Return the size of a file or folder, which may be changing or gone."""
    inside = [f"{top}/{n}" for top, _, names in os.walk(path) for n in names if n != _COUNTED]
    size = 0
    for file in inside if path.is_dir() else [str(path)]:
        with suppress(FileNotFoundError):
            size += os.lstat(file).st_size
    return size


def note_counted(path: Path, size: int) -> None:
    # Without the note, the folder is only counted once too often.
    with suppress(OSError):
        if path.is_dir() and _read_number(path / _COUNTED) != size:
            used = path.stat()
            _write_number(path / _COUNTED, size)
            os.utime(path, ns=(used.st_atime_ns, used.st_mtime_ns))


def _read_number(path: Path) -> int | None:
    data = read_record(path)
    return int.from_bytes(data, "little") if data else None


def _write_number(path: Path, number: int) -> None:
    # In place and at one length: it is cheaper than a rename, and works on a full disk.
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(encode(number.to_bytes(8, "little")))
        file.truncate()
