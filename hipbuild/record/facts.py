"""The facts that a result depends on, and whether they still hold."""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hipbuild import files
from hipbuild.cache import Cache

# A fact is named by one of these letters and its subject. The subject of the first five is a path.
CONTENT = "c"
#: Stands for the content of a file that is too large to be worth reading, on one machine only.
STAMP = "s"
#: Whether there is a file, a folder or nothing.
PRESENCE = "p"
LISTING, LINK = "l", "k"
VARIABLE = "v"
#: Every program of a name on PATH, and every library of a name on LD_LIBRARY_PATH.
PROGRAM, LIBRARY = "x", "d"
FOLDER, PROCESSOR = "f", "m"
_OF_PATHS = CONTENT, STAMP, PRESENCE, LISTING, LINK
_NAMES = {
    PRESENCE: "the presence of {}",
    VARIABLE: "the variable {}",
    PROGRAM: "{} on PATH",
    LIBRARY: "{} on LD_LIBRARY_PATH",
    FOLDER: "the current folder",
    PROCESSOR: "the processor",
}

_FILE = "a file"
LARGE = 1024**2


class Record(NamedTuple):
    facts: Mapping[str, str] = {}
    #: For `CONTENT` facts: while a file has this stamp, it need not be read again.
    stamps: Mapping[str, list[int]] = {}
    #: Why the facts are not all that the result depends on. Such a record never holds.
    gap: str = ""

    def plus(self, other: Record) -> Record:
        shared = self.facts.keys() & other.facts.keys()
        changed = next((fact for fact in shared if self.facts[fact] != other.facts[fact]), "")
        both = {**self.facts, **other.facts}
        return Record(
            # A file that was read is also known to be there.
            {f: v for f, v in both.items() if v != _FILE or CONTENT + f[1:] not in both},
            {**self.stamps, **other.stamps},
            self.gap or other.gap or (changed and changed_meanwhile(changed[1:])),
        )

    def moved(self, folders: Mapping[str, str]) -> Record:
        """Return the record with other names for some folders."""
        move = files.mover(folders)
        starts = tuple(kind + folder for kind in _OF_PATHS for folder in folders)
        names = {f: f[0] + move(f[1:]) for f in self.facts if f.startswith(starts)}
        facts = {
            names.get(fact, fact): ":".join(map(move, value.split(":")))
            if _lists_paths(fact)
            else value
            for fact, value in self.facts.items()
        }
        return Record(facts, {names.get(f, f): s for f, s in self.stamps.items()}, self.gap)


class Present:
    """How things are now. It asks about each fact once, so it serves one moment of a build."""

    def __init__(self, cache: Cache, environment: Mapping[str, str] = os.environ) -> None:
        self._cache = cache
        self._environment = environment
        self._values: dict[str, str] = {}

    def holds(self, record: Record) -> bool:
        return not record.gap and not any(self.changes(record))

    def changes(self, record: Record) -> Iterator[str]:
        """Yield the facts of a record that no longer hold."""
        known = self._values
        for fact, value in record.facts.items():
            if fact not in known:
                stamp = record.stamps.get(fact)
                is_untouched = stamp and files.is_untouched(fact[1:], stamp)
                known[fact] = value if is_untouched else self._find(fact[0], fact[1:])
            if known[fact] != value:
                yield fact

    def value(self, fact: str) -> str:
        if fact not in self._values:
            self._values[fact] = self._find(fact[0], fact[1:])
        return self._values[fact]

    def of(self, facts: Iterable[str]) -> Record:
        return Record({fact: self.value(fact) for fact in facts})

    def of_files(self, stamps: Mapping[str, list[int]], is_local: bool = False) -> Record:
        """Describe files that were read when they had these stamps.

        With `is_local`, the record will not leave this machine.
        """
        facts, settled = {}, {}
        for path, stamp in stamps.items():
            fact = (STAMP if is_local and stamp and stamp[0] > LARGE else CONTENT) + path
            if _is_settled(stamp) and fact[0] == CONTENT:
                settled[fact] = stamp
            facts[fact] = self._find(fact[0], path)
            if files.stamp(path) != stamp:
                return Record(gap=changed_meanwhile(path))
        return Record(facts, settled)

    def of_absent(self, paths: Iterable[str]) -> Record:
        """Describe places where nothing was found. A missing folder stands for all below it."""
        facts = {}
        for path in paths:
            while (above := path.rpartition("/")[0]) and not self.value(PRESENCE + above):
                path = above
            if self.value(PRESENCE + path):
                return Record(gap=changed_meanwhile(path))
            facts[PRESENCE + path] = ""
        return Record(facts)

    def _find(self, kind: str, subject: str) -> str:
        if kind == VARIABLE:
            value = self._environment.get(subject)
            # Any other may be a secret, and records are shared.
            return value if value and _lists_paths(kind + subject) else files.digest(value)
        if kind in (PROGRAM, LIBRARY):
            folders = self._environment.get("PATH" if kind == PROGRAM else "LD_LIBRARY_PATH", "")
            paths = (os.path.join(folder, subject) for folder in folders.split(":") if folders)
            return ":".join(dict.fromkeys(map(os.path.realpath, filter(os.path.isfile, paths))))
        if kind == FOLDER:
            return files.digest(os.getcwd())
        if kind == PROCESSOR:
            pattern = r"^(?:model name|flags|Features)\b.*"
            return files.digest(re.findall(pattern, Path("/proc/cpuinfo").read_text(), re.M)[:2])
        try:
            return self._find_at(kind, subject)
        except OSError:
            return ""

    def _find_at(self, kind: str, path: str) -> str:
        if kind == LISTING:
            return files.digest(sorted(os.listdir(path)))
        if kind == LINK:
            return files.digest(os.readlink(path))
        status = os.stat(path)
        if kind == PRESENCE or not stat.S_ISREG(status.st_mode):
            return "a folder" if stat.S_ISDIR(status.st_mode) else _FILE
        if kind == CONTENT and status.st_size <= LARGE:
            return files.content_digest(path)
        stamp = files.stamp(path)
        key = files.digest(stamp)
        if kind == STAMP:
            return key
        if not (digest := self._cache.load("digests", key)):
            digest = files.content_digest(path)
            if _is_settled(stamp) and files.stamp(path) == stamp:
                self._cache.save("digests", key, digest)
        return str(digest)


def name(fact: str) -> str:
    """Return words for what a fact is about."""
    return _NAMES.get(fact[0], "{}").format(fact[1:])


def changed_meanwhile(path: str) -> str:
    return f"{path} changed during the build"


def _lists_paths(fact: str) -> bool:
    return fact[0] in (PROGRAM, LIBRARY) or (fact[0] == VARIABLE and fact.endswith("PATH"))


def _is_settled(stamp: list[int]) -> bool:
    """Whether the file system's clock has moved on, so that another edit would show in a stamp."""
    changed = stamp[2] if stamp else time.time_ns()
    tick = 20 * 10**6 if changed % 10**9 else 2 * 10**9
    return changed + tick < time.time_ns()
