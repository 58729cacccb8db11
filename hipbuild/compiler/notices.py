"""What a build tells the user about their source, each thing once."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hipbuild import journal
from hipbuild.errors import diagnostic
from hipbuild.toolkit.standin import Toolkit
from hipbuild.translate import warp_mode
from hipbuild.translate.codes import KINDS
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding

if TYPE_CHECKING:
    from hipbuild.compiler.unit import Unit

# Outside setuptools each file is judged alone, since nothing says which are linked together.
_TWO_MODES = (
    "this build has files in both warp modes, which disagree on the width of a warp",
    "If they share device code or launch sizes, set HIPBUILD_WARP to cuda or native.",
)


def choose_warp(toolkit: Toolkit, units: Sequence[Unit], subject: str) -> str:
    """Return the warp mode for files that are linked together, and say why it was chosen."""
    if toolkit.settings.warp != "auto":
        return toolkit.settings.warp
    findings = [finding for unit in units for finding in unit.closure.findings()]
    macros = {flag[2:].partition("=")[0] for unit in units for flag in unit.request.macros}
    mode, reason, mixture = warp_mode.decide(findings, macros)
    if reason:
        lanes = "32 lanes" if mode == "cuda" else "the hardware's width"
        note = f"{subject} uses the warp mode {mode} ({lanes}), because {reason}"
        is_alone = [unit.source.path for unit in units] == [subject]
        journal.say_once(
            diagnostic("", "note", note), topic=f"warp {mode}" if is_alone else subject
        )
        if is_alone and journal.has_said("warp cuda") and journal.has_said("warp native"):
            journal.say_once(diagnostic("", "warning", *_TWO_MODES))
    if mixture:
        from hipbuild.translate import relevance

        if located := relevance.locate_mixture(mixture, _read):
            _say(*located)
    return mode


def report(unit: Unit) -> None:
    """Print the hazards in one source file and the project's headers that it reaches."""
    if not unit.is_cuda or "-w" in unit.request.host_flags:
        return
    for path, file in unit.closure.files.items():
        if findings := [finding for finding in file.findings if _concerns(unit, finding)]:
            # Most files have no finding, and the driver starts once for each.
            from hipbuild.translate import conditions, relevance

            macros = conditions.from_flags(unit.macros)
            context = relevance.Context(_read(path), unit.toolkit.settings, macros)
            for _, finding in context.select(findings):
                _say(path, finding)


def _concerns(unit: Unit, finding: Finding) -> bool:
    kind = KINDS.get(finding.code)
    if finding.code == "openmp-serial":
        return unit.is_translated and "-D_OPENMP=201511" in unit.macros
    return bool(kind and kind.in_builds and (unit.is_translated or not kind.on_device))


def _read(path: str) -> Source:
    return Source(Path(path).read_bytes())


def _say(path: str, finding: Finding) -> None:
    """What holds for the whole build is printed once in all, and a hazard once a place."""
    severity = KINDS[finding.code].severity
    place = f"{path}:{finding.line}:{finding.column}"
    is_general = severity == "note" or finding.code == "openmp-serial"
    where = "" if is_general else f"{os.path.realpath(path)}:{finding.line}"
    text = diagnostic(place, severity, f"{finding.cause} [{finding.code}]", finding.remedy)
    journal.say_once(text, topic=finding.code + where)
