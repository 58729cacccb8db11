"""Warp intrinsics and cooperative groups. The programs in warps/ check their own results."""

import re
import shlex
from pathlib import Path

import pytest
from support import ARCH, ARCHS, build, compile_error, nvcc, run, simulate, write

PROGRAMS = Path(__file__).with_name("warps")


def assert_all_ok(program, archs):
    for arch in archs:
        lines = simulate(arch, program).splitlines()
        assert lines
        assert [line for line in lines if not line.endswith(" ok")] == [], arch


@pytest.mark.parametrize("name", ["intrinsics", "groups", "libcu", "cub"])
def test_program_on_split_waves(name, tmp_path):
    assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path, archs=[ARCH]), [ARCH])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["intrinsics", "groups", "libcu", "cub"])
def test_program_on_32_lane_waves(name, tmp_path):
    assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path, archs=ARCHS[1:]), ARCHS[1:])


@pytest.mark.slow
def test_thrust_from_the_host_and_in_kernels(tmp_path):
    assert_all_ok(build(PROGRAMS / "thrust.cu", tmp_path, archs=[ARCH]), [ARCH])


@pytest.mark.core
def test_ported_code_keeps_the_width_of_each_gpu(tmp_path):
    assert_all_ok(build(PROGRAMS / "native.cu", tmp_path), ARCHS)


REDUCTIONS = """
#define REDUCTION(name, T, shuffled) \\
  extern "C" __global__ void name(T* values) { \\
    T sum = values[threadIdx.x]; \\
    for (int step = 16; step > 0; step /= 2) sum += shuffled; \\
    values[threadIdx.x] = sum; \\
  }
#define BOTH(kind, T) \\
  REDUCTION(cuda_##kind##_##T, T, __shfl_##kind##_sync(0xffffffff, sum, step)) \\
  REDUCTION(hip_##kind##_##T, T, __shfl_##kind(sum, step, 32))
BOTH(down, float) BOTH(xor, float) BOTH(down, double) BOTH(xor, int) BOTH(up, int)
"""


@pytest.mark.parametrize("arch", ARCHS)
def test_a_shuffle_reduction_is_no_longer_than_in_hip(arch, tmp_path):
    # The file is compiled untranslated, so the shuffles without a mask are HIP's own.
    write(tmp_path, {"main.cu": REDUCTIONS})
    steps = nvcc("--dryrun", "-c", "main.cu", cwd=tmp_path, archs=[arch])
    command = shlex.split(re.search(r"^#\$ (.* -x hip .*)", steps.stdout + steps.stderr, re.M)[1])
    assembly = run(*command, "--offload-device-only", "-S", "-o", "-", cwd=tmp_path).stdout
    kernels = re.findall(r"^(\w+):.*?\n(.*?s_endpgm)", assembly, re.M | re.S)
    sizes = {name: len(re.findall(r"^\t[a-z]", code, re.M)) for name, code in kernels}
    pairs = {
        name: (size, sizes["hip" + name[4:]]) for name, size in sizes.items() if "cuda" in name
    }
    assert len(pairs) == 5
    assert all(ours <= theirs for ours, theirs in pairs.values()), pairs


def test_what_amd_cannot_do_is_an_error_at_its_line(tmp_path):
    source = """#include <cooperative_groups.h>
        __global__ void a() { cooperative_groups::this_cluster().sync(); }
        __global__ void b() { __barrier_sync_count(1, 64); }
        #include <cuda/semaphore>
    """
    messages = compile_error(source, tmp_path)
    assert re.search(r"main.cu:2:.*no clusters", messages)
    assert re.search(r"main.cu:3:.*no barrier for part of a block", messages)
    assert re.search(r"main.cu:4:\n.*use atomics or cuda::barrier", messages)
