"""Watching what compilers and linkers ask of the system.

A depfile names the headers that were read. It leaves out where a header or a library was looked
for in vain, what the assembler, the linker or a plugin read, and which compiler a wrapper chose.
So observer.c is loaded into each program, and logs all of that.
"""

from __future__ import annotations

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hipbuild import files, process
from hipbuild.cache import Cache
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record

_SOURCE = Path(__file__).with_suffix(".c")
_BUILD = ("-shared", "-fPIC", "-O2", "-std=gnu11", "-U_FORTIFY_SOURCE", "-x", "c", "-", "-ldl")
# Variables that cannot change a result, or that other facts stand for.
_NO_INPUT = re.compile(
    r"(LD_LIBRARY_)?PATH|LD_PRELOAD|(OLD)?PWD|TE?MP(DIR)?|LANG(UAGE)?|LC_\w+|MAKEFLAGS|SHLVL|_"
    r"|COLUMNS|TERM(INFO\w*)?|COLORTERM|(NO_|FORCE_|CLI)COLOR\w*|GCC_COLORS|(GCC|TERM)_URLS"
    r"|_HIPBUILD_\w+"
)
_NOT_FILES = ("/proc/", "/sys/")
# The library as a file in memory, whose name has no character that LD_PRELOAD would split at.
_loaded: list[str] = []


class Observer:
    def __init__(self, cache: Cache, compiler: str, scratch: Path) -> None:
        """Files in `scratch` are no inputs. `compiler` is for a machine that has no `cc`."""
        self._cache = cache
        self._scratch = scratch
        self._library = _library(cache, compiler, scratch)
        self._log = scratch / f"observed-{os.urandom(4).hex()}"
        self._log.touch()
        self._started: list[str] = []

    def watch(self, command: Sequence[str], environment: Mapping[str, str]) -> dict[str, str]:
        """Return the environment in which to run a command."""
        self._started.append(command[0])
        libraries = filter(None, [environment.get("LD_PRELOAD"), self._library])
        return {
            **environment,
            "LD_PRELOAD": ":".join(libraries),
            "_HIPBUILD_OBSERVER": str(self._log),
            "TMPDIR": str(self._scratch),
            # One that poses as the compiler would answer without starting it.
            "CCACHE_DISABLE": "1",
        }

    def seen(self) -> Seen:
        try:
            texts = os.fsdecode(self._log.read_bytes()).split("\0")
        except FileNotFoundError:
            texts = []
        return Seen(
            zip(*[iter(texts)] * 4, strict=False), self._started, self._scratch, self._cache
        )


