"""The language as nvcc has it. The programs in dialect/ print only what is wrong."""

import re
from pathlib import Path

import pytest
from support import ARCHS, build, compile_error, nvcc, simulate, write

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
        "small_floats.cu",
        "syntax.cu",
        pytest.param("vectors.cu", marks=pytest.mark.core),
    ],
)
def test_program(names, arch, tmp_path):
    first, *others = (PROGRAMS / name for name in names.split())
    assert simulate(arch, build(first, tmp_path, *others, archs=[arch])) == "done 0\n"


def test_names_of_cuda_13(tmp_path):
    program = build(
        PROGRAMS / "recent.cu", tmp_path, archs=ARCHS[:1], env={"HIPBUILD_CUDA_VERSION": "13.0"}
    )
    assert simulate(ARCHS[0], program) == "done 0\n"


@pytest.mark.core
def test_clocks_do_not_wrap_on_rdna(tmp_path):
    program = build(PROGRAMS / "clocks.cu", tmp_path, archs=ARCHS[1:])
    assert simulate(ARCHS[1], program) == "done 0\n"


def test_mistakes_and_refusals_are_reported_at_their_lines(tmp_path):
    source = """\
#include <cuda_fp16.h>
struct S { __device__ int f(int); };
int S::f(float) { return 0; }
__device__ half h(half a) { return a + a; }
__device__ half i() { return 1.0f; }
__global__ void __cluster_dims__(2, 1, 1) j() {}
"""
    flags = "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__"
    errors = dict(
        re.findall(r"main.cu:(\d):\d+: error: (.*)", compile_error(source, tmp_path, *flags))
    )
    assert list(errors) == ["3", "4", "5", "6"]
    assert "does not match any declaration" in errors["3"]
    assert "no thread block clusters" in errors["6"]


def test_asking_for_constant_memory_is_refused_only_where_it_can_be_reached(tmp_path):
    source = """\
__device__ bool is_constant(int* p, bool ask) { return ask && __isConstant(p); }
__global__ void k(int* p) { *p = is_constant(p, ASK); }
"""
    error = compile_error(source, tmp_path, "-DASK=true")
    assert re.search(r"main.cu:1:\d+: error: .*constant memory is global memory", error)
    nvcc("-c", "-DASK=false", "main.cu", cwd=tmp_path)


def test_repairs_leave_mistakes_as_errors(tmp_path):
    source = """\
constexpr int warpSize = 32, warpSize = 32;
struct Never;
__device__ int f(Never* p) { return p->x; }
template <class T> __device__ int g(Never* p) { return p->x; }
int on_host();
__host__ __device__ int h() { return on_host(); }
__global__ void k(int* out) { *out = g<int>(nullptr) + h(); }
"""
    errors = dict(re.findall(r"main.cu:(\d):\d+: error: (.*)", compile_error(source, tmp_path)))
    assert "redefinition" in errors["1"]
    assert "incomplete type" in errors["3"]
    assert "incomplete type" in errors["4"]
    assert "__host__ function 'on_host'" in errors["6"]


def test_the_standard_is_raised_only_for_files_that_include_torch(tmp_path):
    files = {
        "torch/include/ATen/ATen.h": "",
        "torch/include/c10/hip/impl/hip_cmake_macros.h": "",
        "torch/utils/hipify/cuda_to_hip_mappings.py": "",
        "torch/share/cmake/Torch/TorchConfig.cmake": "CXX_STANDARD 20",
        "own.h": "#include <ATen/ATen.h>",
        "with.cpp": '#include "own.h"\nstatic_assert(__cplusplus == 202002, "");',
        "without.cpp": 'static_assert(__cplusplus == 201402, "");',
    }
    write(tmp_path, files)
    nvcc("-c", "-std=c++14", "-Itorch/include", "with.cpp", "without.cpp", cwd=tmp_path)
    assert (tmp_path / "with.o").exists()
