"""libc10_hip and libtorch_hip, from the sources in src."""

from __future__ import annotations

import subprocess
from pathlib import Path

_SOURCES = Path(__file__).with_name("src")
# Each library's sources, and the libraries that it needs. As in torch for ROCm, hipBLAS is among
# them, and so serves the many extensions that call it without linking to it.
_LIBRARIES = {
    "c10_hip": (["device", "allocator"], ["c10", "amdhip64"]),
    "torch_hip": (
        ["context", "operators", "blas"],
        ["c10", "c10_hip", "torch_cpu", "amdhip64", "hipblas"],
    ),
}
# No USE_ROCM: it adds virtual functions to the hooks, which libtorch_cpu was built without.
_FLAGS = ["-std=c++20", "-O0", "-Wall", "-fPIC", "-fvisibility=hidden", "-D__HIP_PLATFORM_AMD__"]
# torch is built by g++, which names templates as clang did up to this version.
_FLAGS += ["-fclang-abi-compat=17"]
# Or every operator's header would be read.
_FLAGS += ["-DAT_PER_OPERATOR_HEADERS"]
# HIP 6 makes `__noinline__` a macro, and a new libstdc++ has the word in this header.
_FLAGS += ["-include", "chrono"]


def hipconfig(option: str) -> str:
    return subprocess.check_output(["hipconfig", option], text=True).strip()


def install(package: Path) -> None:
    """Nearly all the time goes to torch's headers, so clang reads them, once for each library."""
    rocm, folder = Path(hipconfig("--path")), package / "lib"
    compiler = Path(hipconfig("--hipclangpath"), "clang++")
    for name, (sources, needs) in _LIBRARIES.items():
        command = [str(compiler), *_FLAGS, "-shared", "-xc++", "-", "-o", f"{folder}/lib{name}.so"]
        command += [f"-isystem{package / 'include'}", f"-idirafter{rocm / 'include'}"]
        command += [f"-L{folder}", f"-L{rocm / 'lib'}", *(f"-l{needed}" for needed in needs)]
        command += [f"-Wl,--no-undefined,-soname,lib{name}.so,-rpath,$ORIGIN:{rocm / 'lib'}"]
        text = "".join(f'#include "{_SOURCES / source}.cpp"\n' for source in sources)
        subprocess.run(command, input=text, text=True, check=True)
