"""How far a build has come, for when its output is hidden."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from hipbuild import journal, terminal
from hipbuild.errors import say

# Seconds between plain lines: at the least, and at the most, since CI ends a job that is silent.
_BRISK, _PATIENT = 10, 60
_LEAST_FOR_PACKAGE = 10

_STEP = re.compile(r"\[(?:(\d+/\d+)| *(\d+%))\] (.*)")
_COMPILING = re.compile(r"(?:Building|Compiling)(?: \S+ object)? (.+?)(?:\.o)?$")
_OBJECT_FOLDER = re.compile(r"(?:.*/)?CMakeFiles/[^/]+\.dir/|.*\.p/")
_COMMAND = re.compile(r"\s-c\s(?:.*?\s)??([^\s-]\S*\.(?:c|cc|cpp|cxx|cu|hip))(?:\s|$)")


class Progress:
    """Learns of hipbuild's own programs from the journal, and of others from their output."""

    def __init__(self, package: str, project: Path) -> None:
        self.package = package
        self._project = f"{project}/"
        self._notes = journal.Notes()
        self._total = 0
        self._done: set[str] = set()
        self._running: dict[str, str] = {}
        self._steps = self._mentioned = ""

    def hear(self, line: str) -> None:
        line = terminal.without_colour(line)
        if step := _STEP.match(line):
            self._steps = f"{step[1]} steps" if step[1] else step[2]
            line = step[3]
        if named := (step and _COMPILING.match(line)) or _COMMAND.search(line):
            self._mentioned = _OBJECT_FOLDER.sub("", named[1], count=1)
        elif step:
            self._mentioned = "linking" if line.startswith("Linking") else ""

    def state(self) -> tuple[str, str]:
        """Return how much is done and what is being done, each only if it is known."""
        for kind, *words in self._notes.read():
            if kind == "planned":
                self._total, self._done = int(words[0]), set()
            elif kind == "began":
                self._running[words[0]] = words[1]
            elif kind == "ended":
                self._done.update(words)
                for output in words:
                    self._running.pop(output, None)
        done = len(self._done)
        if self._total and done <= self._total:
            count = f"{done}/{self._total} files"
        else:
            count = self._steps or (f"{done} file{'s' * (done > 1)} done" if done else "")
        file = next(reversed(self._running.values()), self._mentioned)
        # A path in the mirror ends with that of its original.
        return count, file.rpartition(self._project)[2]


class Display:
    """One line that is rewritten on a terminal, and elsewhere a plain line now and then."""

    def __init__(
        self, progress: Progress, may_rewrite: bool, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.progress = progress
        self._rewrites = may_rewrite and terminal.can_rewrite(sys.stderr)
        self._clock = clock
        self._start = self._said_at = clock()
        self._said = ("", "")
        self._drawn = ""

    def update(self, output: Iterable[str]) -> None:
        for line in output:
            self.progress.hear(line)
        state, now = self.progress.state(), self._clock()
        elapsed = "{}:{:02}".format(*divmod(int(now - self._start), 60))
        if self._rewrites:
            # Some terminals wrap as soon as the last column is filled.
            room = terminal.columns(sys.stderr) - 1
            self._draw(_fitted(self.progress.package, *state, elapsed, room))
            return
        pause = _PATIENT if state == self._said else _BRISK if any(self._said) else 0
        if now - self._said_at >= pause:
            self._said, self._said_at = state, now
            say(terminal.printable(f"hipbuild: {_line(self.progress.package, *state, elapsed)}"))

    def clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        if line != self._drawn:
            self._drawn = line
            # With the cursor at its start, a line that a resize has wrapped is still erased whole.
            sys.stderr.write(f"\r{line}\033[J\r")
            sys.stderr.flush()


def _line(package: str, count: str, file: str, elapsed: str) -> str:
    return f"{package} [{elapsed}] {', '.join(filter(None, [count, file])) or 'building'}"


def _fitted(package: str, count: str, file: str, elapsed: str, room: int) -> str:
    """Give up the file's folder first, then some of the package's name, then the file's."""
    package, file = terminal.printable(package), terminal.printable(file)
    if terminal.width(_line(package, count, file, elapsed)) > room:
        file = os.path.basename(file)
    others = terminal.width(_line("", count, file, elapsed))
    package = terminal.shortened(package, max(room - others, _LEAST_FOR_PACKAGE))
    return terminal.shortened(_line(package, count, file, elapsed), room)
