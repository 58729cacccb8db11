"""Examining a machine: each thing that a build depends on, with a fix for what is wrong."""

from __future__ import annotations

import dataclasses
import importlib.util
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from hipbuild import __version__, cache, codeobjects, components, process, settings
from hipbuild.errors import HipBuildError, from_os_error
from hipbuild.rocm import backend, installation, targets, wheels
from hipbuild.rocm.installation import Installation
from hipbuild.settings import Settings
from hipbuild.toolkit import patches
from hipbuild.toolkit.standin import Toolkit

_DRIVER = Path("/dev/kfd")
TEST_PROGRAM = """\
#include <stdio.h>

__global__ void doctor(int* out) { *out = __popc(__ballot_sync(0xffffffffu, 1)); }

int main() {
  int *out, lanes = 0;
  cudaError_t status = cudaMalloc(&out, sizeof lanes);
  if (status == cudaSuccess) {
    doctor<<<1, 32>>>(out);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) status = cudaMemcpy(&lanes, out, sizeof lanes, cudaMemcpyDeviceToHost);
  printf("%s; %d of 32 lanes voted\\n", cudaGetErrorString(status), lanes);
  return lanes != 32;
}
"""


class Row(NamedTuple):
    """An error stops every build; a warning stops some; a note is only for information."""

    status: Literal["ok", "note", "warning", "error"]
    topic: str
    text: str
    fix: str = ""


_Result = TypeVar("_Result")
_Rows = Generator[Row, None, _Result]


def examine(given: Mapping[str, object]) -> Iterator[Row]:
    """Yield the rows as they are found. A failure hides only the rows that depend on it."""
    python = ".".join(map(str, sys.version_info[:3]))
    yield Row("ok", "hipbuild", f"{__version__}, on Python {python} ({sys.executable})")
    chosen = yield from _guarded("settings", _settings(given))
    if chosen is None:
        return
    if chosen.backend == "cuda":
        yield from _guarded("backend", _nvidia())
        return
    rocm = yield from _guarded("ROCm", _rocm(chosen))
    found = yield from _guarded("GPUs", _machine())
    gpus = found or ()
    archs = yield from _guarded("targets", _targets(chosen, gpus))
    if found is not None and (rocm or not chosen.rocm_path) and backend.choose(chosen) == "cuda":
        fix = "To build for AMD GPUs, set HIPBUILD_ARCH or HIPBUILD_BACKEND=rocm."
        yield Row("warning", "backend", f"builds would use NVIDIA's {backend.find_nvcc()}", fix)
    if rocm:
        yield from _libraries(rocm, chosen)
    yield _torch(rocm, gpus)
    yield _host_compiler()
    yield _launcher(chosen)
    yield from _guarded("cache", _cache(chosen))
    if rocm:
        # Naming the folder leaves AMD's wheels as they are: examining should change nothing.
        trial = dataclasses.replace(
            chosen, arch=archs or (targets.KNOWN_TO_ALL,), rocm_path=str(rocm.root)
        )
        yield from _guarded("test kernel", _test_kernel(trial, gpus))


def _guarded(topic: str, rows: _Rows[_Result]) -> _Rows[_Result | None]:
    try:
        return (yield from rows)
    except (HipBuildError, OSError) as caught:
        error = from_os_error(caught) if isinstance(caught, OSError) else caught
        yield Row(
            "error", topic, f"{error.place}: " * bool(error.place) + error.cause, error.remedy
        )
        return None


def _settings(given: Mapping[str, object]) -> _Rows[Settings]:
    chosen, origins = settings.load_with_origins(given)
    texts = chosen.as_environment()
    for name, origin in origins.items():
        value = texts.get(settings.variable(name), getattr(chosen, name))
        yield Row("ok", "settings", f"{settings.key(name)} = {value} (from {origin})")
    if defaults := [settings.key(name) for name in settings.FIELDS if name not in origins]:
        yield Row("ok", "settings", f"at their defaults: {', '.join(defaults)}")
    return chosen


def _nvidia() -> _Rows[None]:
    yield Row("ok", "backend", f"cuda: builds use {backend.require_nvcc()}, and ROCm is not needed")


