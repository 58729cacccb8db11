"""Bringing the files in a build folder up to date."""

from __future__ import annotations

import itertools
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from hipbuild import files, journal
from hipbuild.build import graph
from hipbuild.build.graph import Edge
from hipbuild.build.runner import Runner
from hipbuild.cache import read_record, write_record
from hipbuild.errors import ToolFailed, diagnostic
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record


def update(edges: Sequence[Edge], folder: Path, runner: Runner, force: bool) -> None:
    """Run the edges whose records, which are kept in `folder`, no longer hold."""
    counter = itertools.count(1)
    stale: set[str] = set()

    def make(edge: Edge) -> None:
        path = _record_path(folder, edge)
        path.unlink(missing_ok=True)
        Path(edge.output).parent.mkdir(parents=True, exist_ok=True)
        with journal.compiling(edge.source, edge.output) if edge.source else nullcontext():
            status, messages, record = runner.run(edge)
        if status:
            messages = f"FAILED: {shlex.join(edge.command)}\n{messages}"
        elif record.gap:
            messages += diagnostic("", "note", f"every build does this again: {record.gap}") + "\n"
        _print(f"[{next(counter)}/{len(stale)}] {edge.title}\n{messages}")
        if status:
            raise ToolFailed("the build failed; the cause is above", status)
        record = record.plus(runner.present().of([facts.STAMP + edge.output]))
        write_record(path, (edge.key, tuple(record)))

    # Two builds in one folder would write the same objects.
    with files.locked(folder / "lock"):
        present = runner.present()
        for edge in edges:
            needs_stale = not stale.isdisjoint(edge.command)
            if force or needs_stale or not _is_current(folder, edge, present):
                stale.add(edge.output)
        current = (edge.output for edge in edges if edge.source and edge.output not in stale)
        journal.note("ended", *map(os.path.abspath, current))
        if not stale:
            _print("hipbuild: no work to do\n")
        for stage in graph.stages([edge for edge in edges if edge.output in stale]):
            runner.each(stage, make)


def _is_current(folder: Path, edge: Edge, present: Present) -> bool:
    key, record = read_record(_record_path(folder, edge)) or ("", ())
    return key == edge.key and present.holds(Record(*record))


def _record_path(folder: Path, edge: Edge) -> Path:
    return folder / files.digest(edge.output)


def _print(text: str) -> None:
    # A path need not be valid text.
    sys.stdout.write(text.encode(errors="backslashreplace").decode())
    sys.stdout.flush()
