"""Making results in the cache, each only if it has none for the present inputs.

A product appears whole and is never changed, so processes may race or be killed, and a library
that is loaded stays as it is.
"""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hipbuild import files
from hipbuild.build import graph
from hipbuild.build.graph import Edge
from hipbuild.build.runner import Runner
from hipbuild.cache import read_record, write_record
from hipbuild.errors import HipBuildError, say
from hipbuild.record import facts
from hipbuild.record.facts import Record

#: Stands in commands for the folder that they write to. No real path can hold it.
OUTPUT = "/\0output"


class BuildFailed(HipBuildError, RuntimeError):
    """Holds the compiler's messages. Code that was written for torch catches RuntimeError."""


def obtain(edges: Sequence[Edge], runner: Runner, verbose: bool) -> Path:
    """Return the product of the last edge."""
    made: dict[str, str] = {}

    def make(edge: Edge) -> None:
        edge = edge._replace(command=[made.get(word, word) for word in edge.command])
        entry = runner.cache.entry("modules", edge.key)
        with files.locked(entry / "lock"):
            name, record = read_record(entry / "record") or ("", ())
            if not name or not runner.present().holds(Record(*record)):
                name = _run(edge, entry, runner, verbose)
        made[edge.output] = str(entry / name)

    for stage in graph.stages(edges):
        runner.each(stage, make)
    return Path(made[edges[-1].output])


def _run(edge: Edge, entry: Path, runner: Runner, verbose: bool) -> str:
    """Return the product's name in the entry."""
    with tempfile.TemporaryDirectory(dir=entry, prefix="work-") as work:
        output = Path(edge.output.replace(OUTPUT, work))
        command = [word.replace(OUTPUT, work) for word in edge.command]
        if verbose:
            say(shlex.join(command))
        status, messages, record = runner.run(
            edge._replace(command=command, output=str(output)), [work]
        )
        if status:
            raise BuildFailed(f"{edge.title[0].lower()}{edge.title[1:]} failed:\n{messages}")
        if messages:
            say(messages.rstrip())
        # The loader knows a library by its path, so other content must have another path.
        product = entry / files.content_digest(output) / output.name
        product.parent.mkdir(exist_ok=True)
        output.replace(product)
    if record.gap and verbose:
        say(f"hipbuild: {output.name} is not cached: {record.gap}")
    name = f"{product.parent.name}/{product.name}"
    whole = {facts.CONTENT + str(product): product.parent.name}
    write_record(entry / "record", (name, tuple(record.plus(Record(whole)))))
    return name
