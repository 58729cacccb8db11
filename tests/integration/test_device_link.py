"""Relocatable device code, through nvcc and setuptools. CMake's route is in test_cmake.py."""

import sys

import pytest
from support import ARCH, ARCHS, nvcc, run, simulate, write

SOURCES = {
    "one/part.cu": """
        __device__ int twice(int);
        __device__ int base = 3;
        __device__ int weigh(int x) { return twice(x) + base; }
    """,
    "two/part.cu": "__device__ int twice(int x) { return 2 * x; }",
    "kernel.cu": """
        __device__ int weigh(int);
        static __constant__ int scale[2];
        namespace { __device__ int seen; }
        static __managed__ int offset = 5;
        static __device__ int unchanged(int);
        template <class T> struct Place { T last = blockDim.x - 1; __device__ Place() {} };
        __global__ void run(int* x) {
          seen = weigh(unchanged(x[Place<int>().last])) * scale[1] + offset;
        }
        static int unchanged(int x) { return x; }
        extern "C" int compute(int value) {
          int* x;
          cudaMalloc(&x, sizeof value);
          cudaMemcpy(x, &value, sizeof value, cudaMemcpyHostToDevice);
          const int factors[] = {0, 3};
          cudaMemcpyToSymbol(scale, factors, sizeof factors);
          offset += 2;
          run<<<1, 1>>>(x);
          cudaMemcpyFromSymbol(&value, seen, sizeof value);
          return (value - 7) / 3;
        }
    """,
    "main.c": '#include <stdio.h>\nint compute(int);\nint main() { printf("%d", compute(20)); }',
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with the objects, and libparts.a, whose two members have the same name."""
    folder = write(tmp_path_factory.mktemp("device link"), SOURCES)
    for name in ("one/part", "two/part", "kernel"):
        nvcc("-dc", f"{name}.cu", "-o", f"{name}.o", cwd=folder)
    run("cc", "-c", "main.c", cwd=folder)
    run("ar", "qcs", "libparts.a", "one/part.o", "two/part.o", cwd=folder)
    run("ar", "qcsT", "libthin.a", "one/part.o", "two/part.o", cwd=folder)
    return folder


@pytest.mark.parametrize(
    "libraries",
    [
        ["libparts.a", "-L.", "-lparts", "two/part.o"],
        pytest.param(["-L.", "-l:libthin.a"], marks=pytest.mark.slow),
        pytest.param(["-Wl,--whole-archive,libparts.a,--no-whole-archive"], marks=pytest.mark.slow),
    ],
)
def test_linking_includes_the_device_link(made, tmp_path, libraries):
    nvcc("main.o", "kernel.o", *libraries, "-o", tmp_path / "app", cwd=made)
    assert simulate(ARCH, tmp_path / "app") == "43"


def test_a_separate_device_link_is_not_repeated(made, tmp_path):
    inputs = ["main.o", "kernel.o", "-L.", "-lparts"]
    nvcc("-dlink", *inputs, "-lcudadevrt", "-o", tmp_path / "linked.o", cwd=made)
    nvcc(*inputs, tmp_path / "linked.o", "-o", tmp_path / "app", cwd=made)
    assert simulate(ARCH, tmp_path / "app") == "43"


def test_nothing_to_link_gives_a_harmless_object(made, tmp_path):
    nvcc("-dlink", "main.o", "-o", tmp_path / "empty.o", cwd=made)
    assert run("nm", tmp_path / "empty.o").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "arch", "expected"),
    [
        (["-dlink", "kernel.o"], ARCH, "weigh(int)"),
        (["-dlink", "kernel.o", "libabsent.a"], ARCH, "libabsent.a does not exist"),
        (["-dlink", "kernel.o", "libparts.a"], ARCHS[1], f"is for {ARCH}, not {ARCHS[1]}"),
        (["-nodlink", "main.o", "kernel.o", "libparts.a"], ARCH, "__hip_fatbin"),
    ],
)
def test_failures_name_their_cause(made, tmp_path, arguments, arch, expected):
    result = nvcc(*arguments, "-o", tmp_path / "out", cwd=made, archs=[arch], check=False)
    assert result.returncode and expected in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_damaged_library_is_named(made, tmp_path):
    (tmp_path / "cut.a").write_bytes((made / "libparts.a").read_bytes()[:-2000])
    result = nvcc("-dlink", "cut.a", cwd=tmp_path, check=False)
    assert result.returncode and "cut.a: error: this file is cut short" in result.stderr


def test_cuda_extension_with_dlink_libraries(made, tmp_path):
    setup = f"""\
from setuptools import setup
from hipbuild import BuildExtension, CUDAExtension

module = CUDAExtension(
    "weights", ["kernel.cu"], dlink=True, dlink_libraries=["parts"], library_dirs=[{str(made)!r}]
)
setup(name="weights", ext_modules=[module], cmdclass={{"build_ext": BuildExtension}})
"""
    write(tmp_path, {"setup.py": setup, "kernel.cu": SOURCES["kernel.cu"]})
    run(sys.executable, "setup.py", "build_ext", "--inplace", cwd=tmp_path)
    code = f"import ctypes; print(ctypes.CDLL({str(next(tmp_path.glob('*.so')))!r}).compute(20))"
    assert simulate(ARCH, sys.executable, "-c", code) == "43\n"
    assert "no work to do" in run(sys.executable, "setup.py", "build_ext", cwd=tmp_path).stdout


@pytest.mark.slow
def test_one_command_for_two_targets(tmp_path):
    write(tmp_path, SOURCES)
    nvcc("-rdc=true", *SOURCES, "-o", "app", cwd=tmp_path, archs=ARCHS)
    assert [simulate(arch, tmp_path / "app") for arch in ARCHS] == ["43", "43"]
