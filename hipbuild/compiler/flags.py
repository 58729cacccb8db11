"""The options of a request, as clang and the host compiler take them."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Sequence

from hipbuild import files, journal, process
from hipbuild.compiler import dialect
from hipbuild.errors import diagnostic
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit

# What becomes of an option meant for gcc when clang compiles the host half of a .cu file.
# The first row that matches decides; clang is asked about options that match none.
_HOST_OPTIONS = [
    # Another compiler's warnings are no reason to stop.
    ("drop", r"-Werror.*|-pedantic.*|-Wfatal-errors|-Wpedantic"),
    # The host compiler links, and cannot read clang's bitcode or call its OpenMP library.
    ("drop", r"-flto.*|-f(no-)?fat-lto-objects|-fuse-linker-plugin|-fopenmp.*"),
    ("drop", r"-Wl,.*|-l.*|-shared|-static.*|-rdynamic|-pie|-fPIE|-fpie|-fpic|-fuse-ld=.*|-pipe"),
    ("drop", r"-fpermissive|-fno-gnu-unique|-fabi-version=.*|-fdiagnostics-.*|-fmax-errors=.*"),
    ("host", r"-g.*|-pg|--coverage|-fprofile-.*|-ftest-coverage|-f(no-)?sanitize.*"),
    ("host", r"-f(no-)?(fast-math|finite-math-only|unsafe-math-optimizations)|-ffp-contract=.*"),
    ("host", r"-f(no-)?(stack-.*|omit-frame-pointer|plt|trapv)|-fcf-protection.*"),
    ("both", r"-[OwW].*|-pthread|-fPIC|-m64|-fvisibility.*|-f(file|debug|macro)-prefix-map=.*"),
    ("both", r"-f(no-)?(exceptions|rtti|strict-aliasing|wrapv|strict-overflow)|-ftemplate-depth.*"),
]
_SEPARATE_VALUE = ("-Xlinker", "--param", "-z")


def for_clang(toolkit: Toolkit, request: Request, is_cuda: bool) -> list[str]:
    """Return the compiler and its options for a file with device code, less macros and paths."""
    flags = [
        toolkit.compiler.clang,
        *toolkit.compiler.flags,
        *(f"--offload-arch={arch}" for arch in toolkit.settings.arch),
        f"-std={request.standard or 'c++17'}",
        "-fPIC",
        *gcc_mangling(toolkit),
        *(dialect.FLAGS if is_cuda else ()),
        *("-Wno-unknown-warning-option", "-Wno-unused-command-line-argument"),
        *_host_options(toolkit, request.host_flags),
        # nvcc's -O is for host code. Device code is always optimised.
        *("-Xarch_device", "-O3"),
        # HIP marks every status as nodiscard, and nvcc has pragmas of its own.
        *("-Wno-unused-value", "-Wno-unused-result", "-Wno-unknown-pragmas", "-Wno-pass-failed"),
        *request.device_flags,
    ]
    if not request.precise_division and not request.precise_root:
        flags.append("-fno-hip-fp32-correctly-rounded-divide-sqrt")
    if request.relocatable:
        flags.append("-fgpu-rdc")
    if request.per_thread_stream:
        flags.append("-fgpu-default-stream=per-thread")
    return flags


def for_host(request: Request, language: str) -> list[str]:
    """Return the host compiler and its options, less macros and paths."""
    standard = [f"-std={request.standard}"] if request.standard and language == "c++" else []
    return [host_compiler(request), *request.host_flags, *standard]


def gcc_mangling(toolkit: Toolkit) -> list[str]:
    """From version 18, clang names a template with an `enable_if` parameter otherwise than gcc."""
    return ["-fclang-abi-compat=17"] if toolkit.compiler.major >= 18 else []


def macros(request: Request) -> list[str]:
    defined = []
    if request.relocatable:
        defined.append("-DHIPBUILD_CUDACC_RDC")
    if request.per_thread_stream:
        defined += "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1"
    return [*defined, *request.macros]


def uses_openmp(request: Request) -> bool:
    return any(re.fullmatch(r"-fopenmp(=.*)?", flag) for flag in request.host_flags)


def host_compiler(request: Request) -> str:
    """Return the C++ compiler that `-ccbin` means, given as a folder or as its C twin."""
    chosen = request.host_compiler or os.environ.get("NVCC_CCBIN") or "g++"
    if os.path.isdir(chosen):
        return os.path.join(chosen, "g++")
    folder, name = os.path.split(chosen)
    for c_name, cxx_name in (("gcc", "g++"), ("clang", "clang++"), ("cc", "c++")):
        twin = re.sub(rf"\b{c_name}(?=(-[0-9.]+)?$)", cxx_name, name)
        if twin != name and shutil.which(os.path.join(folder, twin)):
            return os.path.join(folder, twin)
    return chosen


def _host_options(toolkit: Toolkit, options: Sequence[str]) -> Iterator[str]:
    doubtful = []
    remaining = iter(options)
    for option in remaining:
        action = next((act for act, pattern in _HOST_OPTIONS if re.fullmatch(pattern, option)), "")
        if option in _SEPARATE_VALUE:
            next(remaining, None)
        elif action == "host":
            yield from ("-Xarch_host", option)
        elif action == "both":
            yield option
        elif action != "drop":
            doubtful.append(option)
    unknown = _unknown_to_clang(toolkit, doubtful) if doubtful else []
    for option in doubtful:
        if option in unknown:
            cause = f"{option} is left out for .cu files, because clang does not know it"
            journal.say_once(diagnostic("", "warning", cause))
        else:
            yield option


def _unknown_to_clang(toolkit: Toolkit, options: list[str]) -> list[str]:
    command = [toolkit.compiler.clang, "-###", *options, "-c", "-x", "c++", os.devnull]
    name = files.digest(toolkit.digest, command)
    unknown: list[str] | None = toolkit.cache.load("compilers", name)
    if unknown is None:
        unknown = re.findall(r"error: unknown argument:? '([^']*)'", process.capture(command)[1])
        toolkit.cache.save("compilers", name, unknown)
    return unknown
