"""The last line of a plain `cmake --build`, which no process of hipbuild's encloses.

Each compiler leaves a line in the toolkit, and CMake runs `main` when it has linked a target.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hipbuild import files, journal
from hipbuild.errors import say
from hipbuild.toolkit.build_trees import TRY_COMPILE
from hipbuild.toolkit.standin import Toolkit

_TALLY = "tally"


@contextmanager
def counting(toolkit: Toolkit, output: str) -> Iterator[None]:
    """Note what the block compiles, if the toolkit is in a build tree and nothing else will."""
    if not toolkit.is_fixed or TRY_COMPILE in output:
        yield
        return
    with journal.opened() as log:
        yield
        if log.is_outermost and (counts := log.counts()):
            end = time.time()
            with files.locked(toolkit.root / _TALLY), (toolkit.root / _TALLY).open("a") as tally:
                print(end - log.seconds, end, *counts.elements(), file=tally)


def main(toolkit: Toolkit, arguments: Sequence[str]) -> int:
    """Report what was compiled since the last report."""
    path = toolkit.root / _TALLY
    with files.locked(path):
        rows = [line.split() for line in path.read_text().splitlines()]
        path.write_bytes(b"")
    if rows:
        counts = Counter(event for row in rows for event in row[2:])
        spans = [(float(row[0]), float(row[1])) for row in rows]
        say(journal.summary(counts, toolkit.settings.arch, _covered(spans)))
    return 0


def _covered(spans: Sequence[tuple[float, float]]) -> float:
    """Return for how long any compiler ran. A build that failed may be resumed days later."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
