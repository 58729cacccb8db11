"""gcc or clang in a trial build."""

from __future__ import annotations

import os
import re
import signal
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from hipbuild import process
from hipbuild.driver.trial.state import Trial, captured
from hipbuild.errors import exit_status
from hipbuild.nvcc.request import LANGUAGES

_NO_OBJECT = {"-E", "-M", "-MM", "-S", "-fsyntax-only", "-###", "c-header", "c++-header"}
_NAMING_A_FILE = {"-o", "-MF", "-MT", "-MQ", "-include", "-imacros"}


def main() -> NoReturn:
    """Run as `COMPILER ARGUMENT...`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(exit_status(partial(_main, Trial.enter(), sys.argv[1:])))


def _main(trial: Trial, command: list[str]) -> int:
    pairs = list(pairwise(command))
    output = "".join([word for before, word in pairs if before == "-o"][-1:])
    inputs = [word for before, word in pairs if word[:1] != "-" and before not in _NAMING_A_FILE]
    sources = [word for word in inputs if os.path.splitext(word)[1] in LANGUAGES]
    if not inputs or not _NO_OBJECT.isdisjoint(command) or trial.is_probe(sources, output):
        return _run(command, [])
    is_wanted = sources and trial.builds_host_code.exists()
    if is_wanted and not captured(partial(_run, command), [])[0]:
        for source in sources:
            trial.note(source, "host", [])
        return 0
    for source in sources:
        alone = [word for word in command if word == source or word not in sources]
        trial.note(source, "host", trial.examine(partial(_run, [*alone, *_front_end(command[0])])))
    if "-c" in command:
        for source in sources:
            trial.stand_in_for(output or f"{Path(source).stem}.o")
        return 0 if sources else _run(command, [])
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as scratch:
        objects = {source: f"{scratch}/{index}.o" for index, source in enumerate(sources)}
        for path in objects.values():
            trial.stand_in_for(path)
        link = [part for word in command for part in _linked(word, objects)]
        return trial.link(partial(_run, link), [*inputs, *objects.values()], output or "a.out")


def _front_end(compiler: str) -> list[str]:
    # Three in four of gcc's calls on paths are to shorten them, and the mirror hears of each.
    is_gcc = re.search(r"gcc|(?<!clan)g\+\+", os.path.basename(os.path.realpath(compiler)))
    return ["-fsyntax-only", *(["-fno-canonical-system-headers"] if is_gcc else ())]


def _linked(word: str, objects: dict[str, str]) -> list[str]:
    return ["-x", "none", objects[word]] if word in objects else [word]


def _run(command: Sequence[str], options: Sequence[str]) -> int:
    # Open files are passed on for the sake of make's job server.
    with process.start([*command, *options], close_fds=False) as child:
        return child.wait()
