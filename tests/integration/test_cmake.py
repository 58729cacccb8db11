"""CMake projects, built and then run on the simulator.

The distribution has ROCm 5 and CMake 3.25, and with-rocm7 has CMake 4. To save time, the default
tests try most things with only one of them, and the slow tests add the other combinations.
"""

import os
import re
import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support import ARCH, ARCHS, REPOSITORY, ROCM, TESTS, hipbuild, run, simulate, write

from hipbuild import __version__, cmake_dir

OTHER_ARCH = ARCHS[1]
FOUND = f"-DHipBuild_DIR={cmake_dir()}"
NO_ARCH = {"HIPBUILD_ARCH": None}
NINJA, MAKE = "Ninja", "Unix Makefiles"


def combinations(*values, old=(), new=()):
    """Return each value for both versions of CMake, marked slow unless it is listed for one."""
    versions = [("old", old, [pytest.mark.core, pytest.mark.distribution]), ("new", new, [])]
    return [
        pytest.param(
            value, marks=marks + [pytest.mark.slow] * (value not in quick), id=f"{value}-{name}"
        )
        for value in values
        for name, quick, marks in versions
    ]


@pytest.fixture
def source(tmp_path):
    return tmp_path / "my project"


@pytest.fixture
def tree(tmp_path):
    return tmp_path / "my build"


def copy(package, source):
    shutil.copytree(TESTS / "packages" / package, source)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def rebuilt(result):
    """Return the names of the sources that a build says it compiled."""
    objects = re.findall(r"Building (?:CUDA|CXX|C) object \S+\.dir/(\S+)\.o", result.stdout)
    return sorted(objects)


def build_later(tree):
    """Build as in a shell that knows nothing of hipbuild."""
    return rebuilt(run("cmake", "--build", tree, env=NO_ARCH))


def run_paths(path):
    return re.findall(r"PATH\).*\[(.*)\]", run("readelf", "--dynamic", path).stdout)


def configure(source, tree, text, *options, **others):
    """Configure a project of a few lines, and return its messages as one line."""
    write(source, {"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.19)\n{text}\n"})
    result = run("cmake", "-S", source, "-B", tree, FOUND, *options, **others)
    assert (result.returncode == 0) == others.get("check", True), result.stdout
    assert "Traceback" not in result.stderr
    return " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize("generator", combinations(NINJA, MAKE, old=[MAKE], new=[NINJA]))
def test_one_added_line_builds_rebuilds_and_installs(source, tree, tmp_path, generator):
    copy("cmake_existing", source)
    run("cmake", "-S", source, "-B", tree, "-G", generator, FOUND)
    assert len(build_later(tree)) == 5
    assert simulate(ARCH, tree / "app") == "two words: 4 14 24\n"
    assert build_later(tree) == []

    # The edited CMakeLists.txt makes the build configure again, with no target in its environment.
    edit(source / "scale/factor.h", "10", "20")
    edit(source / "CMakeLists.txt", "An ordinary", "A plain")
    assert build_later(tree) == ["scale/part.cu"]
    assert simulate(ARCH, tree / "app") == "two words: 4 24 44\n"

    run("cmake", tree, f"-DHIPBUILD_ARCH={OTHER_ARCH}")
    assert build_later(tree) == ["main.cu", "offset/part.cu", "scale/part.cu"]
    assert not run_paths(tree / "devices")
    assert "RWE" not in run("readelf", "--segments", "--wide", tree / "app").stdout

    prefix = tmp_path / "installed"
    run("cmake", "--install", tree, "--prefix", prefix)
    shutil.rmtree(tree)
    assert simulate(OTHER_ARCH, prefix / "bin/app") == "two words: 4 24 44\n"
    assert simulate(OTHER_ARCH, prefix / "bin/devices") == "1 device\n"
    installed = [path.read_bytes() for path in prefix.rglob("*") if path.is_file()]
    assert len(installed) == 3
    assert not any(b"_hipbuild/" in data or ARCH.encode() in data for data in installed)


@pytest.mark.parametrize("generator", combinations(NINJA, MAKE, old=[NINJA], new=[MAKE]))
def test_an_unedited_project_builds_under_run(source, tree, generator):
    copy("cmake_existing", source)
    edit(source / "CMakeLists.txt", "find_package(HipBuild 0.1 REQUIRED)", "")
    hipbuild("run", "--", "cmake", "-S", source, "-B", tree, "-G", generator)
    assert len(build_later(tree)) == 5
    assert simulate(ARCH, tree / "app") == "two words: 4 14 24\n"
    assert run_paths(tree / "app") == run_paths(tree / "devices") == []
    assert rebuilt(hipbuild("run", "--", "cmake", "--build", tree)) == []

    result = hipbuild("run", "--arch", OTHER_ARCH, "--", "cmake", "--build", tree)
    # Makefiles keep a target's compilers in one file, on which its host objects also depend.
    beside = ["label.cpp"] * (generator == MAKE)
    assert rebuilt(result) == [*beside, "main.cu", "offset/part.cu", "scale/part.cu"]
    edit(source / "scale/factor.h", "10", "20")
    assert build_later(tree) == ["scale/part.cu"]
    assert simulate(OTHER_ARCH, tree / "app") == "two words: 4 24 44\n"


