"""Applying the name tables and the rules to one file."""

from __future__ import annotations

import codecs
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from hipbuild.errors import HipBuildError
from hipbuild.translate import includes, launches
from hipbuild.translate.includes import Include, Part
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit, Feature, Finding, Rule, apply


class WrongEncoding(HipBuildError):
    """A file is in an encoding that compilers cannot read."""


class Translation(NamedTuple):
    text: bytes
    includes: list[Include]
    findings: list[Finding]
    features: set[Feature]
    parts: list[Part]


class Translator:
    def __init__(
        self,
        renames: Mapping[bytes, bytes],
        rules: Iterable[Mapping[bytes, Rule]],
        headers: Mapping[bytes, bytes],
        searches: Sequence[Callable[[Source], Iterable[Finding]]] = (),
    ) -> None:
        """`searches` are run on every file, for what no identifier leads to."""
        self._searches = searches
        self._renames = renames
        self._headers = headers
        self._rules: dict[bytes, list[Rule]] = {}
        for table in rules:
            for name, rule in table.items():
                self._rules.setdefault(name, []).append(rule)
        self._names = {*renames, *self._rules}

    def translate(self, text: bytes, path: str = "") -> Translation:
        """Translate one file; `path` only names it in errors."""
        check_encoding(text, path)
        source = Source(text)
        found = list(includes.find(source))
        # Of overlapping edits the first wins, so these also keep header names from being renamed.
        edits = [
            Edit(start, start + len(name), self._headers.get(name, name))
            for name, _, _, start in found
        ]
        edits += launches.rewrite(source)
        findings = [finding for search in self._searches for finding in search(source)]
        features = set()
        for token in source.find(self._names):
            for rule in self._rules.get(token.text, ()):
                for result in rule(source, token):
                    if isinstance(result, Edit):
                        edits.append(result)
                    elif isinstance(result, Feature):
                        features.add(result)
                    else:
                        findings.append(result)
            renamed = self._renames.get(token.text)
            if renamed and not _is_own_alias(source, token, renamed):
                edits.append(Edit(token.start, token.end, renamed))
        parts = list(includes.parts(source))
        return Translation(apply(source, edits), found, findings, features, parts)


def _is_own_alias(source: Source, token: Token, renamed: bytes) -> bool:
    """Recognise `#define cudaFoo hipFoo`, which renamed would destroy a macro called hipFoo."""
    line = source.directive_at(token.start)
    if not line or line.name != b"define":
        return False
    words = itertools.islice(source.after(line.body, line.end), 3)
    return [word.text for word in words] == [token.text, renamed]


def check_encoding(text: bytes, path: str) -> None:
    marked = text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    if marked or (len(text) > 3 and b"\0\0" in (text[0:4:2], text[1:4:2])):
        raise WrongEncoding(
            "this file is in UTF-16 or UTF-32, which compilers cannot read",
            "Save it as UTF-8.",
            place=path,
        )
