"""A pytest plugin, `-p kernel_launches`, that says how many tests ran a kernel on the simulator.

A pass proves little without it: packages skip their GPU tests, or fall back to the CPU, quietly.
"""

import os
import tempfile
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

TRACE = "HIPBUILD_SIMULATOR_TRACE"


def pytest_configure(config: pytest.Config) -> None:
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ[TRACE] = str(Path(folder.name, "launches"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    Path(os.environ[TRACE]).write_text("")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    trace = Path(os.environ[TRACE])
    try:
        return (yield)
    finally:
        item.user_properties.append(("launches", dict(Counter(trace.read_text().splitlines()))))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    terminalreporter.section("kernel launches")
    for outcome in ("passed", "failed"):
        reports = terminalreporter.stats.get(outcome, [])
        properties = [dict(getattr(report, "user_properties", [])) for report in reports]
        counts = [Counter(one.get("launches", {})) for one in properties]
        total: Counter[str] = sum(counts, Counter())
        terminalreporter.line(
            f"{sum(map(bool, counts))} of {len(counts)} {outcome} tests made "
            f"{total.total()} launches of {len(total)} different kernels"
        )
