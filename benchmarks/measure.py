"""Timing commands, and comparing the times with a target."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hipbuild import HipBuildError
from hipbuild.pip import internals

ARCH = "gfx942"
HIPBUILD = (sys.executable, "-m", "hipbuild")


class Time(NamedTuple):
    cpu: float
    wall: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s CPU, {self.wall:.2f} s wall"


class Result(NamedTuple):
    what: str
    details: str
    value: float
    limit: float
    is_floor: bool = False

    @property
    def is_met(self) -> bool:
        return self.value >= self.limit if self.is_floor else self.value <= self.limit

    def __str__(self) -> str:
        target = f"at {'least' if self.is_floor else 'most'} {self.limit:g}"
        verdict = "met" if self.is_met else "MISSED"
        return f"{self.what}: {self.value:.3g} ({target}: {verdict})\n    {self.details}"


def timed(action: Callable[[], object]) -> Time:
    """Time this process and its children together."""

    def cpu() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    start = Time(cpu(), time.monotonic())
    action()
    return Time(cpu() - start.cpu, time.monotonic() - start.wall)


def median(times: Sequence[Time]) -> Time:
    return Time(*map(statistics.median, zip(*times, strict=True)))


def medians(actions: Sequence[Callable[[], object]], rounds: int) -> list[Time]:
    """Time actions in turn, so that a change in the machine's load affects them alike."""
    times = [[timed(action) for action in actions] for _ in range(rounds)]
    return list(map(median, zip(*times, strict=True)))


def run(*command: object, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        sys.exit(f"{command} failed:\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}")
    return result.stdout + result.stderr


def with_empty_caches(folder: Path) -> dict[str, str]:
    skipped = ("HIPBUILD_", "CCACHE_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(skipped)}
    caches = {"HIPBUILD_CACHE_DIR": str(folder / "cache"), "CCACHE_DIR": str(folder / "ccache")}
    return {**inherited, **caches, "PYTORCH_ROCM_ARCH": ARCH, "HIP_PLATFORM": "amd"}


def unpack(requirement: str, folder: Path) -> Path:
    """Download a package's source into a new folder."""
    folder.mkdir()
    found = []

    def fetch_and_stop(pip: internals.Pip) -> None:
        found.append(pip.fetch(next(pip.packages()), folder))
        raise HipBuildError("only the source is wanted")

    with suppress(HipBuildError):
        internals.run("wheel", ["--quiet", requirement], fetch_and_stop, fetch_and_stop)
    assert found and found[0], f"{requirement} has no source"
    return found[0]
