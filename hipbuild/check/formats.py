"""A report as compiler-style text, JSON or SARIF 2.1.0."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from hipbuild import __version__, terminal
from hipbuild.analysis.codes import KINDS
from hipbuild.check import groups
from hipbuild.check.project import Report, Result
from hipbuild.errors import diagnostic

SEVERITIES = ("error", "warning", "note")
# Raised when a field is removed or changes its meaning, and not when one is added.
_JSON_VERSION = 1
_FIELDS = ("code", "line", "column", "cause", "remedy")
_COMPILED_FIELDS = ("files", "cuda_files", "failed", "targets")
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def _counts(report: Report) -> dict[str, int]:
    counts = Counter(str(result.severity) for result in report.results)
    return {severity: counts[severity] for severity in SEVERITIES}


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _described(group: list[Result]) -> str:
    path, severity, finding = group[0]
    lines = [*finding.remedy.splitlines(), *groups.about_the_rest(group)]
    return diagnostic(
        terminal.printable(f"{path}:{finding.line}:{finding.column}"),
        terminal.coloured(severity),
        terminal.printable(f"{finding.cause} [{finding.code}]"),
        "\n".join(map(terminal.printable, lines)),
    )


def as_text(report: Report, is_grouped: bool = True) -> str:
    shown = groups.grouped(report.results) if is_grouped else [[one] for one in report.results]
    lines = list(map(_described, shown))
    counts = ", ".join(_plural(count, severity) for severity, count in _counts(report).items())
    if len(shown) < len(report.results):
        counts += f", in {_plural(len(shown), 'group')} (--all lists each)"
    lines.append(f"hipbuild: checked {_plural(report.files, 'file')}: {counts}")
    if compiled := report.compiled:
        lines.append(
            f"  Compiled {_plural(compiled.files, 'file')} ({compiled.cuda_files} CUDA) "
            f"for {', '.join(compiled.targets)}: {compiled.failed} failed"
        )
    lines.append(f"  Route: {report.route}; warp mode: {report.warp}")
    if report.libraries:
        lines.append(f"  ROCm libraries needed: {', '.join(report.libraries)}")
    return "\n".join(lines)


def as_json(report: Report) -> str:
    numbers = {one: n for n, group in enumerate(groups.grouped(report.results)) for one in group}
    findings = [
        {
            "file": result.path,
            "severity": result.severity,
            **{name: getattr(result.finding, name) for name in _FIELDS},
            "group": numbers[result],
        }
        for result in report.results
    ]
    summary: dict[str, object] = {
        "version": _JSON_VERSION,
        "files": report.files,
        "route": report.route,
        "warp": report.warp,
        "libraries": report.libraries,
    }
    if report.compiled:
        summary["compiled"] = {name: getattr(report.compiled, name) for name in _COMPILED_FIELDS}
    return json.dumps({**summary, "counts": _counts(report), "findings": findings}, indent=2)


def as_sarif(report: Report) -> str:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": kind.summary},
            "defaultConfiguration": {"level": kind.severity},
        }
        for code, kind in KINDS.items()
    ]
    run = {
        "tool": {"driver": {"name": "hipbuild", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(result) for result in report.results],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(result: Result) -> dict[str, object]:
    path, severity, finding = result
    place = {
        "artifactLocation": {
            "uri": Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))
        },
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    # In a SARIF message, single braces would mark a placeholder.
    text = f"{finding.cause}\n{finding.remedy}".strip().replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": finding.code,
        "ruleIndex": list(KINDS).index(finding.code),
        "level": severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }


FORMATS: dict[str, Callable[[Report], str]] = {"text": as_text, "json": as_json, "sarif": as_sarif}
