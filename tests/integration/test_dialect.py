"""The language as nvcc has it. The programs in dialect/ print only what is wrong."""

import re
from pathlib import Path

import pytest
from support import ARCHS, build, compile_error, simulate

PROGRAMS = Path(__file__).with_name("dialect")


@pytest.mark.parametrize("arch", [ARCHS[0], pytest.param(ARCHS[1], marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "names",
    [
        pytest.param("checked.cu", marks=pytest.mark.core),
        "functions.cu",
        "layout.cu layout.cpp",
        pytest.param("loose.cu", marks=pytest.mark.core),
        "maths.cu",
        "narrow_std.cu",
        pytest.param("overloads.cu", marks=pytest.mark.core),
        pytest.param("vectors.cu", marks=pytest.mark.core),
    ],
)
def test_program(names, arch, tmp_path):
    first, *others = (PROGRAMS / name for name in names.split())
    assert simulate(arch, build(first, tmp_path, *others, archs=[arch])) == "done 0\n"


@pytest.mark.core
def test_clocks_do_not_wrap_on_rdna(tmp_path):
    program = build(PROGRAMS / "clocks.cu", tmp_path, archs=ARCHS[1:])
    assert simulate(ARCHS[1], program) == "done 0\n"


def test_mistakes_and_refusals_are_reported_at_their_lines(tmp_path):
    source = """\
#include <cuda_fp16.h>
struct S { __device__ int f(int); };
int S::f(float) { return 0; }
__device__ bool g(int* p) { return __isConstant(p); }
__device__ half h(half a) { return a + a; }
__device__ half i() { return 1.0f; }
__global__ void __cluster_dims__(2, 1, 1) j() {}
"""
    flags = "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__"
    errors = dict(
        re.findall(r"main.cu:(\d):\d+: error: (.*)", compile_error(source, tmp_path, *flags))
    )
    assert list(errors) == ["3", "4", "5", "6", "7"]
    assert "does not match any declaration" in errors["3"]
    assert "constant memory is global memory" in errors["4"]
    assert "no thread block clusters" in errors["7"]
