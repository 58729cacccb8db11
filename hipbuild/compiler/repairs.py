"""Answering clang's errors with rewrites, where nvcc would have accepted the code."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hipbuild.shadow.closure import Closure
from hipbuild.terminal import without_colour
from hipbuild.translate.declarations import is_macro_parameter
from hipbuild.translate.lexer import Source
from hipbuild.translate.repairs import device_bodies, repair
from hipbuild.translate.repairs.model import Fault, Place, Remark
from hipbuild.translate.repairs.spaces import OVERLOADED
from hipbuild.translate.rules import Edit, apply

_DIAGNOSTIC = re.compile(r"^(\S.*?):(\d+):(\d+): (error|warning|note): (.*)", re.MULTILINE)
_STARTS = re.compile(r"(error|warning|remark): ")
# Notes that tell how the compiler got to a place, and not about another declaration.
_CONTEXT = ("in instantiation of", "while ")


def texts(closure: Closure, messages: str, is_hosts_alone: bool = False) -> dict[str, bytes]:
    """Return the translations that answer a failed compile, by the digests of their files.

    `is_hosts_alone` says that the device passes have accepted the file.
    """
    sources = _Sources(closure)
    edits: dict[Source, dict[Edit, None]] = defaultdict(dict)
    for (error, *notes), askers in _errors(messages, sources):
        fault = error.place and Fault(error.place, error.message, notes, sources.all)
        changes = list(repair(fault) if fault else ())
        if is_hosts_alone and askers and not changes:
            places = filter(None, [error.place, *askers])
            changes = [change for place in places for change in device_bodies.leave_out(place)]
        for source, edit in changes:
            edits[source][edit] = None
    changed = ((digest, source) for digest, source in sources.read.items() if source in edits)
    return {digest: apply(source, edits[source]) for digest, source in changed}


def without_clues(messages: str) -> str:
    """Take out the warnings that are asked for only for `texts`, with their notes and sources."""
    kept: list[str] = []
    includes: list[str] = []
    is_clue = False
    for line in messages.splitlines(keepends=True):
        plain = without_colour(line)
        if plain.startswith("In file included from"):
            includes.append(line)
            continue
        if not plain[:1].isspace() and ": note: " not in plain and _STARTS.search(plain):
            is_clue = OVERLOADED in plain
        kept += () if is_clue else (*includes, line)
        includes.clear()
    return "".join(kept)


class _Sources:
    """The project's files as the compiler saw them."""

    def __init__(self, closure: Closure) -> None:
        self._files = {os.path.realpath(path): file for path, file in closure.files.items()}
        self.read: dict[str, Source] = {}

    def all(self) -> Iterator[Source]:
        return map(self._source, self._files)

    def place(self, path: str, line: int, column: int) -> Place | None:
        path = os.path.realpath(path)
        if path not in self._files:
            return None
        source = self._source(path)
        offset = source.offset(line, column)
        token = next(source.after(offset), None)
        return Place(source, token) if token and token.start == offset else None

    def _source(self, path: str) -> Source:
        file = self._files[path]
        if file.digest not in self.read:
            self.read[file.digest] = Source(file.text or Path(path).read_bytes())
        return self.read[file.digest]


class _Error(NamedTuple):
    #: The error, followed by its notes.
    remarks: list[Remark]
    #: Where the templates that lead to it were asked for.
    askers: list[Place | None]


def _errors(messages: str, sources: _Sources) -> Iterator[_Error]:
    groups: list[tuple[str, _Error]] = []
    is_context = False
    for path, line, column, kind, message in _DIAGNOSTIC.findall(without_colour(messages)):
        place = sources.place(path, int(line), int(column))
        if kind != "note":
            groups.append(("error" if message.startswith(OVERLOADED) else kind, _Error([], [])))
        if not groups:
            continue
        remarks, askers = groups[-1][1]
        if not message.startswith("expanded from"):
            if is_context := message.startswith(_CONTEXT):
                askers.append(place)
            else:
                remarks.append(Remark(message, place))
        elif place and not is_context and not is_macro_parameter(*place):
            # Code that comes out of a macro has to be changed in the macro.
            remarks.append(remarks.pop()._replace(place=place))
    return (error for kind, error in groups if kind == "error")
