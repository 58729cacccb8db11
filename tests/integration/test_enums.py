"""CUDA's numbers for the enums that ROCm numbers otherwise."""

import importlib.util
from pathlib import Path

import pytest
from support import ARCH, nvcc, simulate

PROGRAMS = Path(__file__).with_name("api")


@pytest.mark.rocm(7)
@pytest.mark.parametrize("language", ["c", "cu"])
def test_libraries_take_and_return_cudas_numbers(language, tmp_path):
    """test_libraries.py has every enum, in C++ and in a port."""
    nvcc("-x", language, PROGRAMS / "enums/numbers.c", "-lcublas", "-lcusolver", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out") == "done\n"


@pytest.mark.core
@pytest.mark.parametrize("language", ["c", "cu"])
def test_device_attributes_by_number(language, tmp_path):
    nvcc("-x", language, PROGRAMS / "enums/attributes.c", "-lcuda", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out") == "done\n"


@pytest.mark.slow
def test_torchs_headers_take_cudas_names(tmp_path):
    torch = importlib.util.find_spec("torch") or pytest.skip("needs torch")
    include = Path(torch.origin).with_name("include")
    nvcc("-c", PROGRAMS / "enums/with_torch.cu", f"-I{include}", cwd=tmp_path)
