"""What the processes of one build tell each other: what is compiled, and what was said."""

from __future__ import annotations

import json
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from hipbuild import files
from hipbuild.errors import say

_VARIABLE = "_HIPBUILD_JOURNAL"

Event = Literal["compiled", "cached"]
#: planned COUNT: so many sources are to be built.
#: began OUTPUT SOURCE, ended OUTPUT...: the work on some of them.
#: route ROUTE...: the routes that files have taken.
Note = Literal["planned", "began", "ended", "route"]


class Journal:
    """Open for the length of a build. Its processes find it through a variable."""

    def __init__(self, folder: Path, is_outermost: bool) -> None:
        self.is_outermost = is_outermost
        self._log = folder / "events"
        self._start = time.monotonic()
        self._earlier = len(self._events())

    def _events(self) -> list[str]:
        return self._log.read_text().split() if self._log.exists() else []

    def counts(self) -> Counter[str]:
        return Counter(self._events()[self._earlier :])

    def messages(self) -> list[str]:
        """Return what `say_once` printed, for when another program has hidden it."""
        said = sorted(self._log.parent.glob("*.said"), key=os.path.getmtime)
        return [os.fsdecode(path.read_bytes()) for path in said]

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start


class Notes:
    """Reads what is noted from now on."""

    def __init__(self) -> None:
        folder = _folder()
        self._path = folder and folder / "notes"
        self._offset = 0
        self.read()

    def read(self) -> list[list[str]]:
        """Return the notes since the last call, each as its kind and its words."""
        if not (self._path and self._path.exists()):
            return []
        with self._path.open("rb") as file:
            file.seek(self._offset)
            lines = [line for line in file if line.endswith(b"\n")]
        self._offset += sum(map(len, lines))
        notes = []
        for line in lines:
            with suppress(ValueError):  # A full disk may have cut it short.
                notes.append(json.loads(line))
        return notes


def summary(counts: Counter[str], targets: Sequence[str], seconds: float) -> str:
    total = counts.total()
    return (
        f"hipbuild: built {total} file{'' if total == 1 else 's'} "
        f"({counts['cached']} from the cache) for {', '.join(targets)} in {seconds:.1f} s"
    )


@contextmanager
def opened() -> Iterator[Journal]:
    """Start a journal, or join that of the build which this one is a part of."""
    outer = _folder()
    if outer and outer.is_dir():
        yield Journal(outer, is_outermost=False)
        return
    with tempfile.TemporaryDirectory(prefix="hipbuild-", ignore_cleanup_errors=True) as folder:
        os.environ[_VARIABLE] = folder
        try:
            yield Journal(Path(folder), is_outermost=True)
        finally:
            os.environ.pop(_VARIABLE, None)


def record(event: Event) -> None:
    if folder := _folder():
        with suppress(OSError), (folder / "events").open("a") as log:
            log.write(event + "\n")


def note(kind: Note, *words: str) -> None:
    if folder := _folder():
        with suppress(OSError), (folder / "notes").open("ab", buffering=0) as log:
            log.write(json.dumps([kind, *words]).encode() + b"\n")


@contextmanager
def compiling(source: str, output: str) -> Iterator[None]:
    """Note the work on a file. It counts once, however many processes do so."""
    output = os.path.abspath(output)
    note("began", output, source)
    try:
        yield
    finally:
        note("ended", output)


def say_once(text: str, topic: str = "") -> None:
    """Print a message, unless this build has already printed one on the same topic."""
    if folder := _folder():
        try:
            with (folder / f"{files.digest(topic or text)}.said").open("xb") as said:
                said.write(os.fsencode(text))
        except FileExistsError:
            return
        except OSError:
            pass  # The build that kept the journal has ended.
    say(text)


def _folder() -> Path | None:
    return Path(os.environ[_VARIABLE]) if os.environ.get(_VARIABLE) else None
