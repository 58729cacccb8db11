"""What builds ask of nvcc and of its toolkit before they compile anything."""

import re

import pytest
from support import ARCH, hipbuild, nvcc, run, simulate, write


@pytest.mark.parametrize(
    ("arguments", "same"),
    [
        ([".c", "-Xcompiler", "-dumpfullversion -dumpversion"], "gcc -dumpfullversion"),
        ([".c", "-ccbin", "g++", "-Xcompiler", "--version"], "g++ --version"),
        (["-c", "none.cu", "-Xcompiler=-print-file-name=libc.so"], "gcc -print-file-name=libc.so"),
        (["-forward-unknown-to-host-compiler", "-dumpmachine", ".cpp"], "gcc -dumpmachine"),
    ],
)
def test_a_question_for_the_host_compiler(tmp_path, arguments, same):
    assert nvcc(*arguments, cwd=tmp_path).stdout == run(*same.split()).stdout
    assert list(tmp_path.iterdir()) == []


def shell(script, folder=None, **env):
    return hipbuild("run", "--", "sh", "-ec", script, cwd=folder, env=env).stdout


# As nvcc 12.9 and 13.0 print them.
@pytest.mark.parametrize(
    ("version", "numbers", "special"),
    [
        (
            "12.9",
            "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121",
            "100a 100f 101a 101f 103a 103f 120a 120f 121a 121f 90a",
        ),
        (
            "13.0",
            "75 80 86 87 88 89 90 100 103 110 120 121",
            "100a 100f 103a 103f 110a 110f 120a 120f 121a 121f 90a",
        ),
    ],
)
def test_what_the_toolkit_reports_follows_the_version(version, numbers, special):
    script = f"""
    nvcc --list-gpu-code | xargs; nvcc --help | tail -n 1; pkg-config --modversion cudart-{version}
    cd "$CUDA_HOME"/targets/*-linux/lib; echo libcudart.so.* libcuda.so*; __nvcc_device_query
    """
    codes, allowed, *others = shell(script, HIPBUILD_CUDA_VERSION=version).splitlines()
    assert codes.replace("sm_", "") == numbers
    assert re.findall(r"'sm_(\d+[af])'", allowed) == special.split()
    assert others == [version, f"libcudart.so.{version[:2]} libcuda.so", "80"]


def test_sources_that_are_not_files(tmp_path):
    script = """
    nvcc --dryrun -c none.cu 2>&1 | grep -c 'TOP=\\|none.cu'
    nvcc --dryrun -E -x cu /dev/null
    nvcc -E -x c /dev/null -Xcompiler -dM | grep -c 'define __GNUC__ '
    echo 'int main() { return 0; }' | nvcc -x c - -o app; ./app
    """
    assert shell(script, tmp_path) == "2\n1\n"


HOST = """#include <cuda_runtime_api.h>
#include <stdio.h>
int main(void) { int count = 0; cudaGetDeviceCount(&count); printf("%d", count > 0); }
"""


def test_pkg_config_and_the_targets_folder(tmp_path):
    script = """
    eval "gcc host.c $(pkg-config --cflags --libs cudart cuda) -o first"
    target=$(echo "$CUDA_HOME"/targets/*-linux)
    gcc host.c -I"$target/include" -L"$target/lib/stubs" -lcuda -o second \\
      "$target/lib/stubs/libnvidia-ml.so"
    nvcc host.c -I"$target/include" -Wl,-rpath,"$target/lib" -o third
    """
    shell(script, write(tmp_path, {"host.c": HOST}), HIPBUILD_CACHE_DIR=tmp_path / "a cache")
    assert [simulate(ARCH, tmp_path / name) for name in ("first", "second", "third")] == ["1"] * 3
    assert "toolkits" not in run("readelf", "--dynamic", tmp_path / "third").stdout


MESON = """
project('probes', %s)
cc = meson.get_compiler('c')
assert(not cc.find_library('cudnn', required: false).found())
assert(not dependency('cuda', modules: ['nvjpeg'], required: false).found())
cuda = dependency('cuda', version: '>=12', modules: ['cuda', 'cublasLt', 'nvJitLink'])
executable('app', 'host.c', %s dependencies: cuda)
"""


@pytest.mark.parametrize(
    "parts", [("'c'", ""), pytest.param(("'c', 'cuda'", "'k.cu',"), marks=pytest.mark.slow)]
)
def test_meson(tmp_path, parts):
    files = {"meson.build": MESON % parts, "host.c": HOST, "k.cu": "__global__ void k() {}"}
    shell("meson setup build; ninja -C build", write(tmp_path, files))
    assert simulate(ARCH, tmp_path / "build/app") == "1"


def test_bin2c(tmp_path):
    main = """#include <stdio.h>
    #include "bytes.h"
    #include "words.h"
    int main(void) { printf("%s %u %x %x", imageBytes, imageBytesLength, w[0], w[4]); }"""
    write(tmp_path, {"data": "abcdefghijklmnopq", "main.c": main})
    script = """bin2c -c --padd 0x21,0 -l data > bytes.h; bin2c -st -t int --name=w data > words.h
    gcc main.c; ./a.out"""
    assert shell(script, tmp_path) == "abcdefghijklmnopq! 19 64636261 71"
