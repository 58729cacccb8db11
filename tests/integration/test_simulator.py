"""The simulator's own checks, against answers computed on the host."""

import json
import re
from pathlib import Path

import pytest
from support import ARCH, ARCHS, TESTS, build, run, simulate, write

PROGRAMS = Path(__file__).with_name("simulator")
FOR_BOTH = [f"--offload-arch={arch}" for arch in ARCHS]


@pytest.mark.slow
def test_selftest():
    output = run(TESTS / "simulator/selftest/run", *ARCHS).stdout
    assert re.search(r"^[1-9]\d* passed, 0 failed$", output, re.MULTILINE)


LIMITS = """
#include <hip/hip_runtime.h>
#include <cstdio>
__device__ __noinline__ int descend(int depth) {
  volatile int frame[64];
  frame[depth] = 1;
  return depth ? descend(depth - 1) + frame[depth] : 0;
}
__global__ void recurse(int depth) { printf("%d ", descend(depth)); }
int main(int count, char**) {
  if (count > 1) hipDeviceSetLimit(hipLimitStackSize, 8192);
  recurse<<<1, 1>>>(16);
  hipSetDevice(7);
  hipDeviceSynchronize();
  puts(hipGetErrorName(hipGetLastError()));
}
"""


def test_stacks_and_errors_last_as_in_hip(tmp_path):
    app = build(write(tmp_path, {"main.hip": LIMITS}) / "main.hip", tmp_path, archs=[ARCH])
    unraised = run(TESTS / "simulator" / "run", ARCH, app, check=False)
    assert "scratch access out of range" in unraised.stderr and "of 1024" in unraised.stderr
    assert simulate(ARCH, app, "raise") == "16 hipErrorInvalidDevice\n"
    assert simulate(ARCH, app, "raise", env={"HIPBUILD_SIMULATOR_ROCM": 6}) == "16 hipSuccess\n"


def hipcc(*arguments):
    run("hipcc", "-std=c++17", "-O1", *arguments, env={"HIP_PLATFORM": "amd"})


def counted(arch, folder, *command):
    """Return what a command prints, and the counts for each launch."""
    (path := folder / "counts").write_text("")
    env = {"HIPBUILD_SIMULATOR_COUNTS": path, "HIPBUILD_SIMULATOR_THREADS": 4}
    output = simulate(arch, *command, env=env)
    return output, [json.loads(line) for line in path.read_text().splitlines()]


def test_matrix_instructions_show_a_wrong_layout(tmp_path):
    hipcc(*FOR_BOTH, PROGRAMS / "matrices.hip", "-o", app := tmp_path / "app")
    for arch in ARCHS:
        output, launches = counted(arch, tmp_path, app)
        assert output == "0 0\n"
        assert [launch["matrix"] for launch in launches] == [1, 1]
        assert all(int(wrong) > 100 for wrong in simulate(arch, app, "wrong").split())


def test_modules_buffers_threads_and_counts(tmp_path):
    app, bundle, bare = tmp_path / "app", tmp_path / "bundle", tmp_path / "bare"
    run("g++", "-D__HIP_PLATFORM_AMD__", PROGRAMS / "host.cpp", "-lamdhip64", "-o", app)
    module = ["--genco", "-nogpuinc", PROGRAMS / "module.hip"]
    hipcc(*module, *FOR_BOTH, "-o", bundle)
    hipcc(*module, FOR_BOTH[0], "--no-gpu-bundle-output", "-o", bare)
    for arch, path in [(ARCHS[0], bundle), (ARCHS[1], bundle), (ARCHS[0], bare)]:
        output, launches = counted(arch, tmp_path, app, path)
        assert output.splitlines() == [
            "hipErrorInvalidImage",
            "hipErrorNotFound",
            "10 20 30 40 50 0 0 -1",
            str(1000 * 16 * 200),
        ]
        assert launches[1]["memory"] >= 1000 * 200
        assert {unit: count for unit, count in launches[2].items() if count} == {
            "kernel": "four_instructions",
            "total": 12,
            **dict.fromkeys(["vector", "cross_lane", "wait", "scalar"], 3),
        }
    assert simulate(ARCHS[1], app, bare).endswith("hipErrorNoBinaryForGpu\n")
