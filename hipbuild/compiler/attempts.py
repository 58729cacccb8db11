"""Running the compiler on one file, and again where a failure has a known remedy."""

from __future__ import annotations

import enum
import functools
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hipbuild.compiler import commands, host_clang, passes, pch
from hipbuild.compiler.passes import Outcome, Step, Workspace
from hipbuild.compiler.plan import Kind, Plan
from hipbuild.errors import diagnostic, say
from hipbuild.shadow import overlay

_WITHOUT_PORT = diagnostic(
    "",
    "error",
    "this file does not compile with its CUDA branches, which were taken in place of its port",
    "To build the port, check its warps, and set HIPBUILD_WARP=native and HIPBUILD_ROUTE=port.",
)
_CLUE = "-Wnvcc-compat"
_PCH_REJECTED = re.compile(r"(precompiled header|PCH|AST) file|precompiled file")


class Retry(enum.Enum):
    """Why a file is compiled again, and how often at most."""

    REJECTED_PCH = "without its precompiled header, which the compiler rejected", 1
    CRASH_WITH_PCH = "without its precompiled header, in case that made the compiler crash", 1
    WHOLE_HEADERS = "with the parts of its headers that it did not seem to use", 1
    NAMED_COMPILER = "with the host compiler in place of clang", 1
    MISSED_HEADER = "with the translation of a header that only the compiler found", 32
    REPAIR = "with repairs to C++ that only nvcc accepts", 32


class Attempt(NamedTuple):
    #: The file as it was last compiled.
    plan: Plan
    outcome: Outcome
    #: What the passes read, less the toolkit's own files.
    read: list[str]
    header: pch.Precompiled | None


class _Manner(NamedTuple):
    may_precompile: bool
    may_abridge: bool = True
    #: Whether the host pass has failed before, and so is tried alone first.
    doubts_host: bool = False


def run(plan: Plan, action: Sequence[str], output: str, work: Workspace) -> Attempt:
    """Return the attempt that succeeded, or report the last."""
    manner = _Manner(may_precompile="-c" in action and not work.launcher)
    tried: Counter[Retry] = Counter()
    first = plan
    while True:
        attempt = _once(plan, action, output, work, manner)
        retry, plan = _remedy(attempt, output)
        if not retry and attempt.outcome.status and attempt.header and attempt.header.is_abridged:
            # Any repair may have answered an error that the whole headers do not give.
            retry, plan = Retry.WHOLE_HEADERS, first
        if not retry:
            break
        reason, limit = retry.value
        tried[retry] += 1
        if tried[retry] > limit:
            cause = f"{plan.source.path} was compiled {limit} times {reason}, and needs more"
            messages = attempt.outcome.messages + diagnostic("", "error", cause)
            Outcome(1, messages).report(plan.source.path)
        if plan.request.verbose:
            say(f"hipbuild: compiling {plan.source.path} again {reason}")
        manner = _Manner(
            manner.may_precompile and retry not in (Retry.REJECTED_PCH, Retry.CRASH_WITH_PCH),
            manner.may_abridge and retry is not Retry.WHOLE_HEADERS,
            doubts_host=plan.kind is Kind.CUDA and attempt.outcome.failed == passes.HOST,
        )
    outcome = attempt.outcome
    if _CLUE in outcome.messages:
        from hipbuild.compiler import repairs

        outcome = outcome._replace(messages=repairs.without_clues(outcome.messages))
    if outcome.status and plan.request.route == "back":
        outcome = outcome._replace(messages=outcome.messages + _WITHOUT_PORT)
    outcome.report(plan.source.path)
    return attempt._replace(plan=plan)


