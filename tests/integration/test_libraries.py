"""CUDA's libraries on ROCm's real ones, against NumPy and SciPy. See libraries/README.md."""

import os
import sys
from pathlib import Path

import pytest
from support import ARCHS, REPOSITORY, hipbuild, simulate

CHECKS = Path(__file__).with_name("libraries")
pytestmark = pytest.mark.rocm(7)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    env = {"HIPBUILD_ARCH": ";".join(ARCHS)}
    hipbuild("run", "--", sys.executable, CHECKS / "build.py", folder, env=env)
    return folder


def check(arch, built, folder, *selection):
    """Run checks in one process, since loading the libraries' kernels is most of their cost."""
    env = {
        "CHECKS_FOLDER": built,
        "HIPBUILD_SIMULATOR_TRACE": folder / "trace",
        "HIPBUILD_SIMULATOR_COUNTS": folder / "counts",
        "ROCFFT_RTC_CACHE_PATH": folder / "fft-kernels",
        "OPENBLAS_NUM_THREADS": 1,
        "PYTEST_ADDOPTS": None,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1,
        "PYTHONPATH": os.pathsep.join([str(CHECKS), str(REPOSITORY)]),
    }
    print(simulate(arch, sys.executable, "-m", "pytest", "-sv", *selection, cwd=CHECKS, env=env))


@pytest.mark.parametrize("arch", ARCHS)
def test_every_adapter(arch, built, tmp_path):
    check(arch, built, tmp_path, "-m", "not slow")


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHS)
def test_every_check(arch, built, tmp_path):
    check(arch, built, tmp_path)
