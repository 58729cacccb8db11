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
from hipbuild.toolkit.standin import Toolkit


def main(toolkit: Toolkit, command: Sequence[str]) -> int:
    """Run `[LAUNCHER...] COMPILER OPTION... -MD -MT X -MF X -o X -c SOURCE`."""
    options = list(dropwhile(lambda word: not word.startswith("-"), command))
    options, job = options[:-9], options[-9:]
    if [*job[:2], *job[3::2]] == ["-MD", "-MT", "-MF", "-o", "-c"] and "c++-header" not in options:
        arguments = ["-x", "c++", *job, "--", *options]
        request = parse(arguments)
        if Unit(toolkit, request, request.sources[0]).by_clang:
            return nvcc.main(toolkit, arguments)
    os.execvp(command[0], [*command, "-include", "hipbuild/host_prelude.h"])
