"""Findings that say the same thing, in different places or of different names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from hipbuild.check.project import Result

_SHOWN_PLACES = 3
_SHOWN_NAMES = 40
# For some codes, the part of the cause that may differ within a group.
_VARYING = {
    "api-unsupported": re.compile(r"^\w+(?=, of )"),
    "ptx-unsupported": re.compile(r"(?<=instruction )(?P<kept>cp\.\w+|\w+)\S*"),
    "texture-unsupported": re.compile(r"^\w+"),
}


def grouped(results: Iterable[Result]) -> list[list[Result]]:
    """Return the groups in the order of their first findings."""
    groups: dict[object, list[Result]] = {}
    for result in results:
        code, cause = result.finding.code, result.finding.cause
        if varying := _varying(result):
            kept = varying.groupdict().get("kept", "")
            cause = cause[: varying.start()] + kept + cause[varying.end() :]
        groups.setdefault((result.severity, code, cause), []).append(result)
    return list(groups.values())


def about_the_rest(group: list[Result]) -> Iterator[str]:
    """Yield the lines that stand for all of a group but its first finding."""
    if rest := group[1:]:
        places = [f"{path}:{finding.line}" for path, _, finding in rest]
        count = len({result.path for result in rest})
        where = f", in {count} files" if count > 1 else ""
        yield f"{len(rest)} more{where}: {_some(places, _SHOWN_PLACES)}"
    names = list(dict.fromkeys(match[0] for match in map(_varying, group) if match))
    if names[1:]:
        is_ptx = group[0].finding.code == "ptx-unsupported"
        yield f"They name {_some(names, _SHOWN_PLACES if is_ptx else _SHOWN_NAMES)}"


def _varying(result: Result) -> re.Match[str] | None:
    pattern = _VARYING.get(result.finding.code)
    return pattern.search(result.finding.cause) if pattern else None


def _some(words: list[str], most: int) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most} others" if words[most:] else "")
