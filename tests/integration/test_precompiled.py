"""Abridged precompiled headers, and those that serve other options, on a miniature of torch."""

import re
import shutil
import sysconfig
from pathlib import Path

import pytest
from support import REPOSITORY, nvcc, run, write

from hipbuild import codeobjects


def operator(name, value):
    return f"namespace at {{\ninline constexpr int {name}(Tensor) {{ return {value}; }}\n}}\n"


OPERATORS = {"empty": 1, "round_up": 2, "scale": 3}
LIBRARY = {
    "torch/extension.h": "#include <torch/all.h>\n#include <torch/python.h>\n",
    "torch/all.h": "#include <torch/types.h>\n#include <torch/nn.h>\n",
    "torch/types.h": """#include <ATen/Functions.h>
        inline constexpr int made = at::empty(at::Tensor());
        inline constexpr int file = sizeof __FILE__;
        #ifdef __OPTIMIZE__
        inline constexpr int optimised = 1;
        #else
        inline constexpr int optimised = 0;
        #endif
        #undef GIVEN""",
    "torch/nn.h": """#define HAS_LAYERS
        namespace torch::nn { enum { layer = 5 }; }
        enum { aside = 6 };""",
    "torch/python.h": "namespace py { enum { bound = 7 }; }",
    "ATen/Tensor.h": """namespace at {
        struct Tensor { constexpr operator int() const { return 0; } }; }""",
    "ATen/Functions.h": "#include <ATen/Tensor.h>\n"
    + "".join(f"#include <ATen/ops/{name}.h>\n" for name in OPERATORS),
    **{f"ATen/ops/{name}.h": operator(name, value) for name, value in OPERATORS.items()},
    "ATen/Later.h": "constexpr int scale(int) { return 0; }\nenum { later = scale(at::Tensor()) };",
}
OFF = {"HIPBUILD_PCH": "off"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One library for all the tests that do not edit it, so that few headers are made."""
    return library(tmp_path_factory.mktemp("library"))


def library(folder):
    headers = {name: f"#pragma once\n{text}\n" for name, text in LIBRARY.items()}
    return write(folder, {"pyport.h": "", **headers})


def compile_(folder, library, value, *flags, before="", name="a.cpp", **env):
    """Return what an expression comes to, the precompiled header's folder, and the messages."""
    declared = "__device__ " if name.endswith(".cu") else ""
    mark = f"{declared}int mark[] = {{0x4b52414d, {value}}};"
    write(folder, {name: f"#include <torch/extension.h>\n{before}\n{mark}\n"})
    command = "-v", "-c", name, f"-I{library}", "-std=c++17", "--hipbuild-any-host-compiler", *flags
    said = nvcc(*command, cwd=folder, env={"HIPBUILD_LAUNCHER": "none", **env}).stderr
    found = re.search(rb"MARK(....)", (folder / "a.o").read_bytes(), re.DOTALL)[1]
    last = [line for line in said.splitlines() if line.startswith("+") and f" {name}" in line][-1]
    used = re.search(r"(/\S+/precompiled/\w+/\w+)/", last)
    return int.from_bytes(found, "little"), used and Path(used[1]), said


def listed(header):
    return "".join(path.read_text() for path in header.glob("abridged/*/*"))


def test_a_file_gets_the_functions_that_it_or_a_later_header_names(shared, tmp_path):
    # Without torch's function, these would compile, and call the other.
    other = "#include <ATen/Later.h>\nconstexpr int round_up(int) { return 0; }"
    value = "made * 100 + round_up(at::Tensor()) * 10 + later"
    result, header, said = compile_(tmp_path, shared, value, before=other)
    assert result == 123
    assert " again " not in said
    assert re.findall(r"ops/(\w+)", listed(header)) == ["empty"]
    assert "torch/nn.h" not in listed(header)
    assert compile_(tmp_path, shared, "VALUE", "-DVALUE=at::scale({})")[:2] == (3, header)


def test_a_part_is_kept_for_a_file_that_seems_to_use_it(shared, tmp_path):
    result, header, said = compile_(tmp_path, shared, "torch::nn::layer + py::bound")
    assert result == 12
    assert " again " not in said
    assert "ops/scale" not in listed(header)


def test_a_test_of_a_macro_in_a_part_goes_the_same_way(shared, tmp_path):
    test = "#ifdef HAS_LAYERS\n#define VALUE 1\n#else\n#define VALUE 0\n#endif"
    assert compile_(tmp_path, shared, "VALUE", before=test)[0] == 1


def test_a_file_that_needs_more_gets_the_whole(shared, tmp_path):
    result, header, said = compile_(tmp_path, shared, "aside", name="a.cu")
    assert result == 6
    assert "again with the parts of its headers" in said
    assert "error:" not in said
    result, header, said = compile_(tmp_path, shared, "made", name="a.cu")
    assert result == 1
    assert "torch/python.h" not in listed(header)
    write(tmp_path, {"a.cu": "#include <torch/extension.h>\nint n = aside + nowhere;"})
    said = nvcc("-c", "a.cu", f"-I{shared}", cwd=tmp_path, check=False).stderr
    assert re.findall(r"error: .*'(\w+)'", said) == ["nowhere"]


def test_an_edit_of_a_list_or_of_a_header_that_is_left_out_is_seen(tmp_path):
    folder = library(tmp_path / "library")
    other = "constexpr int added(int) { return 0; }"

    def value():
        return compile_(tmp_path, folder, "added(at::Tensor())", before=other)[0]

    def append(name, text):
        write(folder, {name: (folder / name).read_text() + text})

    assert value() == 0
    append("ATen/ops/scale.h", operator("added", 8))
    assert value() == 8
    append("torch/all.h", "#define added(x) (x, 9)\n")
    other = ""
    assert value() == 9


def test_other_options_share_one_unless_the_headers_could_tell(shared, tmp_path):
    def result(value, *flags):
        test = "#ifdef GIVEN\n#error\n#endif"
        return compile_(tmp_path, shared, value, "-DGIVEN", "--", *flags, before=test)

    value, header, _ = result("optimised", "-O3", "-g", "-Wall")
    assert value == 1
    value, other, said = result("optimised", "-O2", "-ffile-prefix-map=/elsewhere=")
    assert (value, other) == (1, header)
    assert " again " not in said
    assert result("optimised", "-O3", "-O0")[0] == 0
    assert result("file", "-O3", f"-ffile-prefix-map={shared}=")[0] == len("/torch/types.h") + 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rms_norm_gpu.cu", "rms_norm_cpu.cpp", "module.cpp"])
def test_torchs_own_headers_give_the_same_code_abridged(name, tmp_path):
    include = Path(pytest.importorskip("torch").__file__).with_name("include")
    folders = include, include / "torch/csrc/api/include", sysconfig.get_path("include")
    source = shutil.copytree(REPOSITORY / "benchmarks/packages/norms/csrc", tmp_path / "source")
    flags = [f"-I{folder}" for folder in folders]
    flags += "-O2", "-DTORCH_EXTENSION_NAME=m", "--hipbuild-any-host-compiler"

    def code(**env):
        env["HIPBUILD_LAUNCHER"] = "none"
        said = nvcc("-v", "-c", name, "-o", "a.o", *flags, cwd=source, env=env).stderr
        assert " again " not in said
        assert ("/abridged" in said) == ("HIPBUILD_PCH" not in env)
        symbols = run("nm", "--format=posix", "--extern-only", source / "a.o").stdout.splitlines()
        sizes = {line.split()[0]: line.split()[3:] for line in symbols if "__hip_" not in line}
        return sizes, codeobjects.read_file(source / "a.o")

    assert code() == code(**OFF)
