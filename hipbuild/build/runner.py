"""Running a graph's commands side by side, and learning what each result depends on."""

from __future__ import annotations

import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from hipbuild import files, process
from hipbuild.build.graph import Edge
from hipbuild.cache import Cache, read_record
from hipbuild.record.facts import Present, Record
from hipbuild.record.observer import Observer


class Ran(NamedTuple):
    status: int
    messages: str
    record: Record


class Runner:
    def __init__(self, cache: Cache, environment: Mapping[str, str], jobs: int) -> None:
        self.cache = cache
        self._environment = environment
        self._jobs = jobs
        self._children: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._is_interrupted = False

    def present(self) -> Present:
        return Present(self.cache, self._environment)

    def each(self, edges: Sequence[Edge], make: Callable[[Edge], None]) -> None:
        """Call `make` for edges that do not depend on each other. None starts after a failure."""
        failed = threading.Event()

        def unless_failed(edge: Edge) -> None:
            try:
                if not failed.is_set():
                    make(edge)
            except BaseException:
                failed.set()
                raise

        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                futures = [pool.submit(unless_failed, edge) for edge in edges]
                wait(futures)
            except BaseException:
                failed.set()
                self._interrupt()
                raise
        for future in futures:
            future.result()

    def run(self, edge: Edge, ignored: Iterable[str] = ()) -> Ran:
        """Run an edge's command. Nothing in the `ignored` folders is an input."""
        given = {path: files.stamp(path) for path in edge.inputs}
        with tempfile.TemporaryDirectory(prefix="hipbuild-") as scratch:
            if edge.describes_itself:
                path = Path(scratch, "record")
                command = [edge.command[0], f"--hipbuild-record={path}", *edge.command[1:]]
                status, messages = self._capture(command, self._environment)
                record = Record(*read_record(path) or ({}, {}, "it left no record"))
            else:
                observer = Observer(self.cache, edge.command[0], Path(scratch))
                environment = observer.watch(edge.command, self._environment)
                status, messages = self._capture(edge.command, environment)
                own = [edge.output, *ignored]
                record = observer.seen().record(own, self._environment, is_local=True)
        return Ran(status, messages, record.plus(self.present().of_files(given, is_local=True)))

    def _capture(self, command: Sequence[str], environment: Mapping[str, str]) -> tuple[int, str]:
        with process.start(command, env=environment, **process.CAPTURED) as child:
            with self._lock:
                if self._is_interrupted:
                    raise CancelledError
                self._children.add(child)
            output = child.communicate()[0]
        with self._lock:
            self._children.remove(child)
        return child.returncode, output.decode(errors="replace")

    def _interrupt(self) -> None:
        with self._lock:
            self._is_interrupted = True
            for child in self._children:
                child.send_signal(signal.SIGINT)
