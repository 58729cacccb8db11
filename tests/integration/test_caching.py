"""Speed-ups never change a result, and never give a stale one."""

import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support import ARCHS, compiled, device_code, nvcc, run, write

import hipbuild

PACKAGE = Path(hipbuild.__file__).parent
SOURCE = """
#include <own.h>
#include <library.h>
#ifndef FLAG
#define FLAG 1
#endif
enum { renamed = 2 };
__global__ void k(float* p) {
  p[0] = OWN, p[1] = LIBRARY, p[2] = FLAG, p[3] = p[4] / p[5], p[6] = warpSize;
  p[7] = cudaMemcpyHostToDevice;
#ifdef __CUDA_ARCH__
  p[9] = __CUDA_ARCH__;
#endif
}
"""
FILES = {
    "k.cu": SOURCE,
    "inc/own.h": "#define OWN 1\n",
    # pyport.h marks a folder as a library's, whose headers hipbuild does not read.
    "library/pyport.h": "",
    "library/library.h": "#include <inner.h>\n",
    "library/inner.h": "#define LIBRARY 1\n",
}
PLAIN = {"HIPBUILD_LAUNCHER": "none", "HIPBUILD_PCH": "off"}


@pytest.fixture(autouse=True)
def ccache():
    if not shutil.which("ccache"):
        pytest.skip("needs ccache")


def compile_(folder, *flags, source="k.cu", **env):
    result = nvcc("-c", source, "-Iinc", "-Ilibrary", "-o", "k.o", *flags, cwd=folder, env=env)
    return result, device_code(folder / "k.o")


def edit(path, old, new):
    dates = path.stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))


def upgrade(folder, name, line):
    """Give builds in a folder a hipbuild of their own, and add a line to one of its files."""
    if not (folder / "hipbuild").exists():
        shutil.copytree(PACKAGE, folder / "hipbuild")
        shutil.copytree(hipbuild.cmake_dir(), folder / "cmake")
    with (folder / "hipbuild" / name).open("a") as file:
        print(line, file=file)


def other_name_table(folder):
    line = 'RENAMES[b"cudaMemcpyHostToDevice"] = b"hipMemcpyDefault"'
    upgrade(folder, "translate/macros.py", line)


