"""Running the compiler on one file, and again where a failure has a known remedy."""

from __future__ import annotations

import enum
import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hipbuild.compiler import host_clang, passes, pch
from hipbuild.compiler.passes import Outcome, Step, Workspace
from hipbuild.compiler.unit import Unit
from hipbuild.errors import diagnostic, say
from hipbuild.shadow import overlay

_WITHOUT_PORT = diagnostic(
    "",
    "error",
    "this file does not compile with its CUDA branches, which were taken in place of its port",
    "To build the port, check its warps, and set HIPBUILD_WARP=native and HIPBUILD_ROUTE=port.",
)
_PCH_REJECTED = re.compile(r"(precompiled header|PCH|AST) file|precompiled file")


class Retry(enum.Enum):
    """Why a file is compiled again, and how often at most."""

    REJECTED_PCH = "without its precompiled header, which the compiler rejected", 1
    CRASH_WITH_PCH = "without its precompiled header, in case that made the compiler crash", 1
    NAMED_COMPILER = "with the host compiler in place of clang", 1
    MISSED_HEADER = "with the translation of a header that only the compiler found", 32
    REPAIR = "with repairs to C++ that only nvcc accepts", 32


class Attempt(NamedTuple):
    #: The file as it was last compiled.
    unit: Unit
    outcome: Outcome
    #: What the passes read, less the toolkit's own files.
    read: list[str]
    header: pch.Precompiled | None


def run(unit: Unit, action: Sequence[str], output: str, work: Workspace) -> Attempt:
    """Return the attempt that succeeded, or report the last."""
    may_precompile = "-c" in action and not work.launcher
    tried: Counter[Retry] = Counter()
    while True:
        attempt = _once(unit, action, output, work, may_precompile)
        retry = _remedy(attempt, output)
        if not retry:
            break
        reason, limit = retry.value
        tried[retry] += 1
        if tried[retry] > limit:
            cause = f"{unit.source.path} was compiled {limit} times {reason}, and needs more"
            messages = attempt.outcome.messages + diagnostic("", "error", cause)
            Outcome(1, messages).report(unit.source.path)
        if unit.request.verbose:
            say(f"hipbuild: compiling {unit.source.path} again {reason}")
        may_precompile &= retry not in (Retry.REJECTED_PCH, Retry.CRASH_WITH_PCH)
        unit = unit.with_named_compiler() if retry is Retry.NAMED_COMPILER else unit
    outcome = attempt.outcome
    if outcome.status and unit.request.route == "back":
        outcome = outcome._replace(messages=outcome.messages + _WITHOUT_PORT)
    outcome.report(unit.source.path)
    return attempt


def _once(
    unit: Unit, action: Sequence[str], output: str, work: Workspace, may_precompile: bool
) -> Attempt:
    shadow = overlay.write(unit.closure, work.scratch) if unit.is_translated else []
    header = pch.obtain(unit, shadow, work.scratch) if may_precompile else None
    prelude = [header.header] if header and not unit.in_hip_mode else None
    command = [*unit.command(prelude=prelude), *shadow, *action, "-o", output]
    if "-E" in action and unit.in_hip_mode:
        # clang will not write the text of several passes to one file.
        command[command.index("-E")] = "-c"
        steps = _preprocessing(work.plan(command, True), Path(output))
    else:
        steps = work.plan(command, unit.in_hip_mode)
    lists = {step.name: work.scratch / f"{step.name}.d" for step in steps if step.name}
    steps = [step.listing_headers(lists[step.name]) if step.name else step for step in steps]
    if header:
        steps = [header.applied_to(step) for step in steps]
    if "-c" in action and unit.source.language == "cu":
        from hipbuild.compiler import device_code

        script = partial(device_code.compile_source, unit.toolkit, unit.request)
        steps = [s._replace(script=script) if s.name not in ("", passes.HOST) else s for s in steps]
    outcome = work.run(steps)
    read = [
        path for file in lists.values() if file.exists() for path in unit.closure.listed_in(file)
    ]
    read = outside_cache(unit, [*read, *(header.inputs if header else ())])
    return Attempt(unit, outcome, read, header)


def _remedy(attempt: Attempt, output: str) -> Retry | None:
    """Name what to do about an attempt. The two that change a translation have then changed it."""
    unit, (status, messages), read, header = attempt
    if header and status and _PCH_REJECTED.search(messages):
        return Retry.REJECTED_PCH
    if header and status not in (0, 1):
        return Retry.CRASH_WITH_PCH
    if unit.by_host_clang and (status or host_clang.has_parallel_regions(output)):
        return Retry.NAMED_COMPILER
    known = len(unit.closure.changed())
    unit.closure.add_missed(read)
    unit.closure.check_readable(read)
    if unit.is_translated and len(unit.closure.changed()) > known:
        return Retry.MISSED_HEADER
    if unit.is_translated and status:
        from hipbuild.compiler import repairs

        return Retry.REPAIR if repairs.attempt(unit.closure, messages) else None
    return None


def _preprocessing(steps: list[Step], output: Path) -> list[Step]:
    """Keep one pass of each kind, in place of a bundle of the text for every target."""
    sides = {step.name == passes.HOST: step for step in reversed(steps) if step.name}
    return [step.doing(["-E"], output) for step in sides.values()]


def outside_cache(unit: Unit, paths: Sequence[str]) -> list[str]:
    """Leave out the toolkit's own files, which its digest stands for, but not its links to ROCm."""
    ours = (f"{unit.toolkit.root}/", f"{unit.toolkit.cache.root}/")
    real = tuple(os.path.realpath(folder) + "/" for folder in ours)
    followed = (os.path.realpath(path) if path.startswith(ours) else path for path in paths)
    return [path for path in dict.fromkeys(followed) if not path.startswith(real)]
