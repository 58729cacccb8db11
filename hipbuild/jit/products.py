"""Running a module's commands, each only if the cache lacks its result for the present inputs.

Unlike ninja, this goes by content alone, and builds in private folders. A product appears whole
and is never changed, so processes may race or be killed, and a loaded library stays as it is.
"""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from hipbuild import files, process
from hipbuild.cache import Cache, read_record, write_record
from hipbuild.compiler import portable
from hipbuild.errors import HipBuildError, say
from hipbuild.setuptools.ninja import Edge
from hipbuild.shadow import depfile

#: Stands in commands for the folder that they write to. No real path can hold it.
OUTPUT = "/\0output"


class BuildFailed(HipBuildError, RuntimeError):
    """Holds the compiler's messages. Code that was written for torch catches RuntimeError."""


class Maker(NamedTuple):
    cache: Cache
    environment: Mapping[str, str]
    verbose: bool

    def make_all(self, edges: Sequence[Edge], jobs: int) -> Path:
        """Make the objects side by side, and then the rest in order. Return the last product."""
        objects = [edge for edge in edges if edge.depfile]
        with ThreadPoolExecutor(jobs) as pool:
            products = pool.map(self._obtain, objects)
            made = {edge.output: str(path) for edge, path in zip(objects, products, strict=True)}
        for edge in edges[len(objects) :]:
            command = [made.get(word, word) for word in edge.command]
            made[edge.output] = str(self._obtain(edge._replace(command=command)))
        return Path(made[edges[-1].output])

    def _obtain(self, edge: Edge) -> Path:
        programs = filter(None, map(shutil.which, edge.command[:1]))
        key = files.digest(
            # Relative paths are resolved again whenever the inputs are checked.
            [word for word in edge.command if not word.startswith("-fdebug-prefix-map=")],
            edge.stamp,
            [portable.program_digest(self.cache, program) for program in programs],
            [os.environ.get(name) for name in portable.COMPILER_VARIABLES],
        )
        entry = self.cache.entry("modules", key)
        with files.locked(entry / "lock"):
            return _current(entry) or self._run(edge, entry)

    def _run(self, edge: Edge, entry: Path) -> Path:
        with tempfile.TemporaryDirectory(dir=entry, prefix="work-") as work:
            command = [word.replace(OUTPUT, work) for word in edge.command]
            if self.verbose:
                say(shlex.join(command))
            started = time.time_ns()
            status, messages = process.capture(command, env=self.environment)
            if status:
                raise BuildFailed(f"{edge.title[0].lower()}{edge.title[1:]} failed:\n{messages}")
            if messages:
                say(messages.rstrip())
            inputs = [path for path in edge.inputs if not path.startswith(OUTPUT)]
            if edge.depfile:
                listed = depfile.read(Path(edge.depfile.replace(OUTPUT, work)))
                inputs += (path for path in listed if not files.is_under(path, work))
            output = Path(edge.output.replace(OUTPUT, work))
            digest = _digest(output)
            # The loader knows a library by its path, so other content must have another path.
            product = entry / digest / output.name
            product.parent.mkdir(exist_ok=True)
            output.replace(product)
        read = {path: (files.stamp(path), _digest(Path(path))) for path in dict.fromkeys(inputs)}
        # A file that was saved during the build may not be what the compiler read.
        if all(stamp and stamp[-1] < started for stamp, _ in read.values()):
            write_record(entry / "record", (f"{digest}/{output.name}", read))
        return product


def _current(entry: Path) -> Path | None:
    name, read = read_record(entry / "record") or ("", {})
    product = entry / name
    is_current = _digest(product) == product.parent.name and all(
        files.stamp(path) == stamp or _digest(Path(path)) == digest
        for path, (stamp, digest) in read.items()
    )
    return product if is_current else None


def _digest(path: Path) -> str:
    return files.digest(path.read_bytes()) if path.is_file() else ""
