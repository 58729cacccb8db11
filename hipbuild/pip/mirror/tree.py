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
from hipbuild.errors import diagnostic, say
from hipbuild.pip.mirror import git, watch
from hipbuild.pip.mirror.leftovers import LONG_AGO, Leftovers
from hipbuild.pip.mirror.watch import Use

_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_ON_THE_NAME = (Use.CREATE, Use.REMOVE, Use.MOVE)
_HARMLESS = (Use.LOOK, Use.STAT, Use.READ, Use.LINK_TO)
_READ_BY_PIP = ("pyproject.toml", "setup.py", "setup.cfg")
_MAX_LINKS = 40
# The most that is copied of one folder outside the project, which the build may not even need.
_MAX_SIZE, _MAX_FILES = 256 * 1024**2, 20_000
# Variables by which a user sends a tool's own files somewhere, which may be inside the project.
_FOR_TOOLS = re.compile(r"CACHE|TMP|TEMP|HOME$")


class Mirror:
    """Paths are those of the originals, unless they are called twins."""

    def __init__(
        self, project: Path, root: Path, without: Set[str] = frozenset(), is_sealed: bool = False
    ) -> None:
        """A build in a sealed mirror can change no file outside the folder that holds `root`."""
        self.root = str(root)
        self.project = Path(f"{root}{project}")
        self.leftovers = Leftovers(project, without)
        self._filled: set[str] = set()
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
        if is_sealed:
            self._may_write = {"/": False, "/dev": True, "/proc": True, str(root.parent): True}
        root.mkdir(parents=True)
        self._resolve(str(self.project))
        if watch.is_available():
            # pip reads these unwatched, and so would a compiler's server that is already running.
            for path in (*(project / name for name in _READ_BY_PIP), *self.leftovers.sources):
                self._copy(f"{root}{path}")
        else:
            self._copy_in_advance(project, repository)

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

    def reused(self) -> set[str]:
        """Return the binaries, compiled from the project's files, that the build took as found."""
        taken: Iterable[str] = self._filled
        if not watch.is_available():
            libraries = (path for path in taken if path.endswith(".so") and self.has(path))
            taken = (
                path for path in libraries if os.lstat(self.root + path).st_mtime_ns == LONG_AGO
            )
        return set(filter(self.leftovers.is_made_here, taken))

    def seen(self, suffix: str) -> list[Path]:
        """Return the files of one kind that the build has come across."""
        named = (path for path in self._decided if path.endswith(suffix))
        return sorted(Path(path) for path in named if os.path.isfile(path))

    def refused(self) -> list[str]:
        """Return the paths that the build was kept from changing."""
        return list(dict.fromkeys(self._refused))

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
            return
        if use is Use.OVERWRITE or (path in self._hollow and not os.path.lexists(twin)):
            self._hollow.discard(path)
        if use is Use.MOVE:
            self._copy(twin, follow=False)
        elif use is Use.STAT:
            # Filling changes a file's ctime, which a compiler's cache would take for an edit.
            if path in self._hollow and _may_be_included(path):
                self._fill(path)
        elif use not in (Use.LOOK, Use.CREATE):
            self._list(path)
            if use is not Use.REMOVE:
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
        twin = self.root + path
        if path in self._hollow and os.path.lexists(twin):
            date = os.stat(twin).st_mtime_ns
            shutil.copyfile(path, twin)
            if git.is_adapted(path):
                git.adapt(Path(twin), self.root)
            os.utime(twin, ns=(date, date))
            self._hollow.remove(path)
            self._filled.add(path)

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
        path = twin[len(self.root) :]
        return not sources.is_environment(Path(path)) and (not os.path.islink(path) or _fits(path))

    def _copy_in_advance(self, project: Path, repository: Path) -> None:
        """Unwatched, a build gets the project, its repository, and the neighbours that it names."""
        texts = [*self.leftovers.sources, *sources.build_files(project), *project.glob("*.py")]
        neighbours = filter(_fits, map(str, _named_neighbours(project, texts)))
        for path in (project, *neighbours):
            self._copy(f"{self.root}{path}")
        for path in git.contents(repository):
            self._copy(f"{self.root}{path}", follow=False)
        for path in self._hollow:
            os.unlink(self.root + path)


def _may_be_included(path: str) -> bool:
    is_bare = not os.path.splitext(path)[1]
    return path.endswith(sources.SUFFIXES) or (is_bare and os.path.getsize(path) < 64 * 1024)


def _fits(folder: str) -> bool:
    size = 0
    paths = (f"{top}/{name}" for top, _, names in os.walk(folder) for name in names)
    for count, path in enumerate(paths):
        with suppress(OSError):
            size += os.lstat(path).st_size
        if size > _MAX_SIZE or count > _MAX_FILES:
            say(diagnostic(folder, "warning", "this folder is too large to be shown to the build"))
            return False
    return True


def _named_neighbours(project: Path, texts: Iterable[Path]) -> Iterator[Path]:
    names: set[bytes] = set()
    for text in texts:
        with suppress(OSError):
            names.update(re.findall(rb"""(?<=[/"'])[^/"'\s)]+""", text.read_bytes()))
            names.update(re.findall(rb"""(?<=[/"'])[^/"'\n]+(?=[/"'])""", text.read_bytes()))
    for folder in project.parents[:-1]:
        with suppress(OSError):
            entries = [entry for entry in folder.iterdir() if not project.is_relative_to(entry)]
            yield from (entry for entry in entries if os.fsencode(entry.name) in names)