class Seen:
    """What the programs did. Relative paths stay so if they are taken from the current folder."""

    def __init__(
        self, events: Iterable[Sequence[str]], started: Sequence[str], scratch: Path, cache: Cache
    ) -> None:
        self._scratch, self._cache = str(scratch), cache
        self._names: dict[str, dict[str, str]] = defaultdict(dict)
        self._unheard = Counter(map(os.path.basename, started))
        here = os.getcwd()
        for kind, detail, folder, name in events:
            path = f"{folder}/{name}" if folder and folder != here else name
            if kind in ("start", "no start", "begun"):
                self._unheard[os.path.basename(name)] += 1 if kind == "start" else -1
            elif kind == "read" and self._names[kind].get(path, detail) != detail:
                detail = ""
            self._names[kind][path] = detail

    def absent_below(self, folder: str) -> list[str]:
        """Return the names that were looked for in a folder, and not found."""
        return [p[len(folder) + 1 :] for p in self._names["absent"] if p.startswith(f"{folder}/")]

    def has_read_any(self, paths: Iterable[str]) -> bool:
        spellings = (other for path in paths for other in (path, os.path.join(os.getcwd(), path)))
        return any(path in self._names["read"] for path in spellings)

    def written(self) -> list[str]:
        """Return the files that were made outside the scratch folder, and are still there."""
        paths = map(os.path.abspath, self._names["wrote"])
        return [p for p in paths if os.path.isfile(p) and not files.is_under(p, self._scratch)]

    def record(
        self,
        ignored: Iterable[str] = (),
        environment: Mapping[str, str] = os.environ,
        is_local: bool = False,
    ) -> Record:
        """`ignored` has outputs and folders that are no inputs, and `is_local` is as for facts."""
        if gap := next(self._gaps(), ""):
            return Record(gap=gap)
        names, present = self._names, Present(self._cache, environment)
        is_input = _Inputs([self._scratch, *ignored], [*names["wrote"], *names["appended"]])
        read = {path: _stamp(stamp) for path, stamp in names["read"].items() if is_input(path)}
        found = [path for path in names["present"] if path not in read and is_input(path)]
        if gone := [path for path in found if not os.path.lexists(path)]:
            return Record(gap=facts.changed_meanwhile(gone[0]))
        variables = [*names["variable"], *(v for path in names["begun"] for v in _mentioned(path))]
        others = [
            *(facts.PRESENCE + path for path in found),
            *(facts.LISTING + path for path in names["listed"] if is_input(path)),
            *(facts.LINK + path for path in names["link"] if is_input(path)),
            *(facts.VARIABLE + name for name in variables if not _NO_INPUT.fullmatch(name)),
            *(facts.PROGRAM + os.path.basename(path) for path in names["begun"]),
            *(facts.LIBRARY + os.path.basename(path) for path in names["library"] if path in read),
            *(facts.PROCESSOR for _ in names["processor"]),
        ]
        absent = present.of_absent(filter(is_input, names["absent"]))
        return present.of(others).plus(present.of_files(read, is_local)).plus(absent)

    def _gaps(self) -> Iterator[str]:
        for program, count in self._unheard.items():
            if count > 0:
                yield f"what {program} reads cannot be observed"
        for _ in self._names["clock"]:
            yield "it uses the date or the time"
        for path in self._names["pipe"]:
            yield f"it reads the pipe {path}"
        for name in self._names["plugin"]:
            yield f"the plugin {name} is named without its folder"


class _Inputs:
    """Tells inputs from the programs' own files, and from the folders on the way to those."""

    def __init__(self, folders: Iterable[str], written: Iterable[str]) -> None:
        self._here = os.getcwd()
        own = {f(path) for path in folders for f in (os.path.abspath, os.path.realpath)}
        self._folders = (*_NOT_FILES, *(f"{folder}/" for folder in own))
        own |= {*map(os.path.abspath, written), self._here}
        self._paths = own | {str(above) for path in own for above in Path(path).parents}

    def __call__(self, path: str) -> bool:
        if path[0] != "/" or "/." in path or path[-1] == "/":
            path = os.path.normpath(os.path.join(self._here, path))
        return path not in self._paths and not path.startswith(self._folders)


def _stamp(text: str) -> list[int]:
    if not text:
        return []
    size, modified, modified_ns, changed, changed_ns, inode = map(int, text.split())
    return [size, modified * 10**9 + modified_ns, changed * 10**9 + changed_ns, inode]


def _mentioned(program: str) -> list[str]:
    """Return the variables that a script may use, since a shell takes them all at once."""
    with suppress(OSError), open(program, "rb") as file:
        if file.read(2) == b"#!":
            names = re.findall(rb"""(?:\$\{?|["'](?=[A-Z]))([A-Za-z_]\w*)""", file.read())
            return [name.decode() for name in names]
    return []


def _library(cache: Cache, compiler: str, scratch: Path) -> str:
    """Return the path of the built observer.c; nothing if it does not build."""
    if not _loaded:
        name = files.digest(
            _SOURCE.read_bytes(), os.uname().machine, os.confstr("CS_GNU_LIBC_VERSION")
        )
        if not (code := cache.load("compilers", name)):
            output = scratch / "observer.so"
            with _SOURCE.open() as source:
                command = [shutil.which("cc") or compiler, *_BUILD, "-o", str(output)]
                if process.capture(command, stdin=source)[0]:
                    return ""
            cache.save("compilers", name, code := output.read_bytes())
        descriptor = os.memfd_create("observer")
        os.write(descriptor, code)
        _loaded.append(f"/fd/{descriptor}")
    # Not os.getpid(): /proc may belong to another namespace.
    return f"/proc/{os.readlink('/proc/self')}{_loaded[0]}"
