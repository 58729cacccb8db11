"""What became of a suite's tests on one device, and what is wrong with that."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus.machine import Device
from corpus.plans import Cause, Plan, Suite


@dataclass(frozen=True)
class Result:
    test: str
    outcome: str
    message: str = ""
    launches: int = 0


@dataclass(frozen=True)
class Journal:
    """What plugins/corpus_journal.py has written."""

    results: list[Result]
    collected: int
    #: A test that started and did not end.
    unfinished: str | None

    @classmethod
    def read(cls, path: Path) -> Journal:
        results, collected, unfinished = {}, 0, None
        for entry in map(json.loads, path.read_text().splitlines()):
            collected, unfinished = entry.get("collected", collected), entry.get("started")
            if "outcome" in entry:
                results[entry["test"]] = Result(**entry)
        return cls(list(results.values()), collected, unfinished)


@dataclass(frozen=True)
class Run:
    suite: Suite
    device: Device
    journal: Journal

    def having(self, outcome: str) -> list[Result]:
        return [result for result in self.journal.results if result.outcome == outcome]

    @property
    def launching(self) -> int:
        """How many tests passed and launched a kernel. Only the simulator can tell."""
        return sum(result.launches > 0 for result in self.having("passed"))

    def failures(self, plan: Plan) -> Iterator[tuple[Result, Cause | None]]:
        for result in self.having("failed"):
            facts = self.device.name, result.test, result.message
            yield result, next((cause for cause in plan.causes if cause.explains(*facts)), None)

    def __str__(self) -> str:
        passed, failed, skipped = (len(self.having(o)) for o in ("passed", "failed", "skipped"))
        launching = f" ({self.launching} launched a kernel)" if self.device.simulator else ""
        counts = f"{passed} passed{launching}, {failed} failed, {skipped} skipped"
        return f"{self.device.name}, {self.suite.title}: {counts}"


def problems(plan: Plan, runs: Sequence[Run]) -> Iterator[str]:
    """Yield what fails a package's run."""
    for run in runs:
        if not run.having("passed") and not run.having("failed"):
            yield f"{run.device.name}, {run.suite.title}: no test ran"
        for result, cause in run.failures(plan):
            if not cause:
                yield f"{run.device.name}: no declared cause for {result.test}: {result.message}"
    for device in dict.fromkeys(run.device for run in runs):
        here = [run for run in runs if run.device == device]
        if device.simulator and not any(run.launching for run in here):
            yield f"{device.name}: no test that passed launched a kernel"
        elif not any(run.having("passed") for run in here):
            yield f"{device.name}: no test passed"
