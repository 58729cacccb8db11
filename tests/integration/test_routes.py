"""Which branches a build takes, how wide its warps are, and that all its files agree."""

import re
import sys

import pytest
from support import hipbuild, nvcc, run, simulate, write

CDNA, RDNA = "gfx942", "gfx1100"

KERNEL = """#include <cstdio>
#include "config.h"
int host_lanes(), host_sees_amd(), device_lanes();
__global__ void sum(int* out) {
  int total = 1;
  for (int step = LANES / 2; step > 0; step /= 2) total += __shfl_xor(total, step);
  if (threadIdx.x % warpSize == 0) atomicAdd(out, total);
  out[1] = warpSize;
}
int main() {
  int *out, got[2];
  cudaMalloc(&out, sizeof got), cudaMemset(out, 0, sizeof got);
  sum<<<1, 128>>>(out);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  if (got[0] != 128 || device_lanes() != got[1] || host_sees_amd() != AMD) printf("WRONG ");
  printf("%s %d", AMD ? "port" : "cuda", got[1]);
}
"""
HOST = """#include <cuda_runtime.h>
#include "config.h"
int host_sees_amd() { return AMD; }
"""
# It shares no header with the kernel, so it can only learn of the route from the others.
PROPERTIES = """#include <cuda_runtime_api.h>
int device_lanes() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  return properties.warpSize;
}
"""
NARROW = "__global__ void other(int* p) { p[threadIdx.x & 31] = __shfl_sync(0xffffffff, *p, 0); }"
SOURCES = ["main.cu", "host.cpp", "properties.cpp"]


def config(for_amd, otherwise="#define WARP_SIZE 32", test="defined(__HIP_PLATFORM_AMD__)"):
    lanes = "#ifndef LANES\n#define LANES WARP_SIZE\n#endif\n"
    return (
        f"#if {test}\n#define AMD 1\n{for_amd}\n#else\n#define AMD 0\n{otherwise}\n#endif\n{lanes}"
    )


WIDE = config("#define WARP_SIZE 64")
BY_TARGET = config(
    "#ifdef __GFX9__\n#define WARP_SIZE 64\n#elif __HIP__\n#define WARP_SIZE 32\n#endif"
)


def project(folder, header=WIDE, **others):
    files = {"config.h": header, "main.cu": KERNEL, "host.cpp": HOST, "properties.cpp": PROPERTIES}
    return write(folder, files | {f"{name}.cu": text for name, text in others.items()})


CASES = {
    "no switch": (WIDE, [], {}, {CDNA: "cuda 32"}),
    "the setting": (WIDE, [], {"HIPBUILD_ROUTE": "port"}, {CDNA: "port 64"}),
    "the setting beats a switch": (
        config("#define WARP_SIZE 64", test="USE_ROCM"),
        ["-DUSE_ROCM"],
        {"HIPBUILD_ROUTE": "cuda"},
        {CDNA: "cuda 32"},
    ),
    "64 lanes on a GPU with 32": (WIDE, ["-DUSE_HIP"], {}, {CDNA: "cuda 32", RDNA: "cuda 32"}),
    "a width for each target": (BY_TARGET, ["-DUSE_ROCM"], {}, {CDNA: "port 64", RDNA: "port 32"}),
    "a file with 32 lanes": (WIDE, ["-DUSE_ROCM", "narrow.cu"], {}, {CDNA: "cuda 32"}),
    "32 lanes by the setting": (WIDE, ["-DUSE_ROCM"], {"HIPBUILD_WARP": "cuda"}, {CDNA: "cuda 32"}),
    "a width of any name": (
        config("#define LANES 64", "#define LANES 32"),
        ["-DUSE_ROCM"],
        {},
        {CDNA: "port 64"},
    ),
    "a number that may be a width": (
        config("#define WARP_SIZE 32\n#define GROUP 64", "#define WARP_SIZE 32\n#define GROUP 32"),
        ["-DUSE_ROCM"],
        {},
        {CDNA: "cuda 32"},
    ),
    "a header that a macro names": (
        '#define PORT "port.h"\n#include PORT\n',
        ["-DUSE_ROCM"],
        {},
        {CDNA: "port 64"},
    ),
    "dead branches and waveforms": (
        config("#define WARP_SIZE 32\n#if OLD\n#define WARP_SIZE 64\n#endif")
        + "#define WAVE_SIZE 64",
        ["-DUSE_ROCM"],
        {},
        {CDNA: "port 32"},
    ),
}


