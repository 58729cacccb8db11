"""What CMake asks of an nvcc before it accepts one: its layout, and two test programs."""

from __future__ import annotations

import os
import re
import shlex

from hipbuild import files, process
from hipbuild.compiler import flags
from hipbuild.errors import say
from hipbuild.nvcc.request import Request
from hipbuild.toolkit import layout
from hipbuild.toolkit.standin import Toolkit

_PROBES = ("CMakeCUDACompilerId.cu", "CMakeCUDACompilerABI.cu")
# A project's other options may be meant for clang, and tell CMake nothing.
_PROBE_OPTIONS = re.compile(r"-v|--(sysroot|gcc-toolchain|target)=.*|-stdlib=.*")

# CMake runs the second program to learn what `native` means, and needs no GPU for this answer.
_RUNTIME = """\
#pragma once
enum cudaError_t { cudaSuccess };
struct cudaDeviceProp { int major, minor; };
inline cudaError_t cudaGetDeviceCount(int* count) { *count = 1; return cudaSuccess; }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* device, int) {
  device->major = %s;
  device->minor = %s;
  return cudaSuccess;
}
"""


def describe_layout(toolkit: Toolkit, for_shell: bool) -> None:
    """Print the variables with which `nvcc -v` and `nvcc --dryrun` begin.

    CMake reads those of `-v`, and takes all but the last two as they stand.
    """
    path = shlex.quote if for_shell else str
    variables = {
        "_HERE_": path(str(toolkit.nvcc.parent)),
        "_THERE_": path(str(toolkit.nvcc.parent)),
        "_TARGET_SIZE_": "",
        "_TARGET_DIR_": layout.TARGET,
        "TOP": path(str(toolkit.root)),
        "NVVMIR_LIBRARY_DIR": path(f"{toolkit.root}/nvvm/libdevice"),
        "INCLUDES": _in_quotes(f"-I{toolkit.include}", for_shell),
        "LIBRARIES": _in_quotes(f"-L{toolkit.lib}", for_shell)
        if for_shell
        else _library_folders(toolkit),
    }
    say("\n".join(f"#$ {name}={value}" for name, value in variables.items()))


def _in_quotes(word: str, for_shell: bool) -> str:
    return '"{}"'.format(re.sub(r'[$`"\\]', r"\\\g<0>", word) if for_shell else word)


def is_probe(request: Request) -> bool:
    return any(os.path.basename(source.path) in _PROBES for source in request.sources)


def answer_probe(toolkit: Toolkit, request: Request) -> None:
    """Compile a test program with the host compiler.

    CMake then takes that compiler, and not clang, as the one whose options and folders apply when
    it links, which is the truth.
    """
    (source,) = request.sources
    settings = toolkit.settings
    major, minor = settings.cuda
    macros = {"CUDACC": 1, "NVCC": 1, "CUDACC_VER_MAJOR": major, "CUDACC_VER_MINOR": minor}
    host = flags.host_compiler(request)
    if request.mode == "link":
        output = [request.placed(request.output or "a.out")]
        say(f"#$ cicc -arch compute_{settings.cuda_arch_macro // 10}")
        libraries = "-lcudadevrt -lcudart_static -lrt -lpthread -ldl"
        say(f"#$ {shlex.quote(host)} {_library_folders(toolkit)} {libraries}")
    else:
        output = [request.output_for(source, ".o"), "-c"]
    # CMake remembers the folders that were searched, so this one must not be temporary.
    runtime = toolkit.root / "probe" / "cuda_runtime.h"
    files.update(runtime, (_RUNTIME % settings.capability).encode())
    process.call(
        [
            host,
            *filter(_PROBE_OPTIONS.fullmatch, request.host_flags),
            *(f"-std={request.standard or 'c++17'}", "-fPIC", f"-I{runtime.parent}"),
            *(f"-D__{name}__={value}" for name, value in macros.items()),
            *("-D__CUDACC_VER_BUILD__=0", "-x", "c++", source.path, "-o", *output),
        ]
    )


def _library_folders(toolkit: Toolkit) -> str:
    return f'"-L{toolkit.lib}" "-L{toolkit.lib}/stubs"'
