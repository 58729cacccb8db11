"""What a build tells the user about their source, each thing once."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hipbuild import journal
from hipbuild.errors import diagnostic
from hipbuild.toolkit.standin import Toolkit
from hipbuild.translate import warp_mode

if TYPE_CHECKING:
    from hipbuild.compiler.unit import Unit

# The findings that a build prints. A note is printed once in all, and a warning once a place.
_SEVERITY = {"matrix-emulated": "note", "openmp-serial": "warning"}


def choose_warp(toolkit: Toolkit, units: Sequence[Unit], subject: str) -> str:
    """Return the warp mode for files that are linked together, and say why it was chosen."""
    if toolkit.settings.warp != "auto":
        return toolkit.settings.warp
    findings = (finding for unit in units for finding in unit.closure.findings())
    macros = {flag[2:].partition("=")[0] for unit in units for flag in unit.request.macros}
    mode, reason, mixture = warp_mode.decide(findings, macros)
    if reason:
        lanes = "32 lanes" if mode == "cuda" else "the hardware's width"
        note = f"{subject} uses the warp mode {mode} ({lanes}), because {reason}"
        journal.say_once(diagnostic("", "note", note), topic=reason)
    if mixture:
        journal.say_once(diagnostic("", "warning", mixture))
    return mode


def report(unit: Unit) -> None:
    if not unit.is_translated or "-w" in unit.request.host_flags:
        return
    for path, finding in unit.closure.findings():
        severity = _SEVERITY.get(finding.code)
        if finding.code == "openmp-serial" and "-D_OPENMP=201511" not in unit.macros:
            continue
        if severity:
            place = f"{path}:{finding.line}:{finding.column}"
            where = "" if severity == "note" else f"{os.path.realpath(path)}:{finding.line}"
            text = diagnostic(place, severity, finding.cause, finding.remedy)
            journal.say_once(text, topic=finding.code + where)
