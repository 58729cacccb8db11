"""Checking a project's files, each with what the others tell about it."""

from __future__ import annotations

import codecs
import dataclasses
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hipbuild import components, translators
from hipbuild.analysis import rules, widths
from hipbuild.analysis.codes import KINDS, Severity
from hipbuild.analysis.conditions import UNDEFINED, Macro, Macros, State, predefined
from hipbuild.analysis.relevance import Context, Silences
from hipbuild.analysis.widths import Evidence, Says
from hipbuild.check import headers, python
from hipbuild.check.inputs import PYTHON_SUFFIXES, File
from hipbuild.rocm import targets
from hipbuild.settings import Settings
from hipbuild.translate import includes, vendor
from hipbuild.translate.engine import WrongEncoding, check_encoding
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding

_UNITS = (".cu", ".c", ".cc", ".cpp", ".cxx", ".c++", ".cu.in")
# For how many files in a row a macro is followed that is defined only if the one before is.
_MAX_MACRO_CHAIN = 8
# What a compiler's front end would have reported, had it mattered.
_SEEN_BY_COMPILER = ("header-unsupported", "device-launch", "texture-unsupported")
_IF_CALLED = "It stops a build only if a kernel reaches it, which --compile can tell."


class Result(NamedTuple):
    path: str
    severity: Severity
    finding: Finding


class Compiled(NamedTuple):
    """What a trial build compiled. Paths are relative to the project."""

    files: int
    cuda_files: int
    failed: int
    targets: tuple[str, ...]
    roots: set[str]
    #: What the files that failed include. The compiler has not said all there is about these.
    unfinished: set[str]


class Report(NamedTuple):
    files: int
    results: list[Result]
    libraries: list[str]
    route: str
    warp: str
    compiled: Compiled | None = None


class _Scanned(NamedTuple):
    file: File
    findings: list[Finding]
    includes: list[tuple[str, int]]  # Names and offsets.


def check(
    files: Sequence[File],
    settings: Settings,
    macros: Macros,
    compiled: Compiled | None = None,
    blockers: Sequence[Result] = (),
) -> Report:
    """`macros` are those given on the command line. The last two come from a trial build."""
    return _Project(files, settings, macros, compiled).report(blockers)


def _source(file: File) -> Source:
    text = file.read()
    check_encoding(text, file.shown)
    is_python = file.shown.endswith(PYTHON_SUFFIXES)
    return (python.PythonSource if is_python else Source)(text.removeprefix(codecs.BOM_UTF8))


