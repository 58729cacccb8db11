"""What the compilers of a trial build said, as findings."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hipbuild import files, sources
from hipbuild.check import headers
from hipbuild.check.project import Compiled, Result
from hipbuild.check.trial import Outcome
from hipbuild.driver.trial.state import MISSING_HEADER, Note
from hipbuild.translate.rules import Finding

_ERROR = re.compile(
    r"^(?P<place>\S.*?): (?:fatal )?error: (?P<cause>.*)(?P<more>(?:\n  [^\s|\d].*)*)", re.MULTILINE
)
_PLACE = re.compile(r"(.+?):(\d+)(?::(\d+))?")
_MENTION = re.compile(r"^(?:(?:In file included| +) from )?(\S.*?:\d+(?::\d+)?)[:,]", re.MULTILINE)
# What follows from a missing header, once an empty one is in its place.
_UNKNOWN_NAME = re.compile(
    r"undeclared|unknown type name|not (been )?declared|does not name a type|incomplete type"
    r"|no (member|type|template) named|implicit declaration|is not a member|^expected "
)
_OF_THE_LINKER = re.compile(r"^.*\bld(?:\.\w+)?: ?(?:error: )?(?!warning)(.*)", re.MULTILINE)
_PTX = "the PTX "
_PERHAPS = "This may only follow from a header that is missing."
_NO_CUDA = "It may need a switch, such as FORCE_CUDA=1 or CMAKE_ARGS=-DUSE_CUDA=ON. -v shows it."


class _Place(NamedTuple):
    path: str
    line: int = 1
    column: int = 1


class Blockers:
    def __init__(self, outcome: Outcome, project: Path, shown: str) -> None:
        """`shown` is the project's folder as the findings are to name it."""
        self._outcome = outcome
        self._project = str(project)
        self._shown = shown

    def compiled(self, targets: tuple[str, ...]) -> Compiled:
        notes = [note for note in self._outcome.notes if note.kind != "link"]
        roots = {self._path(note, note.subject) for note in notes}
        # The text of a generated source is not read, so what it includes has to be named.
        generated = (n for n in notes if not os.path.exists(self._path(n, n.subject)))
        roots |= {self._path(note, path) for note in generated for path in note.reached}
        # The assembler refuses all of a file's PTX at once, but only sees a file without errors.
        stopped = (n for n in notes if n.failures and f"error: {_PTX}" not in n.failures[-1])
        unfinished = {self._path(note, path) for note in stopped for path in note.reached}
        return Compiled(
            files=len(notes),
            cuda_files=sum(note.kind == "device" for note in notes),
            failed=sum(bool(note.failures) for note in notes),
            targets=targets,
            roots={os.path.relpath(path, self._project) for path in roots},
            unfinished={os.path.relpath(path, self._project) for path in unfinished},
        )

    def results(self) -> list[Result]:
        found: dict[object, Result] = {}
        for note in sorted(self._outcome.notes):
            for result in self._of_link(note) if note.kind == "link" else self._of_source(note):
                _, line, column, cause, *_ = result.finding
                # One line of a template fails once for each set of arguments.
                kind = re.sub(r"'.*'", "", cause) if re.search(r"'.*<.*'", cause) else cause
                found.setdefault((result.path, line, column, kind), result)
        results = list(found.values())
        if failure := self._outcome.failure:
            cause = "the build stopped, so there may be more to find"
            finding = Finding("build-stopped", 1, 1, cause, f"Its last lines:\n{failure}")
            results.append(Result(self._shown, "error", finding))
        elif all(note.kind != "device" for note in self._outcome.notes):
            finding = Finding(
                "no-cuda-compiled", 1, 1, "the build gave nvcc no CUDA file", _NO_CUDA
            )
            results += [Result(self._shown, "warning", finding)] if self._has_cuda() else []
        return results

    def _has_cuda(self) -> bool:
        return any(sources.walk(Path(self._project), (".cu",)))

    def _of_link(self, note: Note) -> Iterator[Result]:
        said = note.failures[0]
        own = [(m["cause"], _remedy(m)) for m in _ERROR.finditer(said) if m["place"] == "hipbuild"]
        causes = own or [(cause, "") for cause in _OF_THE_LINKER.findall(said)]
        for cause, remedy in causes or [(_first_line(said), "")]:
            place = _Place(self._path(note, note.subject))
            yield self._result(place, "link-error", cause, remedy)

    def _of_source(self, note: Note) -> Iterator[Result]:
        source = _Place(self._path(note, note.subject))
        for attempt, said in enumerate(note.failures):
            errors = list(_ERROR.finditer(said))
            if not errors:
                yield self._result(source, "compile-error", _first_line(said))
            for index, error in enumerate(errors):
                if attempt and _UNKNOWN_NAME.search(error["cause"]):
                    continue
                start = errors[index - 1].end() if index else 0
                end = errors[index + 1].start() if errors[index + 1 :] else len(said)
                # clang tells how it came to a place afterwards, and gcc beforehand.
                before = _MENTION.findall(said[start : error.start()])
                mentions = [
                    error["place"],
                    *_MENTION.findall(said[error.end() : end]),
                    *before[::-1],
                ]
                places = (self._place(note, text) for text in mentions)
                place = next((p for p in places if p and self._is_own(p.path)), source)
                result = self._of_error(place, error, self._place(note, error["place"]))
                if attempt and result.finding.code == "compile-error":
                    remedy = f"{result.finding.remedy}\n{_PERHAPS}".strip()
                    result = result._replace(finding=result.finding._replace(remedy=remedy))
                yield result

    def _of_error(self, place: _Place, error: re.Match[str], origin: _Place | None) -> Result:
        cause, remedy = error["cause"], _remedy(error)
        missing = MISSING_HEADER.search(error[0])
        if missing and (advice := headers.absent(header := missing[1] or missing[2])):
            cause = f"<{header}> is not available for AMD GPUs"
            return self._result(place, "header-unsupported", cause, advice)
        if cause.startswith(_PTX):
            cause, _, remedy = cause.partition(". ")
            return self._result(place, "ptx-unsupported", cause, remedy)
        if origin and origin != place:
            path = re.sub(r".*/toolkits/\w+/", "<toolkit>/", origin.path)
            remedy = f"{remedy}\nIt arises in {path}:{origin.line}.".strip()
        return self._result(place, "compile-error", cause, remedy)

    def _place(self, note: Note, text: str) -> _Place | None:
        match = _PLACE.fullmatch(text)
        if not match or text.startswith("<"):
            return None
        return _Place(self._path(note, match[1]), int(match[2]), int(match[3] or 1))

    def _path(self, note: Note, path: str) -> str:
        path = os.path.normpath(os.path.join(note.cwd, path))
        return path.removeprefix(self._outcome.mirror_root)

    def _is_own(self, path: str) -> bool:
        built = self._outcome.trial.folder / "build"
        return files.is_under(path, self._project) or files.is_under(path, str(built))

    def _result(self, place: _Place, code: str, cause: str, remedy: str = "") -> Result:
        path, folder = place.path, str(self._outcome.trial.folder)
        if files.is_under(path, self._project):
            path = os.path.normpath(os.path.join(self._shown, os.path.relpath(path, self._project)))
        elif files.is_under(path, folder):
            path = os.path.relpath(path, folder)
        cause = cause.replace(self._outcome.mirror_root, "")
        return Result(path, "error", Finding(code, max(1, place.line), place.column, cause, remedy))


def _remedy(error: re.Match[str]) -> str:
    """hipbuild's own errors go on in indented lines."""
    is_own = not _PLACE.fullmatch(error["place"])
    return error["more"].replace("\n  ", "\n").strip() if is_own else ""


def _first_line(said: str) -> str:
    return said.strip().partition("\n")[0] or "the compiler failed without a message"
