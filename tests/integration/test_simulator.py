"""The simulator's own checks, against answers computed on the host."""

import re

import pytest
from support import ARCH, ARCHS, TESTS, build, run, simulate, write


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
