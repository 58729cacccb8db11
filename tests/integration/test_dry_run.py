"""What `nvcc --dryrun` prints is a script that does what nvcc would have done."""

import re

import pytest
from support import ARCH, device_code, nvcc, run, simulate, snapshot, write

FILES = {
    "k 1.cu": """#include <cstdio>
    #ifdef __CUDA_ARCH__
    __global__ void k(unsigned n) { printf("%u %s\\n", 1u << n, TEXT); }
    #else
    __global__ void k(unsigned n) {}
    #endif
    void launch() { k<<<1, 1>>>(SHIFT); cudaDeviceSynchronize(); }""",
    "main.cpp": "void launch(); int main() { launch(); }",
}
FLAGS = ['-DTEXT="it\'s $x"', "k 1.cu", "main.cpp"]
ENV = {"NVCC_APPEND_FLAGS": "-DSHIFT=40"}


def replay(folder, *arguments):
    before = snapshot(folder)
    cache = {"HIPBUILD_CACHE_DIR": folder.parent / "a cache"}
    printed = nvcc("--dryrun", *arguments, cwd=folder, env=ENV | cache).stderr
    assert snapshot(folder) == before
    script = re.sub(r"^#\$ ", "", printed, flags=re.MULTILINE)
    run("sh", "-ec", script, cwd=folder, env={"HIPBUILD_ARCH": None})
    return printed


@pytest.mark.core
@pytest.mark.parametrize("flags", [[], ["-rdc=true"]])
def test_a_program(tmp_path, flags):
    folder = write(tmp_path / "project", FILES)
    assert f"--offload-arch={ARCH}" in replay(folder, *FLAGS, *flags, "-o", "my app")
    assert simulate(ARCH, folder / "my app") == "0 it's $x\n"


def test_objects_and_a_library(tmp_path):
    folder, direct = write(tmp_path / "project", FILES), write(tmp_path / "direct", FILES)
    replay(folder, "-c", "-MD", *FLAGS)
    nvcc("-c", "-MD", *FLAGS, cwd=direct, env=ENV)
    assert snapshot(folder).keys() == snapshot(direct).keys()
    assert device_code(folder / "k 1.o") == device_code(direct / "k 1.o")
    replay(folder, "-lib", "k 1.o", "main.cpp", "-o", "all.a")
    assert run("ar", "t", folder / "all.a").stdout == "k 1.o\nmain-0.o\n"
