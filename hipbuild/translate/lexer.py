"""A C++ tokenizer on bytes, which never fails and takes linear time.

It works in two steps. The first blanks out comments and the insides of literals, keeping every
offset, so that whatever is left is code. The second cuts tokens out of that, only where a rewrite
asks for them: most of a file is never looked at by Python code.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, cast

Kind = Literal["name", "number", "string", "char", "punct"]

_BOM = b"\xef\xbb\xbf"
_SPLICE = rb"\\[ \t]*\r?\n"
_WORD = rb"A-Za-z0-9_$\x80-\xff"

# An unterminated literal ends with its line, as it does for the compiler in `#error don't`.
_COMMENT_OR_LITERAL = re.compile(
    rb"//[^\\\n]*(?:(?:%(splice)s|\\)[^\\\n]*)*"
    rb"|/\*[^*]*(?:\*(?!/)[^*]*)*(?:\*/)?"
    rb'|"(?<=R")(?:(?<![%(word)s]R")|(?<=[uUL]R")(?<![%(word)s].R")|(?<=u8R"))'
    rb'(?P<delimiter>[^\s()\\"]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)'
    rb'|"[^"\\\n]*(?:(?:%(splice)s|\\.?)[^"\\\n]*)*"?'
    rb"|'(?:(?<![0-9A-Fa-f]')|(?<=u8')|(?<=case')|(?![%(word)s]))"  # else a digit separator
    rb"[^'\\\n]*(?:(?:%(splice)s|\\.?)[^'\\\n]*)*'?" % {b"splice": _SPLICE, b"word": _WORD},
    re.DOTALL,
)
_PUNCTUATORS = (
    b"<<= >>= ... ->* :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## .*".split()
)
# In blanked code a literal is its opening quote followed by NUL bytes.
_TOKEN = re.compile(
    rb"(?P<string>(?:u8|[uUL])?R?\"\0*)|(?P<char>(?:u8|[uUL])?'\0*)"
    rb"|(?P<number>\.?[0-9](?:[eEpP][+-]|'?[%(word)s]|\.)*)|(?P<name>[%(word)s]+)"
    rb"|(?P<punct>%(long)s|[^\s\\])"
    % {b"word": _WORD, b"long": b"|".join(map(re.escape, _PUNCTUATORS))}
)
_REVERSED_TOKEN = re.compile(
    rb"(?P<string>\0*\"R?(?:8u|[uUL])?)|(?P<char>\0*'(?:8u|[uUL])?)"
    rb"|(?P<name>[%(word)s]+)|(?P<punct>%(long)s|[^\s\\])"
    % {b"word": _WORD, b"long": b"|".join(re.escape(text[::-1]) for text in _PUNCTUATORS)}
)
_LINE_END = re.compile(rb"[^\\\n]*(?:(?:%s|\\)[^\\\n]*)*" % _SPLICE)
_DIRECTIVE = re.compile(rb"\n[ \t]*#(?:[ \t]|%s)*([a-z_]*)" % _SPLICE)
_WORDS_ONLY = re.sub(rb"[^%s]" % _WORD, b" ", bytes(range(256)))


class Token(NamedTuple):
    kind: Kind
    text: bytes
    start: int
    end: int


class Directive(NamedTuple):
    """A preprocessor line: `start` is its `#`, and `body` is just after its name."""

    name: bytes
    start: int
    body: int
    end: int


def _blank(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return b" " * len(text) if text.startswith(b"/") else text[:1].ljust(len(text), b"\0")


class Source:
    """One file. `code` has the offsets of `text`, without comments and the insides of literals."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        visible = b"   " + text[3:] if text.startswith(_BOM) else text
        # To a compiler, a carriage return alone ends a line too.
        self._visible = re.sub(rb"\r(?!\n)", b"\n", visible)
        self.code = self._blank_out(self._visible)

    def _blank_out(self, text: bytes) -> bytes:
        return _COMMENT_OR_LITERAL.sub(_blank, text)

    def find(self, names: Container[bytes]) -> Iterator[Token]:
        """Yield, in order, each identifier in the code that is one of `names`."""
        spaced, words = self._spaced_words
        end = 0
        for name in filter(names.__contains__, words):
            start = spaced.index(b" %s " % name, end)
            end = start + len(name) + 1
            yield Token("name", name, start, end - 1)

    def words(self) -> set[bytes]:
        """Return the identifiers and numbers in the code."""
        return set(self._spaced_words[1])

    @cached_property
    def _spaced_words(self) -> tuple[bytes, list[bytes]]:
        spaced = b" %s " % self.code.translate(_WORDS_ONLY)
        return spaced, spaced.split()

    def after(self, offset: int, stop: int | None = None) -> Iterator[Token]:
        """Yield the tokens from `offset` onwards, across lines and directives."""
        for match in _TOKEN.finditer(self.code, offset, len(self.code) if stop is None else stop):
            start, end = match.span()
            yield Token(cast(Kind, match.lastgroup), self.text[start:end], start, end)

    def before(self, offset: int) -> Iterator[Token]:
        """Yield the tokens before `offset`, nearest first. A number may come in pieces."""
        size = len(self.code)
        for match in _REVERSED_TOKEN.finditer(self._reversed, size - offset):
            start, end = size - match.end(), size - match.start()
            kind = "number" if self.code[start : start + 1].isdigit() else match.lastgroup
            yield Token(cast(Kind, kind), self.text[start:end], start, end)

    def next_text(self, token: Token) -> bytes:
        """Return the text of the token that follows; empty at the end of the file."""
        return next((other.text for other in self.after(token.end)), b"")

    def previous_text(self, token: Token) -> bytes:
        """Return the text of the token that precedes; empty at the start of the file."""
        return next((other.text for other in self.before(token.start)), b"")

    @staticmethod
    def spelling(tokens: Sequence[Token]) -> bytes:
        """Return tokens as one line, with a space wherever they did not touch."""
        gaps = (b" " * (one.end < other.start) for one, other in itertools.pairwise(tokens))
        return b"".join(token.text + next(gaps, b"") for token in tokens)

    @cached_property
    def directives(self) -> list[Directive]:
        found: list[Directive] = []
        for match in _DIRECTIVE.finditer(b"\n" + self.code):
            start, body = self.code.index(b"#", match.start()), match.end() - 1
            if not found or start > found[-1].end:
                line = _LINE_END.match(self.code, body)
                found.append(Directive(match[1], start, body, line.end() if line else body))
        return found

    def directive_at(self, offset: int) -> Directive | None:
        """Return the preprocessor line, continuations included, that holds `offset`."""
        index = bisect.bisect(self.directives, offset, key=lambda line: line.start) - 1
        inside = index >= 0 and offset < self.directives[index].end
        return self.directives[index] if inside else None

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of `offset`, both counted from 1."""
        line = bisect.bisect(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        """Return the inverse of `position`."""
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self._visible))]

    @cached_property
    def _reversed(self) -> bytes:
        return self.code[::-1]
