"""Changing hipbuild itself: adding a library, and which changes make it compile again."""

import shutil
from pathlib import Path

import pytest
from support import ROCM, compiled, device_code, hipbuild, nvcc, run, write

import hipbuild as package

RECORD = """
from hipbuild.components.model import Component, Table

RECORDS = [
    Component(
        "cuWidget",
        "hipWidget",
        headers=("cuwidget.h",),
        packages=("hipwidget-dev", "libhipwidget-dev"),
        probe="hipwidget/hipwidget.h",
        rocm_library="hipwidget",
        links=("cuwidget",),
        tables=(Table(rocm_headers=("hipwidget/*.h",)),),
    )
]
"""
HEADER = """#pragma once
#include <cuda_runtime_api.h>
#include <hipwidget/hipwidget.h>
#include <hipbuild/aliases/cuwidget.h>
"""


@pytest.fixture
def copy(tmp_path):
    """A copy of hipbuild, which commands in `tmp_path` take for the real one."""
    shutil.copytree(package.cmake_dir(), tmp_path / "cmake")
    return shutil.copytree(Path(package.__file__).parent, tmp_path / "hipbuild")


def rocm_with_widgets(folder):
    for name in ("bin", "include/hip"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(ROCM.root / name)
    declaration = 'extern "C" int hipwidgetCount();'
    write(folder, {"include/hipwidget/hipwidget.h": declaration, "lib/keep": ""})
    write(folder, {"widget.c": "int hipwidgetCount(void) { return 3; }"})
    run("gcc", "-shared", "widget.c", "-o", "lib/libhipwidget.so", cwd=folder)
    (folder / "lib/libamdhip64.so").symlink_to(ROCM.library("amdhip64"))
    return folder


def test_one_folder_adds_a_library(copy, tmp_path):
    rows = "cuwidgetCount\trename\thipwidgetCount\tint @(void)\t-\n"
    rows += "cuwidgetSpin\tunsupported\t-\tint @(void)\t-\n"
    folder = {"component.py": RECORD, "names.tsv": rows, "include/cuwidget.h": HEADER}
    write(copy / "components/cuwidget", folder)
    main = "#include <cuwidget.h>\nint main() { return cuwidgetCount(); }\n"
    write(tmp_path, {"main.cu": main, "spin.cu": main.replace("Count", "Spin")})

    env = {"HIPBUILD_ROCM_PATH": rocm_with_widgets(tmp_path / "rocm")}
    nvcc("main.cu", "-lcuwidget", cwd=tmp_path, env=env)
    assert run(tmp_path / "a.out", check=False).returncode == 3
    report = hipbuild("check", "spin.cu", cwd=tmp_path, check=False).stdout
    assert "cuwidgetSpin, of cuWidget, has no counterpart" in report
    assert "hipWidget is needed in place of cuWidget" in report
    assert "hipWidget is missing" in hipbuild("doctor", cwd=tmp_path, check=False).stdout


def test_objects_outlive_a_change_to_hipbuild_unless_it_can_reach_them(copy, tmp_path):
    if not shutil.which("ccache"):
        pytest.skip("needs ccache")
    write(tmp_path, {"k.cu": "__global__ void k(int* p) { *p = *p << p[1]; p[2] = warpSize; }"})

    def after(name, old, new):
        text = (copy / name).read_text()
        assert old in text
        (copy / name).write_text(text.replace(old, new))
        return compiled(nvcc("-c", "k.cu", cwd=tmp_path)), device_code(tmp_path / "k.o")

    _, code = after("errors.py", "", "")
    assert after("nvcc/parse.py", "is not an nvcc option", "is no option of nvcc") == (0, code)
    assert after("compiler/objects.py", "was not found", "is missing") == (0, code)
    assert after("ir/arithmetic.py", "from __future__", "# Why.\nfrom __future__") == (0, code)
    count, unclamped = after("compiler/device_code.py", "    arithmetic.clamp,\n", "")
    assert (count, unclamped != code) == (1, True)
    count, _ = after("toolkit/include/hipbuild/warp.h", "#pragma once", "#pragma once\n#define A_")
    assert count == 1