CHANGES = {
    "header": lambda folder: edit(folder / "inc/own.h", "OWN 1", "OWN 2"),
    "library header": lambda folder: edit(folder / "library/inner.h", "1", "2"),
    "hidden library header": lambda folder: write(folder, {"inc/inner.h": "#define LIBRARY 2"}),
    "name table": other_name_table,
    "macro": ["-DFLAG=2"],
    "flag": ["--use_fast_math"],
    "target": {"HIPBUILD_ARCH": ARCHS[1]},
    "capability": {"HIPBUILD_COMPUTE_CAPABILITY": "7.5"},
    "warp": {"HIPBUILD_WARP": "native"},
    "rename": {"HIPBUILD_RENAME": "LIBRARY=renamed"},
    "compiler": {"HIPCC_COMPILE_FLAGS_APPEND": "-DFLAG=3"},
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_changed_input_never_gives_the_old_object(tmp_path, name):
    write(tmp_path, FILES)
    _, before = compile_(tmp_path)
    again, same = compile_(tmp_path)
    assert (compiled(again), same) == (0, before)
    change = CHANGES[name]
    if callable(change):
        change(tmp_path)
    flags = change if isinstance(change, list) else []
    result, after = compile_(tmp_path, *flags, **(change if isinstance(change, dict) else {}))
    assert compiled(result) == 1
    assert after != before


def test_an_object_that_uses_torch_outlasts_an_upgrade_and_suits_another_cache(tmp_path):
    names = "ATen/ATen.h", "c10/hip/impl/hip_cmake_macros.h", "c10/hip/HIPGuard.h"
    torch = write(tmp_path / "torch", dict.fromkeys(names, "#pragma once\n"))
    kernel = "__global__ void k(int* p) { *p = one; }"
    write(tmp_path, {"k.cu": f"enum {{ one = 1 }};\n#include <c10/cuda/CUDAGuard.h>\n{kernel}"})

    def build(**env):
        result, code = compile_(tmp_path, f"-I{torch}", **env)
        return compiled(result), code

    _, code = build()
    upgrade(tmp_path, "doctor.py", "UNRELATED = 1")
    assert build() == (0, code)
    assert build(HIPBUILD_CACHE_DIR=tmp_path / "another") == (0, code)
    upgrade(tmp_path, "components/torch/headers.py", '_names = lambda _: "#define one 2"')
    count, after = build()
    assert count == 1
    assert after != code


def test_a_header_named_by_a_macro_is_not_taken_from_another_folder(tmp_path):
    source = '#define NAME "n.h"\n#include NAME\n__global__ void k(int* p) { *p = N; }'
    one = write(tmp_path / "one", {"k.cu": source, "n.h": "#define N 1"})
    two = write(tmp_path / "two", {"k.cu": source, "n.h": "#define N 2"})
    assert compile_(one)[1] != compile_(two)[1]


def test_a_header_named_by_a_macro_is_translated_as_the_settings_now_say(tmp_path):
    source = '#define NAME "n.h"\n#include NAME\n__global__ void k(int* p) { *p = chosen; }'
    write(tmp_path, {"k.cu": source, "n.h": "enum { one = 1, two, chosen = WHICH };"})
    results = [compile_(tmp_path, HIPBUILD_RENAME=f"WHICH={n}") for n in ("one", "two", "two")]
    assert [compiled(result) for result, _ in results] == [1, 1, 0]
    assert results[0][1] != results[1][1] == results[2][1]


class TestPrecompiledHeaders:
    LIBRARY = """#pragma once
    #ifndef MODE
    #define MODE 1
    #endif
    template <typename T> __device__ T scaled(T x) { return x * MODE * 100; }
    inline __device__ int mode() { return scaled(1); }
    """
    USE = "#include <c10/heavy.h>\n__global__ void k(int* p) { *p = mode() + scaled(*p); }\n"

    @pytest.fixture
    def project(self, tmp_path):
        write(tmp_path, {"library/pyport.h": "", "library/c10/heavy.h": self.LIBRARY})
        for number in range(3):
            self.compile(tmp_path, f"// {number}\n")
        return tmp_path

    def compile(self, folder, start, *flags, **env):
        """Return the library headers that were precompiled, and the device code."""
        write(folder, {"k.cu": start + self.USE})
        result, code = compile_(folder, "-v", *flags, **{"HIPBUILD_LAUNCHER": "none", **env})
        used = result.stderr.rpartition("-include-pch ")[2].split()[0]
        header = Path(used).with_name("preamble.h")
        return header.is_file() and "heavy.h" in header.read_text() and header, code

    @pytest.mark.core
    def test_they_are_shared_and_change_nothing(self, project):
        used, code = self.compile(project, "")
        assert used
        assert code == self.compile(project, "", **PLAIN)[1]
        start = "#if __cplusplus >= 201103L\n#define UNRELATED\n#endif\n"
        assert self.compile(project, start, "-DOTHER=1", "-Ielsewhere") == (used, code)

    def test_they_give_way_to_anything_that_changes_their_meaning(self, project):
        _, code = self.compile(project, "")
        expected = self.compile(project, "", "-DMODE=2", **PLAIN)[1]
        assert expected != code
        assert self.compile(project, "#define MODE 2\n")[1] == expected
        assert self.compile(project, "", "-DMODE=2")[1] == expected
        assert self.compile(project, "#if 2 > 1\n#define MODE 2\n#endif\n")[1] == expected
        write(project, {"inc/c10/heavy.h": self.LIBRARY.replace("MODE 1", "MODE 2")})
        assert self.compile(project, "")[1] == expected
        shutil.rmtree(project / "inc")
        edit(project / "library/c10/heavy.h", "MODE 1", "MODE 2")
        assert self.compile(project, "")[1] == expected

    def test_a_header_without_a_guard_is_read_once(self, tmp_path):
        text = self.LIBRARY.removeprefix("#pragma once")
        write(tmp_path, {"library/pyport.h": "", "library/c10/heavy.h": text})
        assert not any(self.compile(tmp_path, f"// {number}\n")[0] for number in range(3))

    def test_a_damaged_one_is_not_used(self, project):
        used, code = self.compile(project, "")
        for product in used.parent.glob("*.pch"):
            os.truncate(product, 1000)
        assert self.compile(project, "")[1] == code


def test_torchs_entry_points_share_a_precompiled_header_in_any_order(tmp_path):
    names = ("torch/script.h", "torch/extension.h", "other.h")
    write(tmp_path, {f"library/{name}": "#pragma once\n" for name in ("pyport.h", *names)})

    def precompiled(*headers):
        text = "".join(f"#include <{name}>\n" for name in headers) + "__global__ void k() {}"
        write(tmp_path, {"k.cu": text})
        messages = compile_(tmp_path, "-v", HIPBUILD_LAUNCHER="none")[0].stderr
        used = re.findall(r"-include-pch (\S+)", messages)
        return Path(used[0]).with_name("preamble.h").read_text() if used else ""

    first = precompiled("torch/extension.h")
    assert "extension.h" in first
    assert precompiled("vector", "torch/script.h", "torch/extension.h") == first
    assert "<other.h>\n#include <torch/extension.h>" in precompiled("other.h", "torch/extension.h")


def test_another_launcher(tmp_path):
    write(tmp_path, {**FILES, "launch": '#!/bin/sh\necho "$1" >>launched\nshift\nexec "$@"\n'})
    (tmp_path / "launch").chmod(0o755)
    _, code = compile_(tmp_path, HIPBUILD_LAUNCHER="./launch 'a b'")
    assert set((tmp_path / "launched").read_text().splitlines()) == {"a b"}
    assert code == compile_(tmp_path)[1]


@pytest.mark.core
@pytest.mark.distribution
def test_a_second_machine_compiles_nothing(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])

    def machine(name):
        folder = write(
            tmp_path / name / "project", {"k.cu": "__global__ void k(int* p) { *p = 1; }"}
        )
        result, code = compile_(
            folder,
            HIPBUILD_CACHE_DIR=folder.parent / "hipbuild",
            CCACHE_DIR=folder.parent / "ccache",
            CCACHE_REMOTE_STORAGE=f"redis://127.0.0.1:{port}",
        )
        return compiled(result), code

    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(200):
                if "PONG" in run("redis-cli", "-p", port, "ping", check=False).stdout:
                    break
                time.sleep(0.05)
            count, code = machine("first")
            assert (count, machine("second")) == (1, (0, code))
        finally:
            server.terminate()
    assert machine("while the store is down") == (1, code)


def test_a_library_in_the_project_is_not_taken_from_another_copy(tmp_path):
    one = write(tmp_path / "one", FILES)
    two = write(tmp_path / "two", {**FILES, "library/inner.h": "#define LIBRARY 2\n"})
    assert compile_(one)[1] != compile_(two)[1]
