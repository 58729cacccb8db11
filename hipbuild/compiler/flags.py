"""The options of a request, as clang and the host compiler take them."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator

from hipbuild import files, process
from hipbuild.compiler import dialect
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit

# What becomes of an option meant for gcc when clang compiles the host half of a .cu file.
# The first row that matches decides; clang is asked about options that match none.
_HOST_OPTIONS = [
    # Another compiler's warnings are no reason to stop.
    ("drop", r"-w|-W(no-)?shift-count.*|-Werror.*|-pedantic.*|-Wfatal-errors|-Wpedantic"),
    # The host compiler links, and cannot read clang's bitcode. OpenMP has a module of its own.
    ("drop", r"-flto.*|-f(no-)?fat-lto-objects|-fuse-linker-plugin|-fopenmp.*"),
    ("drop", r"-Wl,.*|-l.*|-shared|-static.*|-rdynamic|-pie|-fPIE|-fpie|-fpic|-fuse-ld=.*|-pipe"),
    ("drop", r"-fpermissive|-fno-gnu-unique|-fabi-version=.*|-fdiagnostics-.*|-fmax-errors=.*"),
    ("host", r"-g.*|-pg|--coverage|-Ofast"),
    ("both", r"-[OW].*|-pthread|-fPIC|-m64|-fvisibility.*|-f(file|debug|macro)-prefix-map=.*"),
    ("both", r"-f(no-)?(exceptions|rtti)|-ftemplate-depth.*"),
]
# Of the other -f options, device code gets those that say which C++ is accepted, and hipcc's own.
_ALSO_FOR_DEVICE = re.compile(
    r"-f(no-)?(ms-.*|declspec|char8_t|concepts.*|coroutines.*|constexpr-.*|bracket-depth.*"
    r"|operator-names|sized-deallocation|aligned-(new|allocation).*|gnu-keywords|access-control"
    r"|dollars-in-identifiers|(input|exec)-charset.*|template-.*|delayed-template-parsing"
    r"|clang-abi-compat.*|(gpu|hip|cuda|offload)-.*|time-trace.*)"
)
_SEPARATE_VALUE = ("-Xlinker", "--param", "-z")


def for_clang(toolkit: Toolkit, request: Request, is_cuda: bool) -> list[str]:
    """Return the compiler and its options for a file with device code, less macros and paths."""
    is_quiet = "-w" in request.host_flags
    flags = [
        toolkit.compiler.clang,
        *toolkit.compiler.flags,
        *(f"--offload-arch={arch}" for arch in toolkit.settings.arch),
        f"-std={request.standard or 'c++17'}",
        "-fPIC",
        *gcc_mangling(toolkit),
        # -w would also turn off the warnings that the dialect makes errors of.
        *(["-Wno-everything"] if is_quiet else ()),
        *(dialect.FLAGS if is_cuda else ()),
        *("-Wno-unknown-warning-option", "-Wno-unused-command-line-argument"),
        *_host_options(toolkit, request)[0],
        # nvcc's -O is for host code. Device code is always optimised.
        *("-Xarch_device", "-O3"),
        # HIP marks every status as nodiscard, and nvcc has pragmas of its own.
        *("-Wno-unused-value", "-Wno-unused-result", "-Wno-unknown-pragmas"),
        *_arithmetic(request),
        *request.device_flags,
    ]
    if request.relocatable:
        flags.append("-fgpu-rdc")
    if request.per_thread_stream:
        flags.append("-fgpu-default-stream=per-thread")
    return [*flags, *_openmp(toolkit)] if uses_openmp(request) else flags


def _arithmetic(request: Request) -> Iterator[str]:
    """`-use_fast_math` only changes the defaults of the other three options."""
    fast = request.fast_math
    if fast:
        yield from ("-fcuda-approx-transcendentals", "-DHIPBUILD_FAST_MATH")
    if fast if request.flush_denormals is None else request.flush_denormals:
        yield "-fgpu-flush-denormals-to-zero"
    # clang has one switch for both, so it takes both to allow the approximations.
    asked = request.precise_division, request.precise_root
    if not any(not fast if precise is None else precise for precise in asked):
        yield "-fno-hip-fp32-correctly-rounded-divide-sqrt"


def _openmp(toolkit: Toolkit) -> list[str]:
    """Only the host pass obeys directives, as with nvcc, and both passes see gcc's version."""
    return [
        *("-Xarch_host", "-fopenmp=libomp", "-U_OPENMP", "-D_OPENMP=201511"),
        *("-isystem", f"{toolkit.include}/hipbuild/openmp"),
    ]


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


def unknown_to_clang(toolkit: Toolkit, request: Request) -> list[str]:
    """Return the host compiler's options that are left out in HIP mode."""
    return _host_options(toolkit, request)[1]


def _host_options(toolkit: Toolkit, request: Request) -> tuple[list[str], list[str]]:
    """Return the options as clang takes them, and those that it does not know."""
    is_quiet = "-w" in request.host_flags
    kept: list[str] = []
    doubtful = []
    remaining = (flag for flag in request.host_flags if not is_quiet or flag[:2] != "-W")
    for option in remaining:
        action = next((act for act, pattern in _HOST_OPTIONS if re.fullmatch(pattern, option)), "")
        if option in _SEPARATE_VALUE:
            next(remaining, None)
        elif action in ("host", "both"):
            kept += ("-Xarch_host", option) if action == "host" else (option,)
        elif action != "drop":
            doubtful.append(option)
    unknown, indivisible = _ask_clang(toolkit, doubtful) if doubtful else ([], [])
    for option in (option for option in doubtful if option not in unknown):
        is_for_host = _is_for_host(option) and option not in indivisible
        kept += ("-Xarch_host", option) if is_for_host else (option,)
    return kept, [option for option in doubtful if option in unknown]


def _is_for_host(option: str) -> bool:
    return option.startswith("-f") and not _ALSO_FOR_DEVICE.fullmatch(option)


def _ask_clang(toolkit: Toolkit, options: list[str]) -> tuple[list[str], list[str]]:
    """Return the options that clang does not know, and those that it cannot keep to one side."""
    hosts = [word for option in filter(_is_for_host, options) for word in ("-Xarch_host", option)]
    command = [toolkit.compiler.clang, "-###", *options, *hosts, "-nogpuinc", "--cuda-host-only"]
    command += "-c", "-x", "hip", os.devnull
    name = files.digest(toolkit.digest, command)
    if (answer := toolkit.cache.load("compilers", name)) is None:
        said = process.capture(command)[1]
        answer = (
            re.findall(r"error: unknown argument:? '([^']*)'", said),
            re.findall(r"error: invalid Xarch argument: '-Xarch_host ([^']*)'", said),
        )
        toolkit.cache.save("compilers", name, answer)
    return answer[0], answer[1]
