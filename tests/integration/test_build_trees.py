"""A configured tree owns its settings, and outlives what the cache holds."""

import json
import re
import shutil
import sys

import pytest
from support import ARCH, ARCHS, device_code, hipbuild, run, write

from hipbuild import cmake_dir, files
from hipbuild.cache import Cache

OTHER = ARCHS[1]
UNEDITED = "project(p CXX CUDA)"
EDITED = "project(p CXX)\nfind_package(HipBuild REQUIRED)"
PRESETS = {
    "version": 3,
    "configurePresets": [{"name": "p", "binaryDir": "${sourceDir}/build"}],
    "buildPresets": [{"name": "p", "configurePreset": "p"}],
}
WITH_COMMAND = """
import subprocess, sys
from hipbuild import run, settings
with run.building(settings.load(), command=sys.argv[1:]) as build:
    subprocess.run(sys.argv[1:], env=build.environment, check=True)
"""


class Project:
    """Its commands run in a shell that has no setting but the cache's place."""

    def __init__(self, folder, start=UNEDITED):
        lists = f"""cmake_minimum_required(VERSION 3.19)
            {start}
            find_package(CUDAToolkit REQUIRED)
            add_executable(app main.cpp k.cu)
            target_link_libraries(app CUDA::cudart)"""
        sources = {
            "CMakeLists.txt": lists,
            "CMakePresets.json": json.dumps(PRESETS),
            "main.cpp": "#include <cuda_runtime_api.h>\nint main() { return cudaFree(0); }\n",
            "k.cu": "__global__ void k(int* p) { *p = 1; }\n",
        }
        self.folder = write(folder / "my project", sources)
        self.tree = self.folder / "build"
        self.cache = Cache(folder / "my cache")
        self.env = {"HIPBUILD_ARCH": None, "HIPBUILD_CACHE_DIR": self.cache.folder}

    def run(self, *command, env=None, **options):
        return run(*command, cwd=self.folder, env=self.env | (env or {}), **options)

    def hipbuild(self, *arguments, **options):
        return self.run(sys.executable, "-m", "hipbuild", *arguments, **options)

    def under(self, arch, *command, **options):
        return self.hipbuild("run", "--arch", arch, "--", *command, **options)

    def build(self, **options):
        """Build with no hipbuild around, and return the objects that were made."""
        output = self.run("cmake", "--build", "build", **options).stdout
        return re.findall(r"Building .*?([\w.]+)$", output, re.MULTILINE)

    def edit(self, name):
        (self.folder / name).write_text((self.folder / name).read_text() + "\n")

    def state(self):
        return {path: files.stamp(path) for path in self.tree.rglob("*")}

    @property
    def targets(self):
        return [target.partition(":")[0] for target in device_code(self.tree / "app")]


def built(folder, start=UNEDITED, generator="Ninja"):
    project = Project(folder, start)
    # As in many projects. It must not answer for one target with the object of another.
    options = [f"-DHipBuild_DIR={cmake_dir()}", "-DCMAKE_CUDA_COMPILER_LAUNCHER=ccache"]
    project.under(ARCH, "cmake", "-B", "build", "-G", generator, *options)
    assert len(project.build()) == 2
    return project


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return built(tmp_path_factory.mktemp("trees"))


@pytest.fixture
def project(shared):
    shared.under(ARCH, "cmake", "--build", "build")
    return shared


def test_other_commands_leave_a_tree_alone(project):
    before = project.state()
    project.under(OTHER, "cmake", "-B", "build-other", "-G", "Ninja")
    project.under(OTHER, "sh", "-c", "ls . build; ninja -C build -t targets")
    project.under(OTHER, "sh", "-c", "cd build && nvcc -c ../main.cpp -o ../main.o")
    assert project.state() == before
    project.edit("k.cu")
    assert project.build(env={"HIPBUILD_ARCH": OTHER}) == ["k.cu.o"]
    assert project.targets == [ARCH]


@pytest.mark.parametrize(
    "command",
    [
        ["cmake", "--build", "--preset", "p"],
        [shutil.which("ninja"), "-C", "build"],
        ["sh", "-c", "cd build && ninja"],
    ],
    ids=["preset", "ninja", "script"],
)
def test_a_setting_that_is_given_takes_effect_and_stays(project, command):
    project.under(OTHER, *command)
    assert project.targets == [OTHER]
    assert project.build() == []


def test_a_setting_that_is_not_given_stays(project):
    for command in (["cmake", "build"], ["sh", "-c", "cmake --build build"]):
        project.edit("k.cu")
        project.hipbuild("run", "--", *command, env={"PYTORCH_ROCM_ARCH": OTHER})
    assert project.targets == [ARCH]
    # With no GPU here, only the tree can name a target.
    project.edit("k.cu")
    project.run(sys.executable, "-c", WITH_COMMAND, "cmake", "--build", "build")
    assert project.build() == []
    assert project.targets == [ARCH]


