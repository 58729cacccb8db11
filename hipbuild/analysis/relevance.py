"""Which of a file's findings concern the user: not those in dead branches, or silenced.

Translation depends on a file's bytes alone. The settings and macros of a build come in here.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from hipbuild.analysis.codes import KINDS, Severity
from hipbuild.analysis.conditions import Conditions, Macros, State, predefined
from hipbuild.analysis.hazards import matrices, shared_memory
from hipbuild.errors import did_you_mean
from hipbuild.settings import Settings
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding

_COMMENT = re.compile(rb"hipbuild:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n]{0,500})\])?")
_WHOLE_FILE = 0


class Silences:
    """The `hipbuild: ignore` comments of a file."""

    def __init__(self, source: Source) -> None:
        self._codes: dict[int, set[str]] = {}
        self.mistakes: list[Finding] = []
        for match in _COMMENT.finditer(source.text):
            if source.code[match.start()] != ord(" "):
                continue
            line, column = source.position(match.start())
            is_alone = not source.code[match.start() - column + 1 : match.start()].strip()
            named = re.findall(r"[^\s,]+", (match[2] or b"").decode(errors="replace"))
            for target in [_WHOLE_FILE] if match[1] else range(line, line + 1 + is_alone):
                self._codes.setdefault(target, set()).update(named or KINDS)
            for code in named:
                if code not in KINDS:
                    cause = f"there is no finding called {code}"
                    remedy = f"{did_you_mean(code, KINDS)}The code is in brackets after a finding."
                    self.mistakes.append(Finding("unknown-code", line, column, cause, remedy))

    def covers(self, code: str, line: int) -> bool:
        return any(code in self._codes.get(place, ()) for place in (line, _WHOLE_FILE))


class Context:
    """One file, as a build with some settings and macros sees it."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        macros: Macros,
        lacks: Callable[[str], object] = lambda _: False,
    ) -> None:
        self.source = source
        self.silences = Silences(source)
        self._settings = settings
        self.passes = [
            Conditions(source, {**predefined(settings, on_device), **macros}, lacks)
            for on_device in (True, False)
        ]

    def state(self, offset: int, on_device: bool = False) -> State:
        """Return the state of a place in the pass that is the most certain to compile it."""
        states = (one.at(offset) for one in self.passes[: 1 if on_device else 2])
        return min(states, key=lambda state: (not state.live, state.doubt))

    def select(self, findings: Iterable[Finding]) -> Iterator[tuple[Severity, Finding]]:
        """Yield the findings to show, in order and with their final wording."""
        seen = set()
        for found in sorted(findings, key=lambda finding: (finding.line, finding.column)):
            kind = KINDS[found.code]
            start = self.source.offset(found.line, 1)
            offset = start + found.column - 1
            state = self.state(offset, kind.on_device)
            finding = self._for_targets(found)
            if not finding or not state.live or self.silences.covers(found.code, found.line):
                continue
            topic = (found.cause, found.line if kind.repeats else 0)
            if topic in seen:
                continue
            seen.add(topic)
            severity = kind.severity
            if state.doubt and severity != "note":
                severity = "warning"
                doubt = f"This depends on the condition at line {state.doubt}."
                finding = finding._replace(remedy=f"{finding.remedy}\n{doubt}".lstrip())
            # Characters, not bytes, so that the column is the same in any encoding.
            before = self.source.text[start:offset].decode("utf-8-sig", errors="replace")
            yield severity, finding._replace(column=len(before) + 1)

    def _for_targets(self, finding: Finding) -> Finding | None:
        if finding.code == "shared-memory":
            return shared_memory.for_targets(finding, self._settings.arch)
        if finding.code == "matrix-emulated":
            return matrices.for_targets(finding, self._settings)
        return finding
