"""What a build tells the user about their source, each thing once."""

from __future__ import annotations

import os
from pathlib import Path

from hipbuild import journal
from hipbuild.analysis.codes import KINDS
from hipbuild.compiler.unit import Unit
from hipbuild.errors import diagnostic
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding


def report(unit: Unit) -> None:
    """Print the hazards in one source file and the project's headers that it reaches."""
    if not unit.is_cuda:
        return
    for path, file in unit.closure.files.items():
        if findings := [finding for finding in file.findings if _concerns(unit, finding)]:
            # Most files have no finding, and the driver starts once for each.
            from hipbuild.analysis import conditions, relevance

            macros = conditions.from_flags(unit.macros)
            context = relevance.Context(_read(path), unit.settings, macros)
            for _, finding in context.select(findings):
                _say(path, finding)


def _concerns(unit: Unit, finding: Finding) -> bool:
    kind = KINDS.get(finding.code)
    if kind and kind.severity == "note" and "-w" in unit.request.host_flags:
        return False
    return bool(kind and kind.in_builds and (unit.source.has_device_code or not kind.on_device))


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
