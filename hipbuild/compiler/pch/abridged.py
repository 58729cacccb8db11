"""Leaving out of a precompiled header what the file does not mention.

A framework's main headers only list thousands of others. Copies of those lists take their place,
without whole parts, and without the headers of single functions. A file gets the latter after the
precompiled header, by name. If it then does not compile, it is given the whole.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from hipbuild import components, files
from hipbuild.compiler.plan import Kind, Plan
from hipbuild.components.model import Abridging
from hipbuild.shadow.closure import Closure
from hipbuild.translate.lexer import Source

FOLDER = "abridged"

_LINE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]', re.MULTILINE)


class Cut(NamedTuple):
    """How far to abridge: by the single functions, and by this many of the parts."""

    rules: Abridging
    parts: int


class Omitted(NamedTuple):
    #: The headers that declare each function which is left out.
    functions: Mapping[bytes, list[str]] = {}
    #: The macros that only the whole defines.
    macros: Sequence[bytes] = ()
    #: The files that the copies were worked out from.
    origins: Sequence[str] = ()


#: Preprocesses the headers with some options, and returns the text and the files that were read.
Preprocess = Callable[[Sequence[str]], tuple[bytes, list[str]]]


def cuts(plan: Plan, headers: Sequence[str]) -> list[Cut]:
    """Return the ways in which a file's headers may be abridged, the shortest first."""
    closure = plan.closure
    if plan.kind is Kind.HOST or closure.has_computed_includes or closure.unreadable:
        return []
    known = filter(None, (one.abridging for one in components.ALL))
    rules = next((r for r in known if any(re.fullmatch(r.entry_points, h) for h in headers)), None)
    if not rules:
        return []
    code = b"\n".join([*(source.code for source in _own(plan.closure)), *closure.foreign_names])
    if re.search(rules.needs_all, code):
        return []
    possible = (p for p in rules.parts if plan.source.has_device_code or not p.serves_host)
    unused = list(takewhile(lambda part: not re.search(part.mentions, code), possible))
    return [Cut(rules, count) for count in range(len(unused), -1, -1)]


def write(cut: Cut, folder: Path, preprocess: Preprocess) -> Omitted:
    """Put the copies into a folder, which is to come first on the search path.

    The result has all the macros of the whole, as only a survey of the copies tells which remain.
    """
    rules = cut.rules
    defined, read = preprocess(["-dM"])
    paths = {name: path for path in reversed(read) for name in _names(path)}
    lists = {name: Path(paths[name]).read_bytes() for name in rules.lists if name in paths}
    listed = (os.fsdecode(name) for text in lists.values() for name in _LINE.findall(text))
    declared = {
        name: {*re.findall(rules.declaration, Path(paths[name]).read_bytes())}
        for name in listed
        if re.fullmatch(rules.functions, name) and name in paths
    }
    parts = {name for part in rules.parts[: cut.parts] for name in part.headers}

    def copy_without(omitted: set[str]) -> None:
        for name, text in lists.items():
            place = f"#line 1 {json.dumps(paths[name], ensure_ascii=False)}\n"
            kept = _LINE.sub(lambda line: b"" if os.fsdecode(line[1]) in omitted else line[0], text)
            files.write(folder / name, os.fsencode(place) + kept)

    # What remains calls some of the functions itself.
    copy_without(parts | declared.keys())
    called = set(re.findall(rules.call, preprocess(["-P", "-dD", f"-I{folder}"])[0]))
    unused = {name: names for name, names in declared.items() if names and not names & called}
    copy_without(parts | unused.keys())
    functions: dict[bytes, list[str]] = {}
    for name, names in unused.items():
        for function in names:
            functions.setdefault(function, []).append(paths[name])
    macros = re.findall(rb"^#define (\w+)", defined, re.MULTILINE)
    return Omitted(functions, macros, [paths[name] for name in (*lists, *declared)])


def misses_macros(plan: Plan, omitted: Omitted) -> bool:
    """Whether a file names a macro that is left out. A test of one would change with no error."""
    return bool(omitted.macros) and not _words(plan).isdisjoint(omitted.macros)


def followers(plan: Plan, omitted: Omitted, precompiled: Sequence[str]) -> list[str]:
    """Return the headers of the functions that a file names, or its further library headers do."""
    if not omitted.functions:
        return []
    words = _words(plan).union(*(source.words() for source in _further(plan, set(precompiled))))
    return sorted(
        {path for word in words & omitted.functions.keys() for path in omitted.functions[word]}
    )


@lru_cache(1)
def _own(closure: Closure) -> list[Source]:
    return [Source(file.text or Path(path).read_bytes()) for path, file in closure.files.items()]


def _words(plan: Plan) -> set[bytes]:
    given = Source(os.fsencode(" ".join(macro.partition("=")[2] for macro in plan.request.macros)))
    return given.words().union(*(source.words() for source in _own(plan.closure)))


def _further(plan: Plan, precompiled: set[str]) -> Iterator[Source]:
    """Yield the framework's headers that a file may read after the precompiled ones."""
    starts = tuple(start for one in components.ALL if one.abridging for start in one.headers)
    names = list(map(os.fsdecode, plan.closure.foreign_names))
    seen = set(names)
    for name in names:
        paths = (f"{folder}/{name}" for _, folder in plan.folders if name.startswith(starts))
        for path in paths:
            if path not in precompiled and os.path.isfile(path):
                yield (source := Source(Path(path).read_bytes()))
                included = set(map(os.fsdecode, _LINE.findall(source.text))) - seen
                seen |= included
                names += included


def _names(path: str) -> Iterator[str]:
    """Yield the names of two and three parts by which a header could be included."""
    parts = path.split("/")
    return ("/".join(parts[-count:]) for count in (2, 3))
