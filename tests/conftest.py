"""Keeps tests away from the user's settings and caches, and accounts for missing toolchains."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from support import ROCM_MAJOR

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.register_profile("long", max_examples=50_000, deadline=None, database=None)
hypothesis_settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_addoption(parser):
    parser.addoption(
        "--require-toolchain", action="store_true", help="fail the tests that would be skipped"
    )


def pytest_configure(config):
    if hasattr(config, "workerinput"):  # A worker inherits all this, and shares the cache.
        return
    for name in list(os.environ):
        if name.startswith(("HIPBUILD_", "CCACHE_")) or name.endswith(
            ("_ROCM_ARCH", "GPU_TARGETS")
        ):
            del os.environ[name]
    folder = Path(tempfile.mkdtemp(prefix="test-caches-"))
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["HIPBUILD_CACHE_DIR"] = str(folder / "hipbuild")
    os.environ["CCACHE_DIR"] = str(folder / "ccache")


def pytest_runtest_setup(item):
    marker = item.get_closest_marker("rocm")
    needed = marker.args[0] if marker else 5 if item.get_closest_marker("core") else 6
    if "integration" in item.path.parts and needed > ROCM_MAJOR:
        pytest.skip(f"needs ROCm {needed} or later; see tests/tools/with-rocm7")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and item.config.getoption("--require-toolchain"):
        report.outcome = "failed"
        report.longrepr = f"skipped despite --require-toolchain: {report.longrepr[2]}"
    return report
