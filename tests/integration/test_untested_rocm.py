"""A ROCm outside the tested range gets one warning, however the build is started."""

import sys

import pytest
from support import ROCM, hipbuild, run, write

from hipbuild import cmake_dir

pytestmark = pytest.mark.core

WARNING = "is outside the tested range"
PROJECT = "cmake_minimum_required(VERSION 3.24)\nproject(p NONE)\nfind_package(HipBuild REQUIRED)\n"


def claiming(major, minor, root):
    """Return the variables that select the real compiler under another version."""
    version = f"#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n"
    # hipbuild reads the header as text, and the compiler has to see the truth.
    version = f'#include "{ROCM.include}/hip/hip_version.h"\n#if 0\n{version}#endif\n'
    hipcc = f'#!/bin/sh\nexec {ROCM.hipcc} "$@"\n'
    write(root, {"include/hip/hip_version.h": version, "bin/hipcc": hipcc})
    (root / "bin/hipcc").chmod(0o755)
    (root / "lib").symlink_to(ROCM.library("amdhip64").parent)
    return {"HIPBUILD_ROCM_PATH": root}


@pytest.fixture(scope="module")
def untested(tmp_path_factory):
    return claiming(9, 1, tmp_path_factory.mktemp("rocm"))


def test_a_build_of_several_files_with_another_inside_it(untested, tmp_path):
    write(tmp_path, {"a.c": "int a;", "b.c": "int b;"})
    script = f"nvcc -c a.c && {sys.executable} -m hipbuild run -- nvcc -c b.c"
    said = hipbuild("run", "--", "sh", "-c", script, cwd=tmp_path, env=untested).stderr
    assert said.count(WARNING) == 1
    assert f"hipbuild: warning: ROCm 9.1 in {untested['HIPBUILD_ROCM_PATH']} {WARNING}" in said
    assert "ROCm 6.4 to 7.2" in said and (tmp_path / "b.o").exists()


def test_builds_that_repeat_hidden_messages_and_share_a_process(untested):
    code = """
from hipbuild import run, settings
for _ in range(2):
    with run.building(settings.load(), repeat_messages=True):
        pass
"""
    assert run(sys.executable, "-c", code, env=untested).stderr.count(WARNING) == 1


@pytest.mark.parametrize("under", [[], [sys.executable, "-m", "hipbuild", "run", "--"]])
def test_a_cmake_configure(untested, tmp_path, under):
    write(tmp_path, {"CMakeLists.txt": PROJECT})
    command = "cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DHipBuild_DIR={cmake_dir()}"
    assert run(*under, *command, env=untested).stderr.count(WARNING) == 1


@pytest.mark.parametrize("version", [(5, 2), (6, 4), (7, 2)])
def test_a_tested_one_gets_none(tmp_path, version):
    assert hipbuild("run", "--", "true", env=claiming(*version, tmp_path)).stderr == ""