@pytest.mark.parametrize(("header", "flags", "env", "printed"), CASES.values(), ids=CASES)
def test_one_command(tmp_path, header, flags, env, printed):
    write(project(tmp_path, header, narrow=NARROW), {"port.h": WIDE})
    nvcc(*SOURCES, *flags, cwd=tmp_path, archs=printed, env=env)
    assert {arch: simulate(arch, tmp_path / "a.out") for arch in printed} == printed


def test_a_width_that_the_host_does_not_share_takes_the_cuda_route(tmp_path):
    project(tmp_path, BY_TARGET)
    write(
        tmp_path,
        {"launch.cu": '#include "config.h"\nint threads() {\n  return 4 * WARP_SIZE;\n}\n'},
    )
    built = nvcc(*SOURCES, "launch.cu", "-DUSE_ROCM", cwd=tmp_path, archs=[CDNA])
    assert "config.h:4 has a warp size of 64, but config.h:6 has" in built.stderr
    assert simulate(CDNA, tmp_path / "a.out") == "cuda 32"


def test_separate_commands_agree_or_do_not_link(tmp_path):
    project(tmp_path, narrow=NARROW)
    script = """nvcc -DUSE_ROCM -c main.cu; nvcc -DUSE_ROCM -c narrow.cu
        g++ -DUSE_ROCM -I$CUDA_HOME/include -c host.cpp; g++ -I$CUDA_HOME/include -c properties.cpp
        nvcc main.o host.o properties.o -o app"""
    hipbuild("run", "--", "sh", "-ec", script, cwd=tmp_path, env={"HIPBUILD_ARCH": CDNA})
    assert simulate(CDNA, tmp_path / "app") == "port 64"
    mixed = nvcc("main.o", "host.o", "properties.o", "narrow.o", cwd=tmp_path, check=False)
    assert mixed.returncode != 0
    assert re.search(r"hipbuild: error: .* width of a warp.*HIPBUILD_ROUTE=cuda", mixed.stderr)
    nvcc("-DUSE_ROCM", "-c", "main.cu", cwd=tmp_path, archs=[RDNA])
    mixed = nvcc("main.o", "host.o", "properties.o", cwd=tmp_path, archs=[RDNA], check=False)
    assert "one of these objects has its CUDA branches" in mixed.stderr


def test_when_neither_route_builds_the_setting_is_named(tmp_path):
    project(tmp_path, config("#define WARP_SIZE 64", "#include <cudnn.h>"))
    failed = nvcc("-c", "main.cu", "-DUSE_ROCM", cwd=tmp_path, archs=[RDNA], check=False)
    assert re.search(r"hipbuild: error: .*CUDA branches.*\n.*HIPBUILD_WARP", failed.stderr)
    write(
        tmp_path,
        {"a.cu": NARROW + "\n__device__ long all() { return __builtin_amdgcn_ballot_w64(1); }"},
    )
    failed = nvcc("-c", "a.cu", "-DUSE_ROCM", cwd=tmp_path, archs=[CDNA], check=False)
    assert re.search(
        r"a.cu:2: error: the code assumes two widths.*\n.*HIPBUILD_WARP", failed.stderr
    )
    write(tmp_path, {"b.cu": "int lanes = WARP_SIZE;"})
    failed = nvcc(
        "-c", "b.cu", "-DUSE_HIP", "-DWARP_SIZE=64", cwd=tmp_path, archs=[RDNA], check=False
    )
    assert re.search(r"hipbuild: error: .*<command line>.*\n.*HIPBUILD_WARP", failed.stderr)


