"""The launcher that CMake puts before the C++ compiler, for files that use the toolkit's headers.

It also sees those with a switch for AMD. It gives them what the driver gives a C++ file,
and otherwise leaves the command as it is.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import dropwhile

from hipbuild import journal, process
from hipbuild.compiler import twins
from hipbuild.compiler.plan import make_plan
from hipbuild.driver import program
from hipbuild.nvcc.parse import parse
from hipbuild.toolkit.standin import Toolkit

# How CMake ends a command, each option followed by its file.
_JOB = ["-MT", "-MF", "-o", "-c"]


def main(toolkit: Toolkit, command: Sequence[str]) -> int:
    """Run `[LAUNCHER...] COMPILER OPTION... -MD -MT OBJECT -MF DEPFILE -o OBJECT -c SOURCE`."""
    options = list(dropwhile(lambda word: not word.startswith("-"), command))
    options, job = options[:-9], options[-9:]
    arguments = ["-x", "c++", *job, "--", *options]
    is_object = job[1::2] == _JOB and "c++-header" not in options
    added = (
        ["-include", "hipbuild/host_prelude.h"]
        if f"{toolkit.include} " in " ".join(command)
        else []
    )
    if is_object:
        arguments[:0] = "-ccbin", command[-len(options) - len(job) - 1]
        request = parse(arguments)
        plan = make_plan(toolkit, request, request.sources[0])
        # The driver also takes a port's files, which must follow its route when that changes.
        is_ported = plan.request.route != "cuda" and (plan.knows_amd or plan.uses_warps)
        is_provided = any(
            getattr(plan.request, field) != getattr(request, field)
            for field in ("standard", "include_dirs", "pre_includes")
        )
        if plan.kind.in_hip_mode or is_ported or is_provided:
            return int(program("nvcc").main(toolkit, arguments))
        added.append(f"-DHIPBUILD_PORT={int(plan.request.route == 'port')}")
        output = job[job.index("-o") + 1]
        with journal.compiling(plan.source.path, output):
            process.call([*command, *added])
        twins.add(output, toolkit.settings.cuda_version_macro)
        return 0
    return os.execvp(command[0], [*command, *added])
