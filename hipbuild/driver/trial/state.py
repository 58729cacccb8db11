"""What the compilers of a trial build share, and what they do alike."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from hipbuild import files
from hipbuild.driver import TRIAL
from hipbuild.errors import HipBuildError, exit_status

#: Every placeholder holds this, and prints it if it is run.
MARK = "hipbuild: this program was only checked, and cannot run"
#: How a compiler says that it did not find a header.
MISSING_HEADER = re.compile(r"fatal error: (?:'(.+)' file not found|(.+): No such file)")

_MAX_MISSING_HEADERS = 20
_MAX_PROBE_SIZE = 8 * 1024
_OF_A_PROBE = re.compile(r"cmTC_|/CMake(Scratch|Tmp)/|/CompilerId|/meson-private/|/conftest\b")
_OF_A_TARGET = re.compile(r"CMakeFiles/[^/]+\.dir/|\.p/")

#: Is given more options for the compiler, and returns its status.
Action = Callable[[Sequence[str]], int]


class Note(NamedTuple):
    """How one compilation or link went."""

    cwd: str
    #: The source, or the output of a link.
    subject: str
    #: `device` or `host` for a source, and else `link`.
    kind: str
    #: What each failed attempt printed. Later ones had empty files for the missing headers.
    failures: list[str]
    #: The project's files that it reaches, if they are known.
    reached: list[str]


class Trial:
    """The folder that holds a trial build, and is deleted after it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.mirror = folder / "mirror"
        self.temporary = folder / "tmp"
        self.placeholder = folder / "placeholder.o"
        #: Appears when the build runs a placeholder.
        self.was_run = folder / "was-run"
        #: If this exists, the host compiler makes real objects.
        self.builds_host_code = folder / "builds-host-code"
        self._notes = folder / "notes"

    @classmethod
    def enter(cls) -> Trial:
        """The compilers that this process starts will do their usual work."""
        os.environ["LC_ALL"] = "C"
        return cls(Path(os.environ.pop(TRIAL)))

    def notes(self) -> list[Note]:
        return [Note(*json.loads(path.read_bytes())) for path in self._notes.glob("*.json")]

    def note(
        self, subject: str, kind: str, failures: list[str], reached: Sequence[str] = ()
    ) -> None:
        note = Note(os.getcwd(), subject, kind, failures, list(reached))
        files.write(self._notes / f"{files.digest(note)}.json", json.dumps(note).encode())

    def is_probe(self, sources: Sequence[str], output: str) -> bool:
        """Whether a command tests the compiler: by its place, or as a small program of no tree."""
        path = os.path.abspath(output or "a.out")
        paths = (path, *map(os.path.abspath, sources))
        places = "\0".join(path.partition(str(self.folder))[2] for path in paths)
        if _OF_A_PROBE.search(places.replace(self._project(), "")) or path.startswith("/dev/"):
            return True
        if not sources or _OF_A_TARGET.search(output):
            return False
        is_thrown_away = files.is_under(path, str(self.temporary))
        return all(
            not os.path.isfile(source)
            or (_stands_alone(source) and (is_thrown_away or not self._is_original(source)))
            for source in sources
        )

    def _project(self) -> str:
        return f"/mirror{os.readlink(self.folder / 'project')}"

    def _is_original(self, source: str) -> bool:
        path = os.path.realpath(source)
        original = path.removeprefix(str(self.mirror))
        return os.path.exists(original) and not files.is_under(original, str(self.folder))

    def stand_in_for(self, output: str) -> None:
        """Write a placeholder, which must never outlive the trial."""
        if not files.is_under(os.path.realpath(output), str(self.folder)):
            raise HipBuildError(
                f"the build writes {output}, which is outside its own folder",
                "With --compile, name every output by a path relative to the project.",
            )
        files.write(Path(output), self.placeholder.read_bytes())

    def examine(self, compile_: Action) -> list[str]:
        """Return what a file's errors are, those after a missing header included."""
        failures: list[str] = []
        with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
            while len(failures) <= _MAX_MISSING_HEADERS:
                status, said = captured(compile_, ["-idirafter", folder] if failures else [])
                if not status:
                    break
                failures.append(said)
                names = ("".join(groups) for groups in MISSING_HEADER.findall(said))
                paths = {os.path.normpath(os.path.join(folder, name)) for name in names}
                new = [p for p in paths if files.is_under(p, folder) and not os.path.exists(p)]
                if not new:
                    break
                for path in new:
                    files.write(Path(path), b"")
        return failures

    def link(self, link: Action, inputs: Sequence[str], output: str) -> int:
        """Link for real. Placeholders define nothing, so with those no symbol can be missed."""
        if not any(map(_holds_placeholder, inputs)):
            return link([])
        status, said = captured(link, ["-Wl,--unresolved-symbols=ignore-all"])
        if status:
            self.note(output, "link", [said])
            self.stand_in_for(output)
        return 0


def captured(action: Action, options: Sequence[str]) -> tuple[int, str]:
    """Return an action's status, and what it and the programs that it ran said."""
    saved = os.dup(2)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 2)
        try:
            status = exit_status(lambda: action(options))
        finally:
            sys.stderr.flush()
            os.dup2(saved, 2)
            os.close(saved)
        if status == 130:
            raise KeyboardInterrupt
        log.seek(0)
        return status, log.read().decode(errors="replace")


def _stands_alone(source: str) -> bool:
    is_small = os.path.getsize(source) <= _MAX_PROBE_SIZE
    return is_small and not re.search(rb'#\s*include\s*"', Path(source).read_bytes())


def _holds_placeholder(word: str) -> bool:
    if word.startswith("@"):  # A list of inputs, which only a build's own long links need.
        return True
    return os.path.isfile(word) and MARK.encode() in Path(word).read_bytes()
