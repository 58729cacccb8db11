"""Giving a host file that reads heavy headers to ROCm's clang in place of the default g++.

g++ still gets any file that clang does not compile, and so has the last word on errors.
"""

from __future__ import annotations

import re
from pathlib import Path

from hipbuild import components
from hipbuild.compiler import flags
from hipbuild.nvcc.request import Request
from hipbuild.shadow.closure import Closure
from hipbuild.toolkit.standin import Toolkit

_HEAVY = components.either(one.prefer_clang for one in components.ALL).encode()
# Options that mean the same to both. Not those for newer processors or loose arithmetic, where the
# two round differently, nor those whose output only the same compiler can read.
_SHARED = re.compile(
    r"-O[0-3sg]?|-g[0-3]?|-w|-W(?![pal],).*|-pedantic|-pipe|-pthread|-m64|-mtune=.*"
    r"|-march=(nocona|x86-64(-v2)?)|-f(PIC|pic|openmp|visibility.*|diagnostics-color.*)"
    r"|-f(file|debug|macro)-prefix-map=.*|-f(function|data)-sections|-fcf-protection.*"
    r"|-f(no-)?(wrapv|strict-(aliasing|overflow)|exceptions|rtti|plt|semantic-interposition)"
    r"|-f(no-)?(omit-frame-pointer|tree-vectorize|stack-(protector.*|clash-protection))"
)
# clang never makes such symbols.
_IMPLIED = "-fno-gnu-unique"


def suits(request: Request, closure: Closure) -> bool:
    return (
        request.any_host_compiler
        and any(re.fullmatch(_HEAVY, name) for name in closure.foreign_names)
        and all(flag == _IMPLIED or _SHARED.fullmatch(flag) for flag in request.host_flags)
    )


def options(toolkit: Toolkit, request: Request) -> list[str]:
    """Return the compiler and its options, less macros and paths."""
    _, *given = flags.for_host(request, "c++")
    if flags.uses_openmp(request):
        given += "-isystem", f"{toolkit.include}/hipbuild/openmp"
    return [
        toolkit.compiler.clang,
        "--driver-mode=g++",
        *(flag for flag in given if flag != _IMPLIED),
        *flags.gcc_mangling(toolkit),
        *("-fno-strict-return", "-Wno-unknown-warning-option", "-Wno-unused-command-line-argument"),
        *("-Wno-deprecated-builtins", "-Wno-deprecated-literal-operator"),
        *("-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"),
    ]


def has_parallel_regions(output: str) -> bool:
    """Whether an object calls LLVM's OpenMP library, whose threads are not the program's."""
    return b"__kmpc_" in Path(output).read_bytes()
