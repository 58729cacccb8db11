"""Running other programs, so that none outlives an interrupted build."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hipbuild.errors import HipBuildError, ToolFailed

Command = Sequence[str | os.PathLike[str]]
CAPTURED = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}

# What one compiler needs for a file that includes PyTorch's headers.
_MEMORY_PER_JOB = 2.5 * 1024**3


@contextmanager
def start(command: Command, **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Start a program. If the block is left by an exception, interrupt it and wait for it."""
    try:
        child = subprocess.Popen(command, **options)
    except (FileNotFoundError, PermissionError) as error:
        raise HipBuildError(
            f"cannot run {command[0]}: {error.strerror}", "Check its name, and PATH."
        ) from None
    with child:
        try:
            yield child
        except BaseException:
            # Unlike SIGKILL, this lets make and pip stop the programs that they started.
            child.send_signal(signal.SIGINT)
            try:
                child.wait(timeout=10)
            except subprocess.TimeoutExpired:
                child.kill()
            raise


def call(command: Command, **options: Any) -> None:
    """Run a program that prints its own errors."""
    with start(command, **options) as child:
        status = child.wait()
    if status:
        raise ToolFailed(f"{os.path.basename(command[0])} failed with status {status}", status)


def capture(command: Command, **options: Any) -> tuple[int, str]:
    """Run a program, and return its status and all that it printed."""
    with start(command, **(CAPTURED | options)) as child:
        output = child.communicate()[0]
    return child.returncode, os.fsdecode(output)


def default_jobs() -> int:
    """Return how many compilers fit the cores and the memory, a container's limits included."""
    cores: float = len(os.sched_getaffinity(0))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if limit := _cgroup_numbers("memory.max"):
        memory = min(memory, limit[0])
    if len(quota := _cgroup_numbers("cpu.max")) == 2:
        cores = min(cores, quota[0] / quota[1])
    return max(1, int(min(cores, memory / _MEMORY_PER_JOB)))


def _cgroup_numbers(name: str) -> list[int]:
    try:
        with open(f"/sys/fs/cgroup/{name}") as file:
            return [int(word) for word in file.read().split() if word.isdigit()]
    except OSError:
        return []