@pytest.mark.parametrize("route", combinations("run", "find_package", old=["run"]))
def test_legacy_find_cuda(tmp_path, route):
    source, tree = tmp_path / "source", tmp_path / "build"
    copy("cmake_legacy", source)
    command = ["cmake", "-S", source, "-B", tree, "-DCMAKE_POLICY_VERSION_MINIMUM=3.5"]
    if route == "find_package":
        edit(source / "CMakeLists.txt", "find_package(", "find_package(HipBuild)\nfind_package(")
        run(*command, FOUND)
    else:
        hipbuild("run", "--", *command)
    build_later(tree)
    assert simulate(ARCH, tree / "app") == "4 9\n"
    assert run_paths(tree / "libsquares.so") == []

    edit(source / "first.h", "2", "5")
    build_later(tree)
    assert simulate(ARCH, tree / "app") == "25 36\n"


def total_from(module, tree):
    assert (tree / (module + sysconfig.get_config_var("EXT_SUFFIX"))).exists()
    return simulate(
        ARCH, sys.executable, "-c", f"import {module} as m; print(m.total(5))", cwd=tree
    )


@pytest.mark.parametrize("generator", combinations(NINJA, old=[NINJA]))
def test_targets_for_new_projects(tree, generator):
    source, python = TESTS / "packages/cmake_new", f"-DPython_EXECUTABLE={sys.executable}"
    run("cmake", "-S", source, "-B", tree, "-G", generator, FOUND, python)
    output = run("cmake", "--build", tree, env=NO_ARCH).stdout
    assert re.findall(r"hipbuild: built (.*) \(\d from the cache\) for (\w+)", output) == [
        ("1 file", ARCH)
    ]
    assert simulate(ARCH, tree / "app") == "10\n"
    assert total_from("plain", tree) == "15\n"


@pytest.mark.core
@pytest.mark.slow
def test_modules_with_pybind11_and_nanobind(tree):
    import nanobind
    import pybind11

    run(
        *("cmake", "-S", TESTS / "packages/cmake_new", "-B", tree, FOUND, "-DBINDINGS=ON"),
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-DCMAKE_PREFIX_PATH={pybind11.get_cmake_dir()};{nanobind.cmake_dir()}",
    )
    build_later(tree)
    assert total_from("with_pybind11", tree) == total_from("with_nanobind", tree) == "15\n"


