"""`hipbuild check --compile`: a real build, through the compiler's front end."""

import json
import shutil

import pytest
from support import hipbuild, snapshot, write

FENCE = 'asm("wgmma.fence.sync.aligned;");'
SOURCES = {
    "common.h": "template <class T> int size(T t) { return t.size(); }\n",
    "first.cu": """#include <cudnn.h>
#include "common.h"
cudnnHandle_t handle;
int f() { return size(1); }
__global__ void k() {
#ifdef __CUDA_ARCH__
  static_assert(sizeof(int) == 3, "only on the device");
#endif
}
""",
    # nvcc accepts the first line and the template, and only the second instruction is reached.
    "lib/second.cu": f"""__device__ unsigned g(unsigned x) {{ return x << 32; }}
__device__ inline void fence(bool b) {{ if (b) {FENCE} }}
__global__ void k() {{ fence(false); {FENCE} }}
#ifdef __CUDA_ARCH__
__device__ void for_device(int*) {{}}
#endif
template <class T> __global__ void unseen(T* p) {{ for_device(p); }}
template __global__ void unseen(int*);
""",
    "host.cpp": '#include "common.h"\nint h() { return size(2.0); }\nint main() { return none; }\n',
    "unused.cu": 'void* driver() { return dlopen("libcuda.so.1", 0); }',
}
CMAKE = """
cmake_minimum_required(VERSION 3.19)
project(p CXX CUDA)
include(CheckCXXSourceRuns)
include(CheckCXXSourceCompiles)
check_cxx_source_runs("int main() { return 0; }" RUNS)
check_cxx_source_compiles("int none(); int main() { return none(); }" LINKS)
if(NOT RUNS OR LINKS)
  message(FATAL_ERROR "A test program gave the wrong answer")
endif()
file(WRITE ${CMAKE_SOURCE_DIR}/written.h "")
add_library(kernels SHARED first.cu lib/second.cu)
add_executable(app host.cpp)
target_link_libraries(app kernels no_such_library)
"""
MAKEFILE = """
app:
\ttouch written.h
\tnvcc -shared first.cu lib/second.cu -o libkernels.so
\tg++ host.cpp libkernels.so -lno_such_library -o app
"""


def check(folder, *arguments, env=None):
    """Return the report, and a line for each finding. Nothing around the project may change."""
    before = snapshot(folder.parent)
    words = "check", folder.name, "--compile", "--format=json", *arguments
    result = hipbuild(*words, cwd=folder.parent, env=env, check=False)
    assert result.returncode in (0, 1), result.stderr
    assert snapshot(folder.parent) == before
    report = json.loads(result.stdout)
    places = ["{file}:{line} {code}".format(**finding) for finding in report["findings"]]
    assert result.returncode == bool(places)
    return report, places


@pytest.mark.parametrize(
    "script",
    [{"Makefile": MAKEFILE}, pytest.param({"CMakeLists.txt": CMAKE}, marks=pytest.mark.slow)],
    ids=["make", "cmake"],
)
def test_every_blocker_is_listed(tmp_path, script):
    project = write(tmp_path / "my p", SOURCES | script)
    caches = {"HIPBUILD_CACHE_DIR": tmp_path / "cache", "CCACHE_DIR": tmp_path / "ccache"}
    launcher = {"CMAKE_CUDA_COMPILER_LAUNCHER": shutil.which("ccache")}
    report, places = check(project, env=caches | launcher)
    assert places[0].endswith("/app:1 link-error")
    assert places[1:] == [
        "my p/common.h:1 compile-error",
        "my p/common.h:1 compile-error",
        "my p/first.cu:1 header-unsupported",
        "my p/first.cu:7 compile-error",
        "my p/host.cpp:3 compile-error",
        "my p/lib/second.cu:3 ptx-unsupported",
    ]
    assert "-lno_such_library" in report["findings"][0]["cause"]
    assert [report["compiled"][name] for name in ("files", "cuda_files", "failed")] == [3, 2, 3]


def test_a_build_that_tests_its_compiler_and_runs_its_own_generator(tmp_path):
    makefile = """
HAS := $(shell echo 'int main() { return none; }' | gcc -x c - -o /dev/null 2>&1 && echo yes)
app: generate
\ttest "$(lastword $(HAS))" != yes
\t./generate > made.h
\tnvcc -optix-ir k.cu -o k.ir
\tnvcc use.c -o app
generate: generate.c
\tgcc generate.c -o generate
"""
    files = {
        "Makefile": makefile,
        "generate.c": '#include <stdio.h>\nint main() { puts("#define MADE 1"); }',
        "use.c": '#include "made.h"\n#include <cuda.h>\n'
        "int main() { return MADE + cuGreenCtxDestroy(0); }",
        "k.cu": "",
    }
    report, places = check(write(tmp_path / "p", files))
    assert places == ["p/k.cu:1 compile-error", "p/use.c:3 api-unsupported"]
    assert report["findings"][0]["cause"] == "the nvcc option -optix-ir has no AMD equivalent"


def test_an_object_cannot_be_left_behind(tmp_path):
    project = write(tmp_path / "p", {"a.c": "int a;"})
    script = f"gcc -c a.c -o '{tmp_path}/a.o' || {{ gcc -c a.c && cp a.o '{tmp_path}/b.o'; }}"
    report, places = check(project, "--", "sh", "-c", script)
    assert places == ["p:1 build-stopped"]
    assert f"writes {tmp_path}/a.o, which is outside" in report["findings"][0]["remedy"]
    assert f"kept from changing {tmp_path}/b.o" in report["findings"][0]["remedy"]
    words = "check", "--compile", project, "--", "cmake", "-B", tmp_path / "build"
    result = hipbuild(*words, check=False)
    assert (result.returncode, "name it by a relative path" in result.stderr) == (2, True)


@pytest.mark.slow
def test_a_build_that_leaves_its_cuda_out(tmp_path):
    project = write(tmp_path / "p", {"a.c": "int a;", "k.cu": ""})
    assert check(project, "--", "gcc", "-c", "a.c")[1] == ["p:1 no-cuda-compiled"]


@pytest.mark.slow
def test_an_sdist_with_setup_py(tmp_path):
    setup = """from setuptools import setup
from hipbuild import BuildExtension, CUDAExtension
setup(name="p", ext_modules=[CUDAExtension("m", ["a.cu", "b.cpp"])],
      cmdclass={"build_ext": BuildExtension})
"""
    files = {"setup.py": setup, "a.cu": "int a = none;", "b.cpp": "\nint b = none;"}
    write(tmp_path / "source/p-1", files)
    sdist = shutil.make_archive(tmp_path / "p-1", "gztar", tmp_path / "source")
    _, places = check(tmp_path / sdist, env={"PIP_NO_BUILD_ISOLATION": "0"})
    assert places == ["p-1/a.cu:1 compile-error", "p-1/b.cpp:2 compile-error"]