def test_cmake_chooses_once_and_again_after_an_edit(tmp_path):
    lists = """cmake_minimum_required(VERSION 3.20)
        project(p CXX)
        find_package(HipBuild REQUIRED)
        hipbuild_add_library(others STATIC other.cu properties.cpp)
        hipbuild_add_executable(app main.cu host.cpp)
        target_link_libraries(app others)"""
    write(project(tmp_path, other=""), {"CMakeLists.txt": lists})
    folder = run(
        sys.executable, "-c", "import hipbuild; print(hipbuild.cmake_dir())"
    ).stdout.strip()
    run(
        "cmake",
        "-GNinja",
        "-Bbuild",
        f"-DHipBuild_DIR={folder}",
        cwd=tmp_path,
        env={"HIPBUILD_ARCH": CDNA},
    )
    run("cmake", "--build", "build", cwd=tmp_path)
    assert simulate(CDNA, tmp_path / "build/app") == "port 64"
    write(tmp_path, {"other.cu": NARROW})
    run("cmake", "--build", "build", cwd=tmp_path, check=False)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert simulate(CDNA, tmp_path / "build/app") == "cuda 32"


@pytest.mark.parametrize(("other", "printed"), [("", "port 64"), (NARROW, "cuda 32")])
def test_setuptools_chooses_once_for_all_modules(tmp_path, other, printed):
    script = f"""import setuptools
from hipbuild import BuildExtension, CUDAExtension
modules = [CUDAExtension("first", {SOURCES}), CUDAExtension("second", ["other.cu"])]
commands = {{"build_ext": BuildExtension}}
setuptools.setup(name="p", py_modules=[], ext_modules=modules, cmdclass=commands)"""
    write(project(tmp_path, other=other), {"setup.py": script})
    run(
        sys.executable,
        "setup.py",
        "build_ext",
        "--inplace",
        cwd=tmp_path,
        env={"HIPBUILD_ARCH": CDNA},
    )
    call = f"import ctypes; ctypes.CDLL({str(next(tmp_path.glob('first*.so')))!r}).main()"
    assert simulate(CDNA, sys.executable, "-c", call) == printed


@pytest.mark.parametrize(
    ("env", "printed"), [({}, "890 8.9"), ({"HIPBUILD_COMPUTE_CAPABILITY": "8.0"}, "800 8.0")]
)
def test_host_files_see_the_capability_that_the_kernels_were_built_for(tmp_path, env, printed):
    files = {
        "kernel.cu": """__global__ void k(int* p) {
            #ifdef __CUDA_ARCH__
              *p = __CUDA_ARCH__;
            #endif
            }
            extern "C" void launch(int* p) { k<<<1, 1>>>(p); }""",
        "main.c": """#include <cuda_runtime_api.h>
            #include <stdio.h>
            void launch(int*);
            int main(void) {
              int* arch;
              struct cudaDeviceProp device;
              cudaMallocManaged((void**)&arch, sizeof *arch, cudaMemAttachGlobal);
              launch(arch), cudaDeviceSynchronize(), cudaGetDeviceProperties(&device, 0);
              printf("%d %d.%d", *arch, device.major, device.minor);
            }""",
    }
    script = """nvcc -c kernel.cu -arch=sm_90 -gencode arch=compute_89,code=sm_89
        nvcc main.c kernel.o"""
    hipbuild(
        "run",
        "--",
        "sh",
        "-ec",
        script,
        cwd=write(tmp_path, files),
        env={"HIPBUILD_ARCH": CDNA, **env},
    )
    assert simulate(CDNA, tmp_path / "a.out") == printed