@pytest.mark.parametrize("isolated", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_scikit_build_sample(tmp_path, isolated):
    sample = REPOSITORY / "sample_extension"
    command = ["pip", "wheel", "--no-deps", "-w", tmp_path, sample / "scikit_build"]
    if isolated:
        hipbuild(*command)
    else:
        run(sys.executable, "-m", *command, "--no-build-isolation", "--no-index")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    output = simulate(ARCH, sys.executable, sample / "demo.py", env={"PYTHONPATH": tmp_path})
    assert output.count("matches NumPy") == 6
    assert run_paths(next(tmp_path.glob("*.so"))) == []


@pytest.mark.slow
def test_library_targets(source, tree):
    text = """
        #include <cublas_v2.h>
        #include <cufft.h>
        int main() {
          cublasHandle_t blas;
          cufftHandle plan;
          return cublasCreate(&blas) + cufftCreate(&plan);
        }
    """
    write(source, {"main.cpp": text})
    project = """project(p CXX)
        find_package(HipBuild)
        find_package(CUDAToolkit REQUIRED)
        add_executable(app main.cpp)
        target_link_libraries(app CUDA::cublas CUDA::cufft_static)"""
    configure(source, tree, project)
    build_later(tree)
    needed = re.findall(r"\[lib(\w+)\.so", run("readelf", "--dynamic", tree / "app").stdout)
    assert {"hipblas", "hipfft"} <= set(needed)


def test_cxx_files_may_use_thrust_and_the_runtimes_struct_names(source, tree):
    files = {
        "main.cpp": """
            #include <cstdio>
            struct CUstream_st;
            float norm(CUstream_st*);
            int main() { std::printf("%g", norm(nullptr)); }
        """,
        "norm.cpp": """
            #include <cuda_runtime.h>
            #include <thrust/complex.h>
            float norm(cudaStream_t) { return thrust::abs(thrust::complex<float>(3, 4)); }
        """,
    }
    project = """project(p CXX)
        find_package(HipBuild)
        hipbuild_add_executable(app main.cpp norm.cpp)
        # As projects do, this puts another launcher outside ours.
        set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)"""
    configure(write(source, files), tree, project)
    build_later(tree)
    assert simulate(ARCH, tree / "app") == "5"


def test_before_project_with_settings_from_each_source(source, tree):
    project = """find_package(HipBuild REQUIRED)
        project(p LANGUAGES CUDA)
        find_package(HipBuild REQUIRED)
        message(STATUS "<${HipBuild_BACKEND} ${HipBuild_TARGETS} ${CMAKE_CUDA_COMPILER_VERSION}")
        message(STATUS "${CMAKE_CUDA_ARCHITECTURES_NATIVE}>")"""
    table = f'arch = "{OTHER_ARCH}"\ncuda-version = "11.8"\ncompute-capability = "7.5"'
    write(source, {"pyproject.toml": f"[tool.hipbuild]\n{table}\n"})

    def targets(*options, env=NO_ARCH):
        messages = configure(source, tree, project, *options, env=env)
        return re.search(r"<rocm (\S+) 11\.8\.0 -- 75-real>", messages)[1]

    assert targets() == OTHER_ARCH
    assert targets(env={"HIPBUILD_ARCH": ARCH}) == ARCH
    assert targets() == ARCH
    assert targets(f"-DHIPBUILD_ARCH={OTHER_ARCH};{ARCH}", env={}) == f"{OTHER_ARCH};{ARCH}"


@pytest.mark.core
def test_project_enables_cuda_first_under_run(source, tree):
    text = "cmake_minimum_required(VERSION 3.19)\nproject(p CUDA)\nfind_package(HipBuild REQUIRED)"
    write(source, {"CMakeLists.txt": text})
    command = ["run", "--", "cmake", "-S", source, "-B", tree]
    assert f"compiling CUDA for {ARCH}" in hipbuild(*command).stdout
    result = hipbuild(*command, f"-DHIPBUILD_ARCH={OTHER_ARCH}", check=False)
    assert result.returncode and "already enabled with other settings" in result.stderr


@pytest.mark.slow
def test_rocm_outside_the_system_folders_is_in_the_run_path(tree, tmp_path):
    root = tmp_path / "rocm"
    for name, target in {
        "bin/hipcc": ROCM.hipcc,
        "include/hip": ROCM.include / "hip",
        "lib/libamdhip64.so": ROCM.library("amdhip64"),
    }.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).symlink_to(target)
    source = TESTS / "packages/cmake_existing"
    run("cmake", "-S", source, "-B", tree, FOUND, env={"ROCM_PATH": root})
    run("cmake", tree)
    run("cmake", "--build", tree, "--target", "devices")
    assert [path.rstrip(":") for path in run_paths(tree / "devices")] == [f"{root}/lib"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "no AMD GPU target is set"),
        (["-DHIPBUILD_ARCH=sm_80"], "sm_80 is not an AMD GPU target"),
        (["-DHIPBUILD_WARP=wide"], "warp cannot be 'wide'"),
        (
            ["-DCUDAToolkit_BIN_DIR=/opt/cuda/bin", f"-DHIPBUILD_ARCH={ARCH}"],
            "/opt/cuda has already",
        ),
    ],
)
def test_mistakes_are_explained(source, tree, options, expected):
    project = "project(p NONE)\nfind_package(HipBuild)"
    options = ["-DHIPBUILD_BACKEND=rocm", *options]
    assert expected in configure(source, tree, project, *options, env=NO_ARCH, check=False)


@pytest.mark.parametrize(
    ("wanted", "is_found"),
    [(f"{__version__} EXACT", True), ("0.0...<99", True), ("99", False), ("0.0...<0.1", False)],
)
def test_version(source, tree, wanted, is_found):
    project = (
        f"find_package(HipBuild {wanted} QUIET)\nproject(p NONE)\nmessage(<${{HipBuild_FOUND}}>)"
    )
    assert f"<{is_found:d}>" in configure(source, tree, project)


def test_it_is_found_through_the_environment_on_path(source, tree):
    text = "cmake_minimum_required(VERSION 3.19)\nfind_package(HipBuild REQUIRED)\nproject(p NONE)"
    write(source, {"CMakeLists.txt": text})
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    assert f"for {ARCH}" in run("cmake", "-S", source, "-B", tree, env={"PATH": path}).stdout


@pytest.mark.core
@pytest.mark.distribution
def test_with_nvidias_compiler(source, tmp_path):
    home = Path(pytest.importorskip("nvidia.cu13").__path__[0])
    # NVIDIA's wheels have neither lib64 nor a plain libcudart.so.
    env = {"CUDA_HOME": home, "LIBRARY_PATH": home / "lib"}
    options = ["-DHIPBUILD_BACKEND=cuda", f"-DCUDA_CUDART={home}/lib/libcudart.so.13"]
    tree = tmp_path / "nvidia"
    run("cmake", "-S", TESTS / "packages/cmake_new", "-B", tree, FOUND, *options, env=env)
    run("cmake", "--build", tree, "--target", "app", env=env)
    assert ".nv_fatbin" in run("readelf", "--sections", tree / "app").stdout
    assert not (tree / "_hipbuild").exists()

    project = "project(p CUDA)\nfind_package(HipBuild)"
    option = f"-DCMAKE_CUDA_COMPILER={home}/bin/nvcc"
    messages = configure(source, tmp_path / "late", project, option, env=env, check=False)
    assert f"already enabled with {home}/bin/nvcc" in messages
