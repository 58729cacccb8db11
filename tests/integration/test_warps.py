"""Warp intrinsics and cooperative groups. The programs in warps/ check their own results."""

import re
from pathlib import Path

import pytest
from support import ARCH, ARCHS, assert_all_ok, build, compile_error, instructions, nvcc, write

PROGRAMS = Path(__file__).with_name("warps")


@pytest.mark.parametrize(
    "name", ["intrinsics", "groups", "libcu", "cub", "cub_order", "cub_limits"]
)
def test_program_on_split_waves(name, tmp_path):
    assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path, archs=[ARCH]), [ARCH])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["intrinsics", "groups", "libcu", "cub", "cub_order", "cub_limits"]
)
def test_program_on_32_lane_waves(name, tmp_path):
    assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path, archs=ARCHS[1:]), ARCHS[1:])


@pytest.mark.slow
def test_thrust_from_the_host_and_in_kernels(tmp_path):
    assert_all_ok(build(PROGRAMS / "thrust.cu", tmp_path, archs=[ARCH]), [ARCH])


@pytest.mark.core
def test_ported_code_keeps_the_width_of_each_gpu(tmp_path):
    assert_all_ok(build(PROGRAMS / "native.cu", tmp_path, "-DUSE_ROCM"), ARCHS)


REDUCTIONS = """
#define REDUCTION(name, T, shuffled) \\
  extern "C" __global__ void name(T* values) { \\
    T sum = values[threadIdx.x]; \\
    for (int step = 16; step > 0; step /= 2) sum += shuffled; \\
    values[threadIdx.x] = sum; \\
  }
#define SUM(kind, T) REDUCTION(kind##_##T, T, SHUFFLE(kind))
SUM(down, float) SUM(xor, float) SUM(down, double) SUM(xor, int) SUM(up, int)
"""


@pytest.mark.parametrize("arch", ARCHS)
def test_a_shuffle_reduction_is_no_longer_than_in_hip(arch, tmp_path):
    shuffles = {
        "cuda.cu": "#define SHUFFLE(kind) __shfl_##kind##_sync(0xffffffff, sum, step)",
        "hip.hip": "#define SHUFFLE(kind) __shfl_##kind(sum, step, 32)",
    }
    write(tmp_path, {name: text + REDUCTIONS for name, text in shuffles.items()})
    nvcc("-c", *shuffles, "-include", "hip/hip_runtime.h", cwd=tmp_path, archs=[arch])
    ours, theirs = (instructions(tmp_path / name) for name in ("cuda.o", "hip.o"))
    pairs = {name: (len(ours[name]), len(theirs[name])) for name in ours}
    print(pairs)
    assert len(pairs) == 5
    assert all(ours <= theirs for ours, theirs in pairs.values()), pairs


def test_what_amd_cannot_do_is_an_error_at_its_line(tmp_path):
    source = """#include <cooperative_groups.h>
        __global__ void a() { cooperative_groups::this_cluster().sync(); }
    """
    messages = compile_error(source, tmp_path)
    assert re.search(r"main.cu:2:.*no clusters", messages)