def _rocm(chosen: Settings) -> _Rows[Installation]:
    rocm = installation.find(chosen) or installation.require(chosen)
    text = f"{rocm.name} in {rocm.root} (found by {rocm.found_by})"
    if not patches.is_tested(rocm):
        yield Row("warning", "ROCm", f"{text} is outside the tested range", patches.REMEDY)
    elif rocm.version[:2] == patches.CORE_ONLY:
        fix = "Plain kernels build. For Thrust, CUB, PyTorch and recent GPUs, install "
        fix += f"{patches.TESTED_RANGE}."
        yield Row("warning", "ROCm", text, fix)
    else:
        yield Row("ok", "ROCm", text)
    for name in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        value = os.environ.get(name)
        if value and Path(value).resolve() != rocm.root.resolve():
            text = f"{name} is {value}, which is not the ROCm in use"
            yield Row("warning", "ROCm", text, f"Unset it, or set it to {rocm.root}.")
    return rocm


def _described(archs: tuple[str, ...]) -> str:
    return ", ".join(map(targets.described, archs))


def _machine() -> _Rows[tuple[str, ...]]:
    present, gpus = targets.present(), targets.gpus()
    yield _gpus(present)
    for hardware, target, variable in dict.fromkeys(gpus):
        if hardware != target:
            text = f"{variable} makes ROCm take {_described((hardware,))} for {target}"
            yield Row("note", "GPUs", text, "Code that is built for that needs it at run time too.")
    used = {gpu.override for gpu in gpus}
    for variable in sorted(os.environ.keys() - used):
        if variable.startswith(targets.OVERRIDE):
            fix = "A number after it counts as rocminfo's `Node` does: from 0, with CPUs first."
            text = f"{variable} applies to no GPU"
            yield Row("note", "GPUs", text, "" if variable == targets.OVERRIDE else fix)
    return present


def _gpus(gpus: tuple[str, ...]) -> Row:
    if not gpus:
        return Row("note", "GPUs", "no AMD GPU was found, so programs can be built but not run")
    if os.access(_DRIVER, os.R_OK | os.W_OK):
        return Row("ok", "GPUs", _described(gpus))
    return Row(
        "error",
        "GPUs",
        f"{_described(gpus)}, but {_DRIVER} cannot be opened",
        "Join the groups render and video, and log in again.\n"
        "Start a container with --device /dev/kfd --device /dev/dri.",
    )


def _uncovered(archs: tuple[str, ...], gpus: tuple[str, ...]) -> list[str]:
    processors = {arch.partition(":")[0] for arch in archs}
    return [gpu for gpu in gpus if gpu not in processors]


def _targets(chosen: Settings, gpus: tuple[str, ...]) -> _Rows[tuple[str, ...]]:
    archs = targets.resolve(chosen.arch)
    text = _described(archs) + ("" if chosen.arch else ", from the GPUs present")
    if left := _uncovered(archs, gpus):
        fix = f"To run on it, set HIPBUILD_ARCH={shlex.quote(';'.join((*archs, *left)))}."
        yield Row("warning", "targets", f"{text}, which leaves out this machine's {left[0]}", fix)
    else:
        yield Row("ok", "targets", text)
    return archs


def _libraries(rocm: Installation, chosen: Settings) -> Iterator[Row]:
    if installation.needs_unpacking(rocm, chosen):
        text = "rocm-sdk-devel, which has their headers, is not unpacked yet"
        if os.access(rocm.root.parent, os.W_OK):
            yield Row(
                "note", "libraries", text, "The first build runs `rocm-sdk init`, or you can."
            )
        else:
            fix = f"Run `rocm-sdk init` as a user who may write to {rocm.root.parent}."
            yield Row("error", "libraries", text, fix)
        return
    parts = [part for part in components.ALL if part.probe]
    missing = [
        part
        for part in parts
        if not (rocm.include / part.probe).exists()
        or (part.rocm_library and not rocm.library(part.rocm_library))
    ]
    if present := [part.counterpart for part in parts if part not in missing]:
        yield Row("ok", "libraries", ", ".join(present))
    for part in missing:
        package = "AMD's wheels rocm[libraries,devel]" if wheels.holds(rocm.root) else part.package
        fix = f"If a project uses {part.title}, install {package}."
        yield Row("note", "libraries", f"{part.counterpart} is missing", fix)


