"""NVRTC's options, as its header hands them to a hipRTC that only prints them."""

import os
from pathlib import Path

import pytest
from support import run, write

from hipbuild.nvcc.options import ONLY_AT_RUN_TIME, OPTIONS, Takes
from hipbuild.nvcc.parse import parse
from hipbuild.toolkit import headers

SHARED = [option for option in OPTIONS if option.at_run_time is not None]
PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { HIPBUILD_CUDA_MAJOR, HIPBUILD_CUDA_MINOR, HIPBUILD_COMPUTE_CAPABILITY };
enum { HIPRTC_SUCCESS, HIPRTC_ERROR_INVALID_INPUT, HIPRTC_ERROR_OUT_OF_MEMORY };
typedef int hiprtcResult;
typedef void* hiprtcProgram;
hiprtcResult hiprtcCreateProgram(void**, const char*, const char*, int, const char**, const char**);
static hiprtcResult hiprtcCompileProgram(void* program, int count, const char** options) {
  for (int i = 0; i < count; i++) puts(options[i]);
  return HIPRTC_SUCCESS;
}
#include <hipbuild/api/nvrtc.h>
int main(int count, char** words) {
  return nvrtcCompileProgram(NULL, count - 1, (const char**)words + 1);
}
"""


@pytest.fixture(scope="module")
def translate(tmp_path_factory):
    adapter, table = "hipbuild/api/nvrtc.h", "hipbuild/nvrtc_options.h"
    files = {
        adapter: headers.written()[adapter].read_text(),
        table: headers.generated(Path(os.devnull))[table],
        "main.c": PROGRAM,
    }
    folder = write(tmp_path_factory.mktemp("nvrtc"), files)
    run("gcc", "-std=c99", "-Wall", "-Werror", "-I.", "main.c", cwd=folder)
    return lambda *options: run(folder / "a.out", *options).stdout.splitlines()


@pytest.mark.parametrize("option", SHARED + ONLY_AT_RUN_TIME, ids=lambda option: option.long)
def test_every_spelling_gives_what_the_table_says(translate, option):
    result = option.at_run_time
    for value, flag in (result if isinstance(result, dict) else {"v": result}).items():
        for name in (f"--{option.long}", f"-{option.short}"):
            forms = [[f"{name}={value}"], [f"{name} {value}"], [name, value]]
            for form in [[name]] if option.takes is Takes.NOTHING else forms:
                assert translate(*form, "-O1") == [*flag.format(value).split(), "-O1"], form


def test_both_allow_the_same_values():
    chosen = [option for option in SHARED if isinstance(option.at_run_time, dict)]
    assert chosen and all(one.at_run_time.keys() == one.result.keys() for one in chosen)


@pytest.mark.parametrize(
    "option",
    [
        *("--define-macro=N=3", "--undefine-macro=N", "--include-path=a b"),
        *("--std=c++20", "--disable-warnings", "--relocatable-device-code=true"),
    ],
)
def test_hiprtc_is_asked_for_what_nvcc_understands(translate, option):
    assert parse(translate(option)) == parse([option]) != parse([])


def test_the_flags_that_nvcc_cannot_read_back(translate):
    assert translate("--fmad=false") == [parse(["--fmad=false"]).device_flags[-1]]
    assert translate("--ftz=true", "--ftz=false") == ["-fgpu-flush-denormals-to-zero"]
    assert translate("--pre-include=a.h") == ["-includea.h"]


@pytest.mark.parametrize(
    "word",
    ["--offload-arch=gfx942", "-Werror", "-DN=3", "-GR", "--fmad=perhaps", "-I", "arch", "-", "--"],
)
def test_any_other_word_is_left_to_hiprtc(translate, word):
    assert translate(word) == [word]


def test_an_option_without_its_value_does_not_take_the_next_option(translate):
    assert translate("-dopt", "-DN") == ["-DN"]
    assert translate() == []
