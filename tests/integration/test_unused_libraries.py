"""A library that cannot be had may be linked, but neither found by a search nor called."""

import pytest
from support import ROCM, hipbuild, nvcc, run, write

from hipbuild import cmake_dir, components

EVERY = [f"-l{name}" for name in components.LINKED]
FILES = {
    "main.c": "int main(void) { return 0; }",
    "dnn.c": "int cudnnCreate(void*); int f(void) { return cudnnCreate(0); }",
    "npp.c": "int nppiAdd_8u_C1RSfs(void), PyErr_Occurred(void);\n"
    "int f(void) { return PyErr_Occurred() + nppiAdd_8u_C1RSfs(); }",
}
PROJECT = """
cmake_minimum_required(VERSION 3.19)
project(unused CXX)
%s
add_subdirectory(part)
"""
PART = """
find_package(CUDAToolkit REQUIRED)
find_library(DNN cudnn HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_LIBRARY_DIR}/stubs)
include(CheckLibraryExists)
check_library_exists(cudnn cudnnCreate "" HAS_FUNCTION)
if(DNN OR HAS_FUNCTION OR TARGET CUDA::nvjpeg OR TARGET CUDA::cuFile OR CUDA_nppc_LIBRARY)
  message(FATAL_ERROR "A search was misled")
endif()
add_executable(app main.cpp)
target_link_libraries(app CUDA::nppig CUDA::nvjpeg_static CUDA::cuFile CUDA::cupti CUDA::nvml cudnn)
"""


def shell(script, folder, *arguments, **options):
    return hipbuild("run", "--", "sh", "-ec", script, "sh", *arguments, cwd=folder, **options)


@pytest.mark.core
def test_every_library_can_be_linked(tmp_path):
    script = 'nvcc main.c "$@" -o first; gcc main.c -L"$CUDA_HOME/lib64" "$@" -o second'
    shell(script, write(tmp_path, FILES), *EVERY)
    for program in ("first", "second"):
        needed = run("readelf", "--dynamic", tmp_path / program).stdout
        assert "libc.so" in needed
        assert "libnpp" not in needed and "toolkits" not in needed


@pytest.mark.parametrize("kind", ["-shared", "main.c"])
def test_a_call_is_refused_with_its_name(tmp_path, kind):
    command = "npp.c", kind, "-Xcompiler=-fPIC", "-lcudnn", "-lnppial"
    result = nvcc(*command, cwd=write(tmp_path, FILES), check=False)
    assert "nppiAdd_8u_C1RSfs is used, but its library nppial has no AMD" in result.stderr
    assert result.returncode == 1 and not (tmp_path / "a.out").exists()


def test_a_plain_linker_refuses_a_call_even_from_a_shared_library(tmp_path):
    result = shell("gcc -shared -fPIC dnn.c -lcudnn", write(tmp_path, FILES), check=False)
    assert result.returncode == 1
    assert "port its calls to MIOpen" in result.stderr


def test_a_library_of_rocm_that_is_not_installed(tmp_path):
    root = tmp_path / "rocm"
    for name in ("bin", "include/hip"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(ROCM.root / name)
    (root / "lib").mkdir()
    (root / "lib/libamdhip64.so").symlink_to(ROCM.library("amdhip64"))
    write(tmp_path, FILES | {"fft.c": "int hipfftCreate(void); int f() { return hipfftCreate(); }"})
    script = "nvcc main.c -lcufft; echo linked; nvcc main.c fft.c -lcufft"
    result = shell(script, tmp_path, env={"HIPBUILD_ROCM_PATH": root}, check=False)
    assert result.stdout == "linked\n"
    assert "hipfftCreate is used, but its library cufft needs ROCm's libhipfft" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("", marks=pytest.mark.core),
        pytest.param("enable_language(CUDA)", marks=pytest.mark.slow),
        pytest.param("find_package(HipBuild)", marks=pytest.mark.slow),
    ],
)
def test_cmake_links_them_and_does_not_find_them(tmp_path, line):
    main = "#include <cuda_runtime_api.h>\nint main() {}"
    files = {"CMakeLists.txt": PROJECT % line, "part/CMakeLists.txt": PART, "part/main.cpp": main}
    script = 'cmake -GNinja -B build "$@"; cmake --build build'
    if "HipBuild" in line:
        run("sh", "-ec", script, "sh", f"-DHipBuild_DIR={cmake_dir()}", cwd=write(tmp_path, files))
    else:
        shell(script, write(tmp_path, files))
    assert "unavailable" not in run("readelf", "--dynamic", tmp_path / "build/part/app").stdout