class _Project:
    def __init__(
        self, files: Sequence[File], settings: Settings, macros: Macros, compiled: Compiled | None
    ) -> None:
        self._compiled = compiled
        self._settings = settings
        self._count = len(files)
        self._paths: dict[str, list[File]] = {}
        for file in files:
            self._paths.setdefault(posixpath.basename(file.relative), []).append(file)
        self._rules = rules.Rules(settings.arch)
        self._translator = translators.for_build(settings, self._rules.table)
        self._results: list[Result] = []
        self._scanned = {one.file.relative: one for one in self._scan(files)}

        names = {name for one in self._scanned.values() for name, _ in one.includes}
        used = (one for one in components.ALL if any(n.startswith(one.headers) for n in names))
        switches = {name.encode(): Macro(True, 1) for one in used for name in one.needed_switches}
        self._macros = {**switches, **macros}
        self._live_macros: set[bytes] = set()
        self._warp = self._choose_route(files)
        self._reached = self._follow_branches()

    def _scan(self, files: Iterable[File]) -> Iterator[_Scanned]:
        for file in files:
            try:
                source = _source(file)
            except WrongEncoding as error:
                finding = Finding("file-encoding", 1, 1, error.cause, error.remedy)
                self._results.append(Result(file.shown, "error", finding))
                continue
            findings = Silences(source).mistakes
            if isinstance(source, python.PythonSource):
                # A build script looks for libraries in the stand-in toolkit, and finds them.
                is_build_script = posixpath.basename(file.relative) == "setup.py"
                findings += () if is_build_script else python.findings(source)
                yield _Scanned(file, findings, [])
                continue
            findings += self._translator.translate(source.text, file.shown).findings
            findings += rules.without_a_name(source)
            lines = (line for line in source.directives if line.name == b"include")
            found = (includes.read(source, line.body, line.end) for line in lines)
            named = [(one.name.decode(errors="replace"), one.start) for one in found]
            for name, start in named:
                findings += self._of_header(source, name, start)
            yield _Scanned(file, findings, named)

    def _own(self, header: str) -> list[str]:
        """Return the project's files that an #include may mean. The search path is unknown."""
        tail = "/" + posixpath.normpath(header).rpartition("../")[2]
        candidates = self._paths.get(posixpath.basename(header), [])
        return [file.relative for file in candidates if f"/{file.shown}".endswith(tail)]

    def _lacks(self, header: str) -> bool:
        return not self._own(header) and bool(headers.absent(header))

    def _of_header(self, source: Source, header: str, start: int) -> Iterator[Finding]:
        if self._own(header):
            return
        if remedy := headers.absent(header):
            cause = f"<{header}> is not available for AMD GPUs"
            yield Finding.at(source, start, "header-unsupported", cause, remedy)
        elif part := headers.component(header):
            cause = f"{part.counterpart} is needed in place of {part.title}"
            remedy = f"Install {part.package}."
            yield Finding.at(source, start, "library-needed", cause, remedy, part.counterpart)

    def _context(self, file: File) -> Context:
        return Context(_source(file), self._settings, self._macros, self._lacks)

    def _follow_branches(self) -> set[str]:
        """Learn which macros only dead branches define, and return the files that are compiled."""
        included: set[str] = set()
        live: dict[str, list[str]] = {}
        defined: dict[str, tuple[set[bytes], set[bytes]]] = {}
        tested: dict[str, set[bytes]] = {}
        known, pending = predefined(self._settings, True).keys(), list(self._scanned)
        for _ in range(_MAX_MACRO_CHAIN):
            for path in pending:
                file, _, named = self._scanned[path]
                context = self._context(file)
                device, host = context.passes
                tested[path] = device.unknown_macros | host.unknown_macros
                defined[path] = (
                    device.live_macros | host.live_macros,
                    device.dead_macros | host.dead_macros,
                )
                live[path] = []
                for name, start in named:
                    others = [other for other in self._own(name) if other != path]
                    included.update(other for other in others if not other.endswith(_UNITS))
                    live[path] += others if context.state(start).live else []
            self._live_macros = {name for alive, _ in defined.values() for name in alive}
            dead = {name for _, names in defined.values() for name in names}
            never = dead - self._live_macros - known - self._macros.keys()
            self._macros = dict.fromkeys(never, UNDEFINED) | self._macros
            pending = [path for path, names in tested.items() if names & never]

        def closure(roots: set[str], edges: dict[str, list[str]]) -> set[str]:
            reached, pending = set(roots), list(roots)
            while pending:
                new = set(edges.get(pending.pop(), ())) - reached
                reached |= new
                pending += new
            return reached

        if self._compiled:
            scripts = {path for path in self._scanned if path.endswith(PYTHON_SUFFIXES)}
            return closure(self._compiled.roots | scripts, live)
        # Headers that only include each other have no root, and are checked all the same.
        roots = self._scanned.keys() - included
        every = {
            path: [other for name, _ in one.includes for other in self._own(name)]
            for path, one in self._scanned.items()
        }
        return closure(roots | (self._scanned.keys() - closure(roots, every)), live)

    def _applies(self, file: File, finding: Finding) -> bool:
        if self._compiled and finding.code in _SEEN_BY_COMPILER:
            return False
        if self._compiled and finding.code == "ptx-unsupported":
            return file.relative in self._compiled.unfinished
        name = finding.subject if finding.code == "api-unsupported" else ""
        if self._compiled and name and not rules.fails_when_run(name):
            return False
        is_own = name in self._rules.declared or name.encode() in self._live_macros
        if name and (is_own or name in self._settings.rename):
            return False
        return finding.code in KINDS

    def report(self, blockers: Sequence[Result]) -> Report:
        scanned = [one for path, one in self._scanned.items() if path in self._reached]
        results = [*self._results, *blockers]
        told = {(path, finding.line) for path, _, finding in blockers}
        needed: dict[str, Result] = {}
        for file, findings, _ in scanned:
            if findings := [one for one in findings if self._applies(file, one)]:
                for severity, finding in self._context(file).select(findings):
                    result = self._weighed(Result(file.shown, severity, finding))
                    if finding.code == "library-needed":
                        needed.setdefault(finding.subject, result)
                    elif (file.shown, finding.line) not in told:
                        results.append(result)
        results += needed.values()
        results.sort(key=lambda result: (result.path, result.finding.line, result.finding.column))
        libraries, route = sorted(needed, key=str.lower), self._settings.route
        return Report(self._count, results, libraries, route, self._warp, self._compiled)

    def _weighed(self, result: Result) -> Result:
        """Make a warning of what need not stop a build."""
        path, severity, finding = result
        if finding.code == "api-unsupported" and rules.fails_when_run(finding.subject):
            return Result(path, "warning", finding)
        # A header's functions are compiled only where they are used.
        is_sure = path.endswith(_UNITS) and not self._compiled
        if severity != "error" or finding.code != "ptx-unsupported" or is_sure:
            return result
        return Result(path, "warning", finding._replace(remedy=f"{finding.remedy}\n{_IF_CALLED}"))

    def _choose_route(self, files: Sequence[File]) -> str:
        """Take the route that a build would, as far as text can tell; return the warp mode."""
        settings, macros = self._settings, self._macros
        switches = {
            name
            for name, macro in macros.items()
            if macro.value != 0 and vendor.is_switch(name.decode(errors="replace"))
        }
        is_port = settings.route == "port" or settings.warp == "native" or switches
        if settings.route != "cuda" and is_port:
            self._settings = dataclasses.replace(settings, route="port")
            if settings.warp == "native":
                return "native"
            wide, against = widths.judge(self._signs())
            if not wide or not (against or settings.warp == "cuda") or wide.says is Says.ADAPTS:
                return "native" if wide and settings.warp == "auto" else "cuda"
            cause = f"this has {wide.cause}, but {against or 'the setting `warp` is cuda'}"
            remedy = "A build takes the CUDA branches in place of those for AMD."
            silences = Silences(_source(next(f for f in files if f.shown == wide.path)))
            if not silences.covers("warp-mixture", wide.line):
                finding = Finding("warp-mixture", wide.line, 1, cause, remedy)
                self._results.append(Result(wide.path, "note", finding))
        self._settings = dataclasses.replace(settings, route="cuda")
        self._macros = {**macros, **dict.fromkeys(switches, UNDEFINED)}
        return "cuda"

    def _signs(self) -> Iterator[tuple[str, int, Evidence]]:
        """Yield the signs of a warp's width in the branches that a port is sure to compile."""
        plain = dataclasses.replace(self._settings, route="cuda")
        without = {
            n: UNDEFINED for n in self._macros if vendor.is_switch(n.decode(errors="replace"))
        }
        for file, findings, _ in self._scanned.values():
            if signs := [one for one in findings if one.code == widths.CODE]:
                ported = self._context(file)
                other = Context(ported.source, plain, {**self._macros, **without})
                for sign in signs:
                    offset, says = ported.source.offset(sign.line, sign.column), Says(sign.subject)
                    if says is Says.PERHAPS_WIDE and not other.state(offset).live:
                        says = Says.WIDE
                    if ported.state(offset) == State():
                        evidence = Evidence(says, file.shown, sign.line, sign.cause)
                        for target in self._settings.arch or [targets.WIDE_EXAMPLE]:
                            yield target, targets.wave_size(target), evidence