def test_a_tool_finds_its_trees_nvcc_on_path(project):
    # Meson's trees call it by name, as this rule does.
    write(project.tree, {"Makefile": "all:\n\t@nvcc --version\n"})
    result = project.hipbuild("run", "--", "make", "-C", "build", env={"GPU_TARGETS": OTHER})
    assert f"compiles for {ARCH} " in result.stdout


def test_a_change_that_comes_too_late_mixes_no_targets(project):
    project.edit("k.cu")
    result = project.under(OTHER, "sh", "-c", '"$0" -C build', shutil.which("ninja"), check=False)
    assert result.returncode and "this build folder has other settings" in result.stdout
    project.build()
    assert project.targets == [ARCH]


def test_a_tree_outlives_cleaning_and_eviction(project):
    project.under(OTHER, "cmake", "--build", "build")
    assert "Kept" in project.hipbuild("cache", "clean").stdout
    project.cache.evict(0)
    assert project.build() == []
    project.edit("k.cu")
    project.edit("main.cpp")
    assert len(project.build()) == 2

    shutil.rmtree(project.cache.folder)
    project.under(OTHER, "cmake", "--build", "build")
    assert project.targets == [OTHER]


@pytest.mark.core
def test_a_tree_with_its_own_toolkit(tmp_path):
    project = built(tmp_path, EDITED, "Unix Makefiles")
    project.hipbuild("cache", "clean", "--all")
    project.edit("CMakeLists.txt")
    assert project.build(env={"HIPBUILD_ARCH": OTHER}) == []
    project.hipbuild("run", "--", "cmake", "build", env={"GPU_TARGETS": OTHER})
    assert project.build() == []
    project.under(OTHER, "make", "-C", "build")
    assert project.targets == [OTHER]
    assert project.build() == []


def test_a_persistent_folder_of_scikit_build(tmp_path):
    project = Project(tmp_path)
    pyproject = """
        [build-system]
        requires = ["scikit-build-core"]
        build-backend = "scikit_build_core.build"
        [project]
        name = "p"
        version = "1"
        [tool.scikit-build]
        build-dir = "build"
    """
    write(project.folder, {"pyproject.toml": pyproject})
    pip = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "."]
    for arch in ARCHS:
        # With its full path, as when it comes from a wheel, CMake passes no relay.
        project.under(arch, *pip, env={"CMAKE_EXECUTABLE": shutil.which("cmake")})
        assert project.targets == [arch]


def test_a_script_that_wrote_down_nvccs_path(tmp_path):
    project = Project(tmp_path)
    nvcc = project.under(ARCH, "sh", "-c", "command -v nvcc").stdout.strip()
    project.hipbuild("cache", "clean")
    assert ARCH in project.run(nvcc, "--version", env={"HIPBUILD_ARCH": OTHER}).stdout
    standing = {"GPU_TARGETS": OTHER}
    assert ARCH in project.hipbuild("run", "--", nvcc, "--version", env=standing).stdout
    assert OTHER in project.under(OTHER, nvcc, "--version").stdout


def test_cleaning_in_the_middle_of_a_command(tmp_path):
    script = '"$0" -m hipbuild cache clean --all && "$CUDACXX" -c main.cpp'
    result = Project(tmp_path).under(ARCH, "sh", "-c", script, sys.executable)
    assert "that a running build is using" in result.stdout


def test_a_build_does_not_count_the_cache_and_a_full_one_is_trimmed(tmp_path):
    project = Project(tmp_path)
    project.under(ARCH, "nvcc", "-c", "main.cpp")
    # Only a count could find this, and it would then be evicted.
    unknown = project.cache.root / "translations" / "unknown"
    with unknown.open("wb") as file:
        file.truncate(2**30)
    project.under(ARCH, "nvcc", "-c", "main.cpp", env={"HIPBUILD_CACHE_SIZE": "100M"})
    assert unknown.exists()
    project.under(ARCH, "nvcc", "-c", "main.cpp", env={"HIPBUILD_CACHE_SIZE": "100K"})
    assert sum(entry.size for entry in project.cache.entries()) <= 100 * 1024


def test_modules_without_gpu_code_keep_the_limit(tmp_path):
    code = """from hipbuild.jit import load_inline
for i in range(3):
    load_inline("m", f"char table[1 << 18] = {{{i + 1}}};", is_python_module=False)"""
    run(
        sys.executable,
        "-c",
        code,
        env={"HIPBUILD_CACHE_DIR": tmp_path, "HIPBUILD_CACHE_SIZE": "1M"},
    )
    assert 2**18 < sum(entry.size for entry in Cache(tmp_path).entries()) <= 2**20


@pytest.mark.parametrize(
    ("character", "name"),
    [(":", "colon"), (";", "semicolon"), ("\\", "backslash"), ("$", "dollar")],
)
def test_a_path_that_builds_cannot_carry_is_explained(tmp_path, character, name):
    env = {"HIPBUILD_CACHE_DIR": tmp_path / f"a{character}b"}
    result = hipbuild("run", "--", "sh", "-c", "cmake -B build", cwd=tmp_path, env=env, check=False)
    assert result.returncode == 1
    assert name in result.stderr and "HIPBUILD_CACHE_DIR" in result.stderr
