"""CUTLASS and flash-attention, unedited and from PyPI."""

import re
import sys
from pathlib import Path

import pytest
from support import ARCHS, TESTS, assert_all_ok, hipbuild, instructions, nvcc, run, simulate

PROGRAMS = Path(__file__).with_name("matrices")
FLAGS = "-std=c++17", "-O3", "-arch=sm_80", "--expt-relaxed-constexpr"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cutlass")
    wanted = "nvidia-cutlass==4.2.0.0"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "-t", folder, wanted)
    return folder / "cutlass_library" / "source" / "include"


@pytest.fixture(scope="module")
def flash(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flash") / "tree"
    run(sys.executable, "-m", "corpus.sdist", "flash-attn==2.8.3.post2", folder, cwd=TESTS)
    return folder


@pytest.fixture
def vendored(flash):
    return flash / "csrc" / "cutlass" / "include"


def built(name, include, folder, *flags, archs=ARCHS):
    result = nvcc(PROGRAMS / name, f"-I{include}", *FLAGS, *flags, cwd=folder, archs=archs)
    # Its headers have Hopper's instructions and every type of product, and none of that is used.
    assert not re.search("warning|note|error", result.stderr), result.stderr
    return folder / "a.out"


def test_a_product_with_a_fused_epilogue(wheel, tmp_path):
    program = built("cutlass_products.cu", wheel, tmp_path, archs=ARCHS[:1])
    assert simulate(ARCHS[0], program) == "relu ok\n"
    assert any("v_mfma" in line for code in instructions(program).values() for line in code)


@pytest.mark.slow
def test_a_product_that_needs_too_much_shared_memory(wheel, tmp_path):
    program = built("cutlass_too_large.cu", wheel, tmp_path, archs=ARCHS[:1])
    result = run(TESTS / "simulator" / "run", ARCHS[0], program, check=False)
    assert result.returncode
    assert re.search(r"gemm\.h:\d+: .* 147456 bytes .* gives a block 65536 bytes", result.stderr)


@pytest.mark.slow
@pytest.mark.parametrize("copy", ["wheel", "vendored"])
@pytest.mark.parametrize("name", ["products", "grouped", "cute"])
def test_programs(name, copy, request, tmp_path):
    include = request.getfixturevalue(copy)
    assert_all_ok(built(f"cutlass_{name}.cu", include, tmp_path, "-DEVERY_TYPE"), ARCHS)


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHS)
def test_flash_attention(arch, flash, tmp_path):
    # The whole package takes many hours.
    for source in (flash / "csrc" / "flash_attn" / "src").glob("*.cu"):
        if not re.fullmatch(r"flash_fwd_hdim(64|128)_fp16(_causal)?_sm80", source.stem):
            source.write_text("")
    env = {"HIPBUILD_ARCH": arch, "HIPBUILD_ROUTE": "cuda", "FLASH_ATTENTION_FORCE_BUILD": "TRUE"}
    # Its setup.py would take half the cores, and one needs half an hour for these four files.
    env["MAX_JOBS"] = "2"
    hipbuild("pip", "install", "--no-deps", "--target", tmp_path, flash, env=env)
    printed = simulate(
        arch, sys.executable, PROGRAMS / "attention.py", env={"PYTHONPATH": tmp_path}
    )
    errors = [float(line.split()[-1]) for line in printed.splitlines()]
    assert len(errors) == 8
    assert all(error <= 2e-3 for error in errors), printed
