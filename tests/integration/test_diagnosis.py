"""The doctor's test kernel, and the hazards that a build prints."""

import pytest
from support import ARCH, build, hipbuild, nvcc, simulate, write

from hipbuild import doctor


@pytest.mark.core
def test_the_doctor_builds_its_kernel(tmp_path):
    output = hipbuild("doctor", cwd=tmp_path, check=False).stdout
    assert f"ok       test kernel  compiled and linked for {ARCH}\n" in output


@pytest.mark.slow
def test_the_doctors_kernel_passes_on_a_working_gpu(tmp_path):
    program = build(doctor.TEST_PROGRAM, tmp_path, archs=[ARCH])
    assert simulate(ARCH, program).endswith("; 32 of 32 lanes voted\n")


def test_a_build_prints_each_hazard_once(tmp_path):
    files = {
        "lock.cuh": """\
__device__ inline void lock(int* m) { while (atomicCAS(m, 0, 1)); }
__device__ inline void quiet(int* m) { while (atomicCAS(m, 0, 1)); }  // hipbuild: ignore
#ifndef PORTED
__device__ inline void dead(int* m) { while (atomicCAS(m, 0, 1)); }
#endif
""",
        "a.cu": """\
#include "lock.cuh"
__global__ void k() {}
int f() { return cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10); }
""",
        "b.cu": '#include "./lock.cuh"\nconst char* text = "__global__ void k() {}";\n',
        "c.cpp": 'const char* library = "libcudart.so.12";\n',
    }
    write(tmp_path, files)
    messages = nvcc("-c", "-DPORTED", "a.cu", "b.cu", "c.cpp", cwd=tmp_path).stderr
    warnings = [line for line in messages.splitlines() if line.endswith("]")]
    assert sorted((line.removeprefix("./").split()[0], line.split()[-1]) for line in warnings) == [
        ("a.cu:3:42:", "[shared-memory]"),
        ("b.cu:2:20:", "[runtime-source]"),
        ("c.cpp:1:24:", "[library-by-name]"),
        ("lock.cuh:1:46:", "[warp-lock]"),
    ]
    assert all(": warning: " in line for line in warnings)


def test_mixed_warp_widths_are_reported_at_a_line_and_can_be_silenced(tmp_path):
    text = "#define WARP_SIZE 32%s\nauto lanes = __ballot_sync(0xffffffffffffffffull, 1);\n"
    write(tmp_path, {"a.cu": text % "", "b.cu": text % "  // hipbuild: ignore[warp-mixture]"})
    messages = nvcc("--dryrun", "-c", "a.cu", "b.cu", cwd=tmp_path).stderr
    assert "a.cu:1:1: warning: the code assumes two warp widths" in messages
    assert messages.count("[warp-mixture]") == 1