def _once(
    plan: Plan, action: Sequence[str], output: str, work: Workspace, manner: _Manner
) -> Attempt:
    shadow = overlay.write(plan.closure, work.scratch) if plan.kind.is_translated else []
    header = None
    if manner.may_precompile:
        header = pch.obtain(plan, shadow, work.scratch, manner.may_abridge)
    reading = header.reading(plan) if header else commands.reading(plan)
    command = [*reading, *shadow, *action, "-o", output]
    if "-E" in action and plan.kind.in_hip_mode:
        # clang will not write the text of several passes to one file.
        command[command.index("-E")] = "-c"
        steps = _preprocessing(work.steps(command, True), Path(output))
    else:
        steps = work.steps(command, plan.kind.in_hip_mode)
    lists = {step.name: work.scratch / f"{step.name}.d" for step in steps if step.name}
    steps = [step.listing_headers(lists[step.name]) if step.name else step for step in steps]
    if header:
        steps = [header.applied_to(step) for step in steps]
    if "-c" in action and plan.kind is Kind.CUDA:
        from hipbuild.compiler import device_code

        script = functools.partial(device_code.compile_source, plan.toolkit, plan.request)
        steps = [s._replace(script=script) if s.name not in ("", passes.HOST) else s for s in steps]
    # The host pass comes after those for the devices, which may take minutes.
    doubted = (step for step in steps if step.name == passes.HOST and manner.doubts_host)
    trial = [step.doing(["-fsyntax-only"], Path(output)) for step in doubted]
    if not trial or not (outcome := work.run(trial)).status:
        outcome = work.run(steps)
    read = [
        path for file in lists.values() if file.exists() for path in plan.closure.listed_in(file)
    ]
    read = outside_cache(plan, [*read, *(header.inputs if header else ())])
    return Attempt(plan, outcome, read, header)


def _remedy(attempt: Attempt, output: str) -> tuple[Retry | None, Plan]:
    """Return what to do about an attempt, if anything, and the plan with what it has shown."""
    plan, (status, messages, failed), read, header = attempt
    if header and status and _PCH_REJECTED.search(messages):
        return Retry.REJECTED_PCH, plan
    if header and status not in (0, 1):
        return Retry.CRASH_WITH_PCH, plan
    if plan.kind is Kind.HOST_BY_CLANG and (status or host_clang.has_parallel_regions(output)):
        return Retry.NAMED_COMPILER, plan.with_named_compiler()
    closure = plan.closure.with_missed(read)
    closure.check_readable(read)
    if plan.kind.is_translated and len(closure.changed()) > len(plan.closure.changed()):
        return Retry.MISSED_HEADER, plan.with_closure(closure)
    # Relocatable code would miss a function only when it is linked.
    if plan.kind.is_translated and (status or (plan.request.relocatable and _CLUE in messages)):
        from hipbuild.compiler import repairs

        is_hosts_alone = failed == passes.HOST and plan.kind is Kind.CUDA
        if texts := repairs.texts(closure, messages, is_hosts_alone):
            return Retry.REPAIR, plan.with_closure(closure.with_texts(texts))
    return None, plan.with_closure(closure)


def _preprocessing(steps: list[Step], output: Path) -> list[Step]:
    """Keep one pass of each kind, in place of a bundle of the text for every target."""
    sides = {step.name == passes.HOST: step for step in reversed(steps) if step.name}
    return [step.doing(["-E"], output) for step in sides.values()]


def outside_cache(plan: Plan, paths: Sequence[str]) -> list[str]:
    """Leave out the toolkit's own files, which its digest stands for, but not its links to ROCm."""
    ours = (f"{plan.toolkit.root}/", f"{plan.toolkit.cache.root}/")
    real = tuple(os.path.realpath(folder) + "/" for folder in ours)
    real_folder = functools.cache(os.path.realpath)

    def follow(path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.realpath(path) if os.path.islink(path) else f"{real_folder(folder)}/{name}"

    # A borrowed header keeps the name under which its translation is served.
    is_borrowed = plan.closure.search.is_borrowed
    followed = (
        follow(path) if path.startswith(ours) and not is_borrowed(path) else path
        for path in dict.fromkeys(paths)
    )
    return [p for p in dict.fromkeys(followed) if is_borrowed(p) or not p.startswith(real)]
