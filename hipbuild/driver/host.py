"""The launcher that CMake puts before the C++ compiler, for files that use the toolkit's headers.

It gives them what the driver gives a C++ file, and otherwise leaves the command as it is.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import dropwhile

from hipbuild.compiler.unit import Unit
from hipbuild.driver import nvcc
from hipbuild.nvcc.parse import parse
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit

# How CMake ends a command, each option followed by its file.
_JOB = ["-MT", "-MF", "-o", "-c"]


def main(toolkit: Toolkit, command: Sequence[str]) -> int:
    """Run `[LAUNCHER...] COMPILER OPTION... -MD -MT OBJECT -MF DEPFILE -o OBJECT -c SOURCE`."""
    options = list(dropwhile(lambda word: not word.startswith("-"), command))
    options, job = options[:-9], options[-9:]
    arguments = ["-x", "c++", *job, "--", *options]
    is_object = job[1::2] == _JOB and "c++-header" not in options
    if not is_object or not _needs_clang(toolkit, parse(arguments)):
        os.execvp(command[0], [*command, "-include", "hipbuild/host_prelude.h"])
    return nvcc.main(toolkit, arguments)


def _needs_clang(toolkit: Toolkit, request: Request) -> bool:
    return any(Unit(toolkit, request, source).in_hip_mode for source in request.sources)
