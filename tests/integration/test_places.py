"""Where a project lies, and what its folders are called, does not change what it computes."""

import shutil
import sys

import pytest
from support import ARCH, compile_error, compiled, nvcc, run, simulate, write

SIDE = """#ifdef __CUDA_ARCH__
#define {0} 1
#else
#define {0} 0
#endif
"""
FILES = {
    "by_macro.cuh": SIDE.format("A"),
    "by_name.cuh": SIDE.format("B"),
    "main.cu": """#include <cstdio>
#include "by_name.cuh"
#define HEADER "by_macro.cuh"
#include HEADER
__global__ void k() { printf("%d %d\\n", A, B); }
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }
""",
}
UTF16 = "#define ICON 101\r\n".encode("utf-16")


@pytest.mark.core
def test_a_backslash_in_a_folders_name(tmp_path):
    folder = write(tmp_path / "a\\b", FILES)
    nvcc(folder / "main.cu", "-MD", "-o", "app", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "app") == "1 1\n"
    assert f"{folder}/by_macro.cuh" in (tmp_path / "app.d").read_text()


@pytest.mark.core
def test_a_current_folder_that_was_reached_by_a_link(tmp_path):
    write(tmp_path / "real", FILES)
    (link := tmp_path / "link").symlink_to("real")
    nvcc("main.cu", "-o", "app", cwd=link, env={"PWD": link})
    assert simulate(ARCH, link / "app") == "1 1\n"


@pytest.mark.core
@pytest.mark.distribution
@pytest.mark.parametrize("place", ["/usr/src", "/usr/local/include"])
def test_a_project_under_usr(tmp_path, place):
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    write(tmp_path, FILES)
    view = ["bwrap", "--dev-bind", "/", "/", "--bind", tmp_path, place, "--chdir", place]
    run(*view, sys.executable, "-m", "hipbuild", "run", "--", "nvcc", "main.cu", "-o", "app")
    assert simulate(ARCH, tmp_path / "app") == "1 1\n"


@pytest.mark.core
@pytest.mark.parametrize("mode", ["-c", "-dc"])
def test_like_files_in_two_folders_link_together(tmp_path, mode):
    plugin = """#include <cstdio>
    static __device__ int calls;
    static __global__ void k() { printf("%d\\n", ++calls); }
    static void launch() { k<<<1, 1>>>(); }
    void add(void (*)());
    static int registered = (add(launch), 0);"""
    main = """void (*all[2])(); int count;
    void add(void (*launch)()) { all[count++] = launch; }
    int main() { for (auto launch : all) launch(); cudaDeviceSynchronize(); }"""
    write(tmp_path, {"a/plugin.cu": plugin, "b/plugin.cu": plugin, "main.cu": main})
    _, second = (nvcc(mode, "plugin.cu", cwd=tmp_path / name) for name in "ab")
    assert compiled(second) == (mode == "-dc" or not shutil.which("ccache"))
    nvcc("main.cu", "a/plugin.o", "b/plugin.o", "-o", "app", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "app") == "1\n1\n"


@pytest.mark.parametrize("name", ["main.cu", "main.cpp"])
def test_a_header_that_cannot_be_read_matters_only_in_a_live_branch(tmp_path, name):
    write(tmp_path, {"resource.h": UTF16, name: '#ifdef _WIN32\n#include "resource.h"\n#endif\n'})
    nvcc("-c", name, cwd=tmp_path)
    failed = nvcc("-c", name, "-D_WIN32", cwd=tmp_path, check=False)
    assert failed.returncode
    assert any("resource.h" in line and "UTF-16" in line for line in failed.stderr.splitlines())


def test_a_source_in_utf16_is_refused(tmp_path):
    assert "main.cu: error: this file is in UTF-16" in compile_error(UTF16, tmp_path)
