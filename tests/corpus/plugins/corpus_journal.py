"""A pytest plugin that picks a suite's tests and records each, so that a run outlives a fault.

The journal has a JSON object a line: a test's start, its result, or how many were collected.
"""

import hashlib
import importlib
import json
import random
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--corpus", type=json.loads, help="journal, seconds, leave_out and sample")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Journal(**config.getoption("corpus")))


class Journal:
    def __init__(
        self, journal: str, seconds: int, leave_out: list[str], sample: dict[str, int]
    ) -> None:
        self._path, self._seconds = Path(journal), seconds
        self._limits = dict.fromkeys(leave_out, 0) | sample
        self._result: dict[str, Any] = {}
        # The default action ends the process even inside a kernel, which a handler could not.
        signal.alarm(max(seconds, 300))

    def _write(self, **entry: object) -> None:
        with self._path.open("a") as file:
            print(json.dumps(entry), file=file)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._write(test=report.nodeid, outcome=report.outcome, message=_message(report))

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Any:
        self._write(collected=len(items))
        yield
        # A sample goes by the names alone, so it is the same in every run and on every target.
        names = sorted((item.nodeid for item in items), key=_scrambled)
        for pattern, limit in self._limits.items():
            dropped = set([name for name in names if re.search(pattern, name)][limit:])
            names = [name for name in names if name not in dropped]
        entries = map(json.loads, self._path.read_text().splitlines())
        wanted = set(names) - {entry["test"] for entry in entries if "outcome" in entry}
        items[:] = [item for item in items if item.nodeid in wanted]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._write(started=nodeid)
        self._result = {"test": nodeid, "outcome": "passed"}
        signal.alarm(self._seconds)
        # A test's inputs must not depend on where the run was resumed.
        random.seed(0)
        with suppress(ImportError):  # A script imports NumPy only once it is running.
            importlib.import_module("numpy.random").seed(0)
        if torch := sys.modules.get("torch"):
            torch.manual_seed(0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        launches: Any = dict(report.user_properties).get("launches", {})
        self._result["launches"] = sum(launches.values())
        if not report.passed and self._result["outcome"] != "failed":
            self._result |= {"outcome": report.outcome, "message": _message(report)}

    def pytest_runtest_logfinish(self) -> None:
        self._write(**self._result)
        signal.alarm(max(self._seconds, 300))


def _scrambled(name: str) -> bytes:
    return hashlib.sha256(name.encode()).digest()


def _message(report: pytest.TestReport | pytest.CollectReport) -> str:
    if crash := getattr(report.longrepr, "reprcrash", None):
        text = crash.message
    else:
        text = report.longreprtext.strip().rpartition("\n")[2]
    return " ".join(text.split())[:400]
