"""CUDA's numbers for the enums that ROCm numbers otherwise."""

import importlib.util
from pathlib import Path

import pytest
from support import ARCH, nvcc, simulate

PROGRAMS = Path(__file__).with_name("api")
RECORDERS = [PROGRAMS / "blas_recorder.cpp", PROGRAMS / "enums/solver_recorder.cpp"]


@pytest.mark.parametrize(
    ("suffix", "flags"), [(".c", []), (".cpp", []), (".cu", []), (".cpp", ["-DUSE_ROCM"])]
)
def test_libraries_take_and_return_cudas_numbers(suffix, flags, tmp_path):
    (tmp_path / f"main{suffix}").write_text(f'#include "{PROGRAMS}/enums/numbers.c"\n')
    nvcc(f"main{suffix}", *RECORDERS, *flags, cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out").splitlines() == [
        "create",
        "trsm right 1 lower 1 transposed 1 unit 1 3x1 alpha 2",
        "trsm right 0 lower 0 transposed 0 unit 0 4x1 alpha 2",
        "gemm in 32 bits",
        "gemm in 16 bits",
        "syevd vectors 1 lower 1",
        "destroy",
        "create",
    ]


@pytest.mark.core
@pytest.mark.parametrize("language", ["c", "cu"])
def test_device_attributes_by_number(language, tmp_path):
    nvcc("-x", language, PROGRAMS / "enums/attributes.c", "-lcuda", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out") == "done\n"


def test_a_plan_of_cufft_is_an_int(tmp_path):
    nvcc(PROGRAMS / "enums/plans.c", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out") == "done\n"


@pytest.mark.slow
def test_torchs_headers_take_cudas_names(tmp_path):
    torch = importlib.util.find_spec("torch") or pytest.skip("needs torch")
    include = Path(torch.origin).with_name("include")
    nvcc("-c", PROGRAMS / "enums/with_torch.cu", f"-I{include}", cwd=tmp_path)
