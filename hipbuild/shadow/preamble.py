"""The library headers that a file starts with, which can be compiled ahead of it."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from hipbuild import components
from hipbuild.analysis import conditions
from hipbuild.shadow.closure import Closure
from hipbuild.shadow.search import Found, is_in_default_folder
from hipbuild.translate import includes
from hipbuild.translate.branches import Branches
from hipbuild.translate.includes import Include
from hipbuild.translate.lexer import Directive, Source

_LIBRARIES = tuple(start.encode() for one in components.ALL for start in one.unedited)
_PERHAPS_BUILT_IN = (b"__has_", b"__CUDA", b"__NVCC", b"__cpp_", b"__GNUC", b"__clang")
_MAX_DEPTH = 50

# Whether a branch is taken. None stands for perhaps.
_Live = bool | None


class Header(NamedTuple):
    """A header, and the conditions under which reading it earlier changes nothing.

    Neither it nor those before it may mention a macro in `changed`, which the file defines or
    undefines before this point; nor may they define or undefine one in `tested`, which may not be
    built in either, or one in `consulted`, on which nothing but the file's own macros depends.
    """

    name: str
    changed: frozenset[bytes]
    tested: frozenset[bytes]
    consulted: frozenset[bytes]


class _End(Exception):
    """The first code, or the first directive whose effect is not certain."""


def read(
    closure: Closure, source: str, pre_includes: Sequence[str], defined: Container[bytes]
) -> list[Header]:
    """Follow a file and its own headers up to the first code. `defined` is the command line's."""
    reader = _Reader(closure, defined)
    try:
        for name in pre_includes:
            reader.include(Include(os.fsencode(name), True, False, 0), Found("", -1), 0)
        reader.file(Found(source, -1), 0)
    except _End:
        pass
    return reader.headers


class _Reader:
    def __init__(self, closure: Closure, defined: Container[bytes]) -> None:
        self.headers: list[Header] = []
        self._closure = closure
        self._defined = defined
        # Whether each is now defined; None if that depends on a condition that was not evaluated.
        self._changed: dict[bytes, bool | None] = {}
        self._tested: set[bytes] = set()
        self._consulted: set[bytes] = set()
        self._once: set[str] = set()

    def include(self, include: Include, includer: Found, depth: int) -> None:
        if not include.name or include.is_next or include.name.endswith((b".inc", b".def")):
            raise _End
        found = self._closure.search.resolve(include, includer)
        name = os.fsdecode(include.name)
        beside = os.path.join(os.path.dirname(includer.path), name)
        is_library = (
            not found or is_in_default_folder(found.path) or include.name.startswith(_LIBRARIES)
        )
        if found and not is_library:
            self.file(found, depth + 1)
        elif include.quoted and os.path.exists(beside):
            raise _End
        elif all(header.name != name for header in self.headers):
            names = self._changed, self._tested, self._consulted
            self.headers.append(Header(name, *map(frozenset, names)))

    def file(self, found: Found, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise _End
        if found.path in self._closure.unreadable:
            raise _End
        if os.path.realpath(found.path) in self._once:
            return
        with open(found.path, "rb") as file:
            source = Source(file.read())
        for line, is_certain in self._live_directives(source):
            word = next(source.after(line.body, line.end), None)
            if word and line.name in (b"define", b"undef"):
                self._changed[word.text] = line.name == b"define" if is_certain else None
            elif line.name in (b"error", b"warning"):
                continue
            elif not is_certain:
                raise _End
            elif line.name == b"include":
                self.include(includes.read(source, line.body, line.end), found, depth)
            elif word and (line.name, word.text) == (b"pragma", b"once"):
                self._once.add(os.path.realpath(found.path))
            else:
                raise _End

    def _live_directives(self, source: Source) -> Iterator[tuple[Directive, bool]]:
        """Yield the directives that may take effect, each with whether it certainly does."""
        branches = Branches[_Live](True, partial(self._split, source))
        offset = 0
        for line in source.directives:
            live = branches.state
            if live is not False and source.code[offset : line.start].strip():
                raise _End
            offset = line.end
            if not branches.follow(line) and live is not False:
                yield line, bool(live)
        if source.code[offset:].strip():
            raise _End

    def _split(self, source: Source, reached: _Live, line: Directive) -> tuple[_Live, _Live]:
        if reached is False:
            return False, False
        holds = line.name == b"else" or self._holds(source, line)
        if holds is None:
            return None, None
        return (reached, False) if holds else (False, reached)

    def _holds(self, source: Source, line: Directive) -> bool | None:
        """Decide a test of whether one macro is defined. Any other may involve built-in ones."""
        words = set(re.findall(rb"\b[A-Za-z_]\w*", source.code[line.body : line.end]))
        name, *others = sorted(words - {b"defined"}) or [b""]
        is_test = not others and (line.name.endswith(b"def") or b"defined" in words)
        # Translation changes these, and the file's own macros can stand for any other name.
        if any(w.startswith((b"cu", b"CU")) or (w in self._changed and not is_test) for w in words):
            raise _End
        if not is_test or name.startswith(_PERHAPS_BUILT_IN):
            self._consulted |= words
            return None
        self._tested.add(name)
        is_defined = self._changed.get(name, name in self._defined)

        def lookup(word: bytes, _: bytes | None) -> bool | None:
            if word != b"defined":
                raise _End
            return is_defined

        value = conditions.holds(source, line, lookup)
        return None if value is None else bool(value)
