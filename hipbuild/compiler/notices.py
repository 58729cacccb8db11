"""What a build tells the user about their source, each thing once."""

from __future__ import annotations

import os
from pathlib import Path

from hipbuild import journal
from hipbuild.analysis.codes import KINDS
from hipbuild.compiler import commands, flags
from hipbuild.compiler.plan import Plan
from hipbuild.errors import diagnostic
from hipbuild.rocm.targets import ON_ALL_CORES
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding


def report(plan: Plan) -> None:
    """Print the hazards in one source file and the project's headers that it reaches."""
    for option in (
        flags.unknown_to_clang(plan.toolkit, plan.request) if plan.kind.in_hip_mode else ()
    ):
        cause = f"{option} is left out for .cu files, because clang does not know it"
        journal.say_once(diagnostic("", "warning", cause))
    if not plan.is_cuda:
        return
    for path, file in plan.closure.files.items():
        if findings := [finding for finding in file.findings if _concerns(plan, path, finding)]:
            # Most files have no finding, and the driver starts once for each.
            from hipbuild.analysis import conditions, relevance

            macros = conditions.from_flags(commands.macros(plan))
            context = relevance.Context(_read(path), plan.settings, macros)
            for _, finding in context.select(findings):
                _say(path, finding)


def _concerns(plan: Plan, path: str, finding: Finding) -> bool:
    is_rare = finding.code == "matrix-emulated" and set(finding.subject.split()) - ON_ALL_CORES
    if is_rare and not os.path.samefile(path, plan.source.path):
        return False  # A header like CUTLASS's has every type of product, whichever are used.
    kind = KINDS.get(finding.code)
    if kind and kind.severity == "note" and "-w" in plan.request.host_flags:
        return False
    return bool(kind and kind.in_builds and (plan.source.has_device_code or not kind.on_device))


def _read(path: str) -> Source:
    return Source(Path(path).read_bytes())


def _say(path: str, finding: Finding) -> None:
    """What holds for the whole build is printed once in all, and a hazard once a place."""
    severity = KINDS[finding.code].severity
    place = f"{path}:{finding.line}:{finding.column}"
    is_general = severity == "note"
    where = "" if is_general else f"{os.path.realpath(path)}:{finding.line}"
    text = diagnostic(place, severity, f"{finding.cause} [{finding.code}]", finding.remedy)
    journal.say_once(text, topic=finding.code + where)