def _torch(rocm: Installation | None, gpus: tuple[str, ...]) -> Row:
    """Importing torch takes seconds and crashes on a broken ROCm, so its version file is read."""
    spec = importlib.util.find_spec("torch")
    file = Path(spec.origin).with_name("version.py") if spec and spec.origin else None
    if not file or not file.is_file():
        return Row("note", "PyTorch", "not installed; only PyTorch extensions need it")
    values: dict[str, str] = {}
    for names, value in re.findall(r"^(\w.*)=\s*['\"](.*)['\"]", file.read_text(), re.MULTILINE):
        values |= dict.fromkeys(re.findall(r"\w+", names), value)
    name = values.get("__version__", "of unknown version")
    wanted = rocm.name if rocm else "ROCm"
    fix = f"For PyTorch extensions, install its build for {wanted}; see pytorch.org/get-started."
    if "hip" not in values:
        flavour = f"CUDA {values['cuda']}" if "cuda" in values else "the CPU only"
        is_wrong = bool(gpus) and "cuda" in values
        return Row("error" if is_wrong else "warning", "PyTorch", f"{name}, for {flavour}", fix)
    version = tuple(map(int, re.findall(r"\d+", values["hip"])[:2]))
    text = f"{name}, for ROCm {'.'.join(map(str, version))}"
    if not rocm or version == rocm.version[:2]:
        return Row("ok", "PyTorch", text)
    # The major version is in the runtime's file name, so two runtimes would be loaded.
    same_runtime = version[:1] == rocm.version[:1]
    fix += "\nOr set HIPBUILD_ROCM_PATH to the ROCm that it was built for."
    text += f", but the compiler is from {rocm.name}"
    return Row("warning" if same_runtime else "error", "PyTorch", text, fix)


def _host_compiler() -> Row:
    if program := shutil.which("g++"):
        return Row("ok", "C++", program)
    return Row(
        "error", "C++", "g++ was not found", "Install g++, which compiles host code and links."
    )


def _launcher(chosen: Settings) -> Row:
    if chosen.launcher == "none":
        return Row("ok", "ccache", "turned off by the setting launcher")
    name = "ccache" if chosen.launcher == "auto" else [*chosen.launcher.split(), ""][0]
    if program := shutil.which(name.strip("'\"")):
        return Row("ok", "ccache" if name == "ccache" else "launcher", program)
    if chosen.launcher == "auto":
        return Row("note", "ccache", "not installed", "Install it to reuse objects between builds.")
    fix = "Install it, or set HIPBUILD_LAUNCHER=none."
    return Row("error", "launcher", f"{name} was not found", fix)


def _cache(chosen: Settings) -> _Rows[None]:
    wanted, used = cache.folder(chosen), cache.Cache.open(chosen).folder
    text = f"{used}, with {shutil.disk_usage(used).free / 1024**3:.1f} GiB free"
    if used == wanted:
        yield Row("ok", "cache", text)
    else:
        fix = "Set HIPBUILD_CACHE_DIR to a folder of your own."
        yield Row("warning", "cache", f"{text}, because {wanted} cannot be written", fix)


def _test_kernel(chosen: Settings, gpus: tuple[str, ...]) -> _Rows[None]:
    # Without a cache in between, since an object from yesterday says nothing about the compiler.
    toolkit = Toolkit(dataclasses.replace(chosen, launcher="none", pch=False, warp="cuda"))
    yield Row("ok", "compiler", f"{toolkit.compiler.banner} ({toolkit.compiler.clang})")
    environment = {**os.environ, **toolkit.environment()}
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
        program = Path(folder, "doctor")
        program.with_suffix(".cu").write_text(TEST_PROGRAM)
        command = [str(toolkit.nvcc), "doctor.cu", "-o", "doctor"]
        status, output = process.capture(command, cwd=folder, env=environment)
        if status:
            raise HipBuildError("it does not build", _compile_fix(output))
        built = [target for code in codeobjects.read_file(program).values() for target in code]
        if absent := _uncovered(tuple(built), tuple(a.partition(":")[0] for a in chosen.arch)):
            raise HipBuildError(f"it has no code for {absent[0]}", "Repair or reinstall ROCm.")
        yield Row("ok", "test kernel", f"compiled and linked for {', '.join(chosen.arch)}")
        if gpus and not _uncovered(chosen.arch, gpus) and os.access(_DRIVER, os.R_OK | os.W_OK):
            status, output = process.capture([program])
            if status:
                fix = (
                    f"Check that rocminfo lists the GPU, and that {toolkit.rocm.name} supports it."
                )
                raise HipBuildError(f"it fails on the GPU: {output.strip() or status}", fix)
            yield Row("ok", "test kernel", "ran on the GPU")


def _compile_fix(output: str) -> str:
    if re.search(r"'(?:cmath|cstdlib|new|algorithm)' file not found|find -lstdc\+\+", output):
        fix = "Install libstdc++-N-dev for the newest GCC here, which is the one that clang uses."
    elif "device library" in output:
        fix = "Install rocm-device-libs."
    else:
        fix = "Repair or reinstall ROCm."
    lines = output.strip().splitlines()
    errors = [line for line in lines if "error" in line][:5] or lines[-5:]
    return "\n".join([f"{fix} The compiler said:", *errors])
