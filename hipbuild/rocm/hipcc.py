"""Asking hipcc how it compiles.

hipcc is a wrapper that adds flags to a clang command and hands the result to a shell. hipbuild asks
it once for that command and then runs clang itself, so that users' paths and macros meet no shell.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hipbuild import files, process
from hipbuild.cache import Cache
from hipbuild.errors import HipBuildError
from hipbuild.rocm import targets
from hipbuild.rocm.installation import Installation

_VARIABLES = (
    "HIPCC_COMPILE_FLAGS_APPEND",
    "HIP_CLANG_PATH",
    "HIP_DEVICE_LIB_PATH",
    "DEVICE_LIB_PATH",
)
# Given so that hipcc adds no -O or -std of its own, and removed from its answer.
_PROBE = ("-O2", "-std=c++17", "-###", "-c", "probe.hip")


class Compiler(NamedTuple):
    """The clang behind hipcc, and hipcc's flags for it other than the targets."""

    clang: str
    flags: tuple[str, ...]
    banner: str
    builtins: str
    system_folders: tuple[str, ...]

    @property
    def major(self) -> int:
        match = re.search(r"clang version (\d+)", self.banner)
        return int(match[1]) if match else 0


def interrogate(rocm: Installation, archs: Sequence[str], cache: Cache) -> Compiler:
    """Return the compiler, having checked that it knows the targets."""
    variables = [os.environ.get(name) for name in _VARIABLES]
    name = files.digest(str(rocm.root), rocm.version, files.stamp(rocm.hipcc), archs, variables)
    if record := cache.load("compilers", name):
        compiler, stamp = Compiler(*record[0]), record[1]
        if stamp == files.stamp(compiler.clang):
            return compiler
    compiler = _ask(rocm, archs)
    cache.save("compilers", name, (tuple(compiler), files.stamp(compiler.clang)))
    return compiler


def environment() -> dict[str, str]:
    """Return the environment for hipcc and clang, less what would lead them to another ROCm."""
    kept = {k: v for k, v in os.environ.items() if k not in ("ROCM_PATH", "HIP_PATH")}
    # hipcc turns into nvcc when it finds one on PATH, and ours is there.
    return {**kept, "HIP_PLATFORM": "amd"}


def _ask(rocm: Installation, archs: Sequence[str]) -> Compiler:
    offload = [f"--offload-arch={arch}" for arch in archs]
    verbose = {**environment(), "HIPCC_VERBOSE": "1"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.hip").touch()
        _, output = process.capture([rocm.hipcc, *offload, *_PROBE], cwd=folder, env=verbose)
    _check_targets(rocm, archs, output)
    command = re.search(r"^hipcc-cmd: (.*)", output, re.MULTILINE)
    banner = re.search(r"^.*clang version.*", output, re.MULTILINE)
    if not command or not banner or re.search(r"\berror: ", output):
        raise HipBuildError(
            f"{rocm.hipcc} cannot compile an empty file",
            "\n".join(["Repair or reinstall ROCm. hipcc said:", *_complaints(output)]),
        )
    program, *flags = shlex.split(command[1])
    clang = shutil.which(program) or program
    kept = [flag for flag in flags if flag not in (*_PROBE, *offload, "-x", "hip")]
    _, builtins = process.capture([clang, "--rtlib=compiler-rt", "-print-libgcc-file-name"])
    builtins = builtins.strip()
    folders = re.findall(r'"-internal-(?:externc-)?isystem" "([^"]*)"', output)
    return Compiler(
        clang,
        tuple(kept),
        banner[0],
        builtins if os.path.isfile(builtins) else "",
        tuple(dict.fromkeys(map(os.path.normpath, filter(os.path.isdir, folders)))),
    )


def _check_targets(rocm: Installation, archs: Sequence[str], output: str) -> None:
    errors = "\n".join(line for line in output.splitlines() if "error: " in line)
    for arch in archs:
        if re.search(rf"\b{re.escape(arch)}(?![\w:])", errors):
            raise targets.unknown(arch, f"a GPU target that {rocm.name} in {rocm.root} knows")


def _complaints(output: str) -> list[str]:
    lines = output.strip().splitlines()
    return [line for line in lines if "error" in line] or lines[-5:]
