"""The mirror: a folder that stands for `/`, with each original at its own path below it.

Nothing in it leads back to an original. An entry appears when the build first names it or lists
its folder. A file is then hollow, with only its size and date, until the build opens it.
"""

from __future__ import annotations

import errno
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from hipbuild import files, sources
from hipbuild.pip.mirror import git, watch
from hipbuild.pip.mirror.leftovers import LONG_AGO, Leftovers
from hipbuild.pip.mirror.watch import Use

_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_ON_THE_NAME = (Use.CREATE, Use.REMOVE, Use.MOVE)
_HARMLESS = (Use.LOOK, Use.READ, Use.LINK_TO)
_READ_BY_PIP = ("pyproject.toml", "setup.py", "setup.cfg")
_MAX_LINKS = 40
# Variables by which a user sends a tool's own files somewhere, which may be inside the project.
_FOR_TOOLS = re.compile(r"CACHE|TMP|TEMP|HOME$")


class Mirror:
    """Paths are those of the originals, unless they are called twins."""

    def __init__(self, project: Path, root: Path, without: Set[str] = frozenset()) -> None:
        self.root = str(root)
        self.project = Path(f"{root}{project}")
        self.leftovers = Leftovers(project, without)
        #: The files that the build has read as they were.
        self.read: set[str] = set()
        self._refused: list[str] = []
        self._decided: set[str] = set()
        self._unlisted: set[str] = {""}
        self._hollow: set[str] = set()
        self._is_linked_from_outside = False
        repository = git.top(project) or project
        tools = (value for name, value in os.environ.items() if _FOR_TOOLS.search(name))
        writable = filter(os.path.isabs, [*tools, os.path.expanduser("~/.cache"), str(root.parent)])
        self._may_write = {
            str(repository): False,
            **dict.fromkeys(map(os.path.realpath, writable), True),
            str(project): False,
        }
        root.mkdir(parents=True)
        self._resolve(str(self.project))
        if watch.is_available():
            # pip reads these unwatched, and so would a compiler's server that is already running.
            for path in (*(project / name for name in _READ_BY_PIP), *self.leftovers.sources):
                self._copy(f"{root}{path}")
        else:
            self._copy_in_advance(project, repository)
        self.read.clear()

    @contextmanager
    def watching(self) -> Iterator[Callable[[], None] | None]:
        """Yield the `preexec_fn` for a program that is to work in the mirror."""
        if watch.is_available():
            with watch.watching(self._prepare) as enter:
                yield enter
        else:
            yield None

    def has(self, path: str) -> bool:
        return os.path.lexists(self.root + path)

    def seen(self, suffix: str) -> list[Path]:
        """Return the files of one kind that the build has come across."""
        named = (path for path in self._decided if path.endswith(suffix))
        return sorted(Path(path) for path in named if os.path.isfile(path))

    def advice(self) -> str:
        """Return what the mirror may have had to do with a failure."""
        if self._refused:
            return (
                f"It was kept from changing {self._refused[0]}, which it names by its full path.\n"
                "To let it write there, use `hipbuild run -- pip install`."
            )
        if not watch.is_available():
            return (
                "This system does not let hipbuild see which files a build uses, so it was given\n"
                "only its repository and the neighbours that its files name. If that is why,\n"
                "use `hipbuild run -- pip install`, which builds in place."
            )
        return ""

    def _prepare(self, twin: str, use: Use) -> None:
        if use is Use.LINK_TO:
            # Paths through such a link will not look like the mirror's.
            if self._is_linked_from_outside:
                self._copy(twin)
            return
        if use in _HARMLESS and self.root not in twin and ".." not in twin:
            return
        twin = self._resolve(twin, follow=use not in _ON_THE_NAME)
        path = self._original(twin)
        self._is_linked_from_outside = path is None
        if path is None:
            if use not in _HARMLESS:
                self._guard(twin, use)
        elif use is Use.MOVE:
            self._copy(twin, follow=False)
        elif use not in (Use.LOOK, Use.CREATE):
            self._list(path)
            if use in (Use.REMOVE, Use.OVERWRITE):
                self._hollow.discard(path)
            self._fill(path)

    def _guard(self, path: str, use: Use) -> None:
        nearest = max((f for f in self._may_write if files.is_under(path, f)), key=len, default="")
        if not self._may_write.get(nearest, True):
            if use is Use.CREATE and os.path.lexists(path):
                return  # It fails by itself, in the way that `mkdir -p` expects.
            if "__pycache__" not in path:
                self._refused.append(path)
            raise OSError(errno.EROFS, path)

    def _original(self, twin: str) -> str | None:
        return twin[len(self.root) :] if files.is_under(twin, self.root) else None

    def _resolve(self, twin: str, follow: bool = True) -> str:
        """Walk a path as the kernel is about to, making each entry on the way."""
        here, links = self.root if files.is_under(twin, self.root) else "", 0
        ahead = [name for name in reversed(twin[len(here) :].split("/")) if name]
        while ahead and links <= _MAX_LINKS:
            name = ahead.pop()
            if name == "..":
                here = here.rpartition("/")[0]
            elif name not in ("", "."):
                step = f"{here}/{name}"
                if self._original(here) in self._unlisted:
                    self._place(step[len(self.root) :])
                if (ahead or follow) and not step.startswith(_NOT_FILES) and os.path.islink(step):
                    target = os.readlink(step)
                    ahead += reversed(target.split("/"))
                    here, links = "" if target[0] == "/" else here, links + 1
                else:
                    here = step
        return here

    def _place(self, path: str) -> None:
        if path in self._decided:
            return
        self._decided.add(path)
        try:
            status = os.lstat(path)
        except OSError:
            return
        twin = self.root + path
        if files.is_under(path, os.path.dirname(self.root)) or self.leftovers.is_dropped(path):
            return
        if stat.S_ISLNK(status.st_mode):
            target = os.readlink(path)
            is_moved = target[0] == "/" and not target.startswith(_NOT_FILES)
            os.symlink(self.root + target if is_moved else target, twin)
            os.utime(twin, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)
        elif stat.S_ISDIR(status.st_mode):
            os.mkdir(twin, status.st_mode | stat.S_IRWXU)
            if not git.borrow_objects(path, twin):
                self._unlisted.add(path)
        elif stat.S_ISREG(status.st_mode):
            date = LONG_AGO if self.leftovers.is_outdated(path) else status.st_mtime_ns
            with open(twin, "xb", buffering=0) as file:
                file.truncate(status.st_size)
            os.chmod(twin, status.st_mode & 0o777 | stat.S_IWUSR)
            os.utime(twin, ns=(date, date))
            self._hollow.add(path)
            if git.is_adapted(path):
                self._fill(path)
        if path.endswith("/.git"):
            git.hide_changes(os.path.dirname(path), self._copy_of, self.leftovers.is_outdated)

    def _list(self, path: str) -> None:
        if path in self._unlisted:
            for name in os.listdir(path or "/"):
                self._place(f"{path}/{name}")
            self._unlisted.remove(path)

    def _fill(self, path: str) -> None:
        if path in self._hollow:
            twin = self.root + path
            date = os.stat(twin).st_mtime_ns
            shutil.copyfile(path, twin)
            if git.is_adapted(path):
                git.adapt(Path(twin), self.root)
            os.utime(twin, ns=(date, date))
            self._hollow.remove(path)
            self.read.add(path)

    def _copy_of(self, path: str) -> str:
        self._copy(self.root + path)
        return self.root + path

    def _copy(self, twin: str, follow: bool = True) -> None:
        """Make a file or a whole folder real."""
        ahead, done = [twin], set()
        while ahead:
            twin = self._resolve(ahead.pop(), follow)
            path = self._original(twin)
            if path and path not in done and (follow or not os.path.islink(twin)):
                done.add(path)
                # What cannot be read is missed only by a build that asks for it.
                with suppress(PermissionError):
                    self._list(path)
                    self._fill(path)
                    if os.path.isdir(twin):
                        inside = (f"{twin}/{name}" for name in os.listdir(twin))
                        ahead += (p for p in inside if not follow or self._is_wanted(p))

    def _is_wanted(self, twin: str) -> bool:
        return not sources.is_environment(Path(twin[len(self.root) :]))

    def _copy_in_advance(self, project: Path, repository: Path) -> None:
        """Unwatched, a build gets the project, its repository, and the neighbours that it names."""
        wanted: Iterable[str | Path] = [
            project,
            *git.contents(repository),
            *_named_neighbours(project, [*self.leftovers.sources, *sources.build_files(project)]),
        ]
        for path in wanted:
            self._copy(f"{self.root}{path}")
        for path in self._hollow:
            os.unlink(self.root + path)


def _named_neighbours(project: Path, texts: Iterable[Path]) -> Iterator[Path]:
    names: set[bytes] = set()
    for text in texts:
        with suppress(OSError):
            names.update(re.findall(rb"""(?<=[/"'])[^/"'\s)]+""", text.read_bytes()))
            names.update(re.findall(rb"""(?<=[/"'])[^/"'\n]+(?=[/"'])""", text.read_bytes()))
    for folder in project.parents[:-1]:
        with suppress(OSError):
            entries = [entry for entry in folder.iterdir() if entry not in project.parents]
            yield from (entry for entry in entries if os.fsencode(entry.name) in names)
