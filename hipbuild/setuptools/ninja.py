"""Writing and running a ninja file in which every path and argument stays text."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import ninja

from hipbuild import files, process
from hipbuild.errors import HipBuildError

_RULES = """\
ninja_required_version = 1.10
pipe = |
rule run
  command = $line
  description = $title
rule compile
  command = $line
  description = $title
  depfile = $headers
  deps = gcc
"""


class Edge(NamedTuple):
    title: str
    command: Sequence[str]
    output: str
    inputs: Sequence[str]
    depfile: str = ""
    # Changes whenever the output has to be remade for a reason that ninja cannot see.
    stamp: str = ""


def build(
    edges: Sequence[Edge], folder: Path, jobs: int, force: bool, environment: Mapping[str, str]
) -> None:
    lines = [f"builddir = {_value(str(folder))}", _RULES]
    for edge in edges:
        rule = "compile" if edge.depfile else "run"
        lines += [
            f"build {_path(edge.output)}: {rule} {' '.join(map(_path, edge.inputs))}",
            f"  line = {_value(shlex.join(edge.command))} # {edge.stamp}",
            f"  title = {_value(edge.title)}",
            f"  headers = {_value(edge.depfile)}",
        ]
    script = folder / "build.ninja"
    # Two builds in one folder would write the same objects.
    with files.locked(folder / "lock"):
        files.update(script, os.fsencode("\n".join(lines) + "\n"))
        for edge in edges if force else ():
            Path(edge.output).unlink(missing_ok=True)
        program = os.path.join(ninja.BIN_DIR, "ninja")
        process.call([program, "-f", script, "-j", str(jobs)], env=environment)


def _value(text: str) -> str:
    if "\n" in text or "\r" in text:
        raise HipBuildError(
            f"a path or compiler argument holds a line break, which ninja cannot pass: {text!r}",
            "Remove it. Output captured from a command usually needs .strip().",
        )
    return text.replace("$", "$$")


def _path(path: str) -> str:
    return re.sub(r"[ :]", r"$\g<0>", _value(path)).replace("|", "${pipe}")
