"""The texts that an asm template may have, once its macros are expanded.

Only the compiler knows which macros are in force. So this lists every text that the definitions and
calls in the same file can produce, and the rewritten code picks one by comparing strings.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token

# A word is the text of a token, after a space if one came before it: `#x` keeps those.
Words = tuple[bytes, ...]
Binding = dict[bytes, Words]

_MOST_STEPS = 100_000  # words looked at for one template; macros can expand exponentially
_MOST_NESTING = 16
_MOST_TEXTS = 256
_STRING = re.compile(rb' ?(?:R"([^(]*)\((.*)\)\1"|"(.*)")', re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:[ \t]*\r?\n|([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", re.DOTALL)
_CONTROL = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))


class _TooComplex(Exception):
    pass


class _Macro(NamedTuple):
    name: Token
    parameters: Words | None
    body: Words


def string_value(word: bytes) -> str | None:
    """Return what a string literal holds; None for any other token."""
    literal = _STRING.fullmatch(word)
    if literal is None:
        return None
    if literal[3] is None:
        return literal[2].replace(b"\r\n", b"\n").decode("latin-1")
    return _ESCAPE.sub(_unescape, literal[3]).decode("latin-1")


def _unescape(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = escape.groups()
    if octal or hexadecimal:
        return bytes([(int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF])
    return bytes([_CONTROL.get(letter[0], letter[0])]) if letter else b""


class Templates:
    """The macros of one file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._calls: dict[bytes, list[Token]] = {}
        self._steps = 0

    def texts(self, keyword: Token, templates: Iterable[list[Token]]) -> list[str]:
        """Return the possible texts of the statement at `keyword`."""
        self._steps = 0
        found: dict[str, None] = {}
        try:
            for template in templates:
                for words in self._as_called(keyword.start, _words(template), 0):
                    for expanded in self._expand(words, frozenset()):
                        if (text := _concatenate(expanded)) is not None:
                            found[text] = None
        except _TooComplex:
            pass  # The compiler reports a text that is not in the list.
        return list(found)[:_MOST_TEXTS]

    def takes_arguments(self, name: bytes) -> bool:
        return any(macro.parameters is not None for macro in self._by_name.get(name, ()))

    def _spend(self, steps: int) -> None:
        self._steps += steps + 1
        if self._steps > _MOST_STEPS:
            raise _TooComplex

    def _as_called(self, offset: int, words: Words, depth: int) -> Iterator[Words]:
        """Yield `words`, which stand at `offset`, as each call of their macro has them."""
        directive = self._source.directive_at(offset)
        macro = self._macros.get(directive.start) if directive else None
        if not macro or not macro.parameters or {*macro.parameters}.isdisjoint(map(_bare, words)):
            yield words
            return
        if depth > _MOST_NESTING:
            return
        name = macro.name.text
        if name not in self._calls:
            self._calls[name] = list(self._source.find({name}))
        for call in self._calls[name]:
            if call == macro.name:
                continue
            written = self._parenthesized(self._iter_words(call.end))
            for actual in self._as_called(call.start, written, depth + 1) if written else ():
                yield from self._substitute(words, _bind(macro.parameters, actual), frozenset())

    def _iter_words(self, offset: int) -> Iterator[bytes]:
        for token in self._source.after(offset):
            yield b" " * (token.start > offset) + token.text
            offset = token.end

    def _parenthesized(self, words: Iterable[bytes]) -> Words:
        """Return the `(...)` that `words` start with; empty if they do not."""
        taken = []
        depth = 0
        for word in words:
            self._spend(0)
            taken.append(word)
            depth += (_bare(word) == b"(") - (_bare(word) == b")")
            if depth <= 0:
                return tuple(taken) if len(taken) > 1 else ()
        return ()

    def _substitute(self, body: Words, binding: Binding, busy: frozenset[bytes]) -> Iterator[Words]:
        bare = [b"", *map(_bare, body), b""]
        choices: list[list[Words]] = []
        for word, before, name, after in zip(body, bare, bare[1:], bare[2:], strict=False):
            if name == b"#" and after in binding:
                continue
            if name not in binding:
                choices.append([(word,)])
            elif before == b"#":
                choices.append([(_stringify(binding[name]),)])
            elif b"##" in (before, after):
                choices.append([binding[name] or (b"",)])
            else:
                space = word.removesuffix(name)
                choices.append(
                    [_respace(each, space) for each in self._expand(binding[name], busy)]
                )
        return map(_paste, self._combine(choices))

    def _expand(self, words: Words, busy: frozenset[bytes]) -> list[Words]:
        if len(busy) > _MOST_NESTING:
            raise _TooComplex
        choices: list[list[Words]] = []
        index = 0
        while index < len(words):
            word, name = words[index], _bare(words[index])
            index += 1
            macros = [] if name in busy else self._by_name.get(name, [])
            call: Words = ()
            if any(macro.parameters is not None for macro in macros):
                call = self._parenthesized(itertools.islice(words, index, None))
                macros = [macro for macro in macros if macro.parameters is not None and call]
                index += len(call)
            # A fresh mark counts the nesting of arguments, which may use the same macro again.
            outer = busy | {b"%d" % len(busy)}
            results = [
                _respace(result, word.removesuffix(name))
                for macro in macros
                for body in self._substitute(macro.body, _bind(macro.parameters, call), outer)
                for result in self._expand(body, busy | {name})
            ]
            choices.append(list(dict.fromkeys(results)) or [(word, *call)])
        return list(self._combine(choices))

    def _combine(self, choices: list[list[Words]]) -> Iterator[Words]:
        for parts in itertools.product(*choices):
            words = tuple(itertools.chain.from_iterable(parts))
            self._spend(len(parts) + sum(map(len, words)) // 8)
            yield words

    @cached_property
    def _macros(self) -> dict[int, _Macro]:
        found = {}
        for directive in self._source.directives:
            tokens = list(self._source.after(directive.body, directive.end))
            if directive.name != b"define" or not tokens:
                continue
            words = _words(tokens)[1:]
            if words[:1] == (b"(",) and b")" in (bare := list(map(_bare, words))):
                end = bare.index(b")")
                names = [b"__VA_ARGS__" if n == b"..." else n for n in bare[1:end] if n != b","]
                found[directive.start] = _Macro(tokens[0], tuple(names), words[end + 1 :])
            else:
                found[directive.start] = _Macro(tokens[0], None, words)
        return found

    @cached_property
    def _by_name(self) -> dict[bytes, list[_Macro]]:
        found: dict[bytes, list[_Macro]] = {}
        for macro in self._macros.values():
            found.setdefault(macro.name.text, []).append(macro)
        return found


def _words(tokens: list[Token]) -> Words:
    ends = [0, *(token.end for token in tokens)]
    return tuple(b" " * (t.start > end) + t.text for t, end in zip(tokens, ends, strict=False))


def _bare(word: bytes) -> bytes:
    return word.lstrip(b" ")


def _respace(words: Words, space: bytes) -> Words:
    return (space + _bare(words[0]), *words[1:]) if words else ()


def _bind(parameters: Words | None, call: Words) -> Binding:
    """Pair parameters with the arguments of `(...)`. Any extra ones go to the last."""
    if not parameters:
        return {}
    arguments: list[list[bytes]] = [[] for _ in parameters]
    index = depth = 0
    for word in call[1:-1]:
        depth += (_bare(word) == b"(") - (_bare(word) == b")")
        if _bare(word) == b"," and not depth and index + 1 < len(parameters):
            index += 1
        else:
            arguments[index].append(word)
    return dict(zip(parameters, map(tuple, arguments), strict=True))


def _stringify(words: Words) -> bytes:
    return b'"%s"' % re.sub(rb'["\\]', rb"\\\g<0>", _bare(b"".join(words)))


def _paste(words: Words) -> Words:
    pasted: list[bytes] = []
    for before, word in zip((b"", *words), words, strict=False):
        if _bare(before) == b"##" and pasted:
            pasted[-1] += _bare(word)
        elif _bare(word) != b"##":
            pasted.append(word)
    return tuple(filter(None, pasted))


def _concatenate(words: Words) -> str | None:
    """Join string literals. A macro call from another file is guessed to quote its argument."""
    pieces = []
    index = 0
    bare = list(map(_bare, words))
    last_closing = max((place for place, word in enumerate(bare) if word == b")"), default=-1)
    while index < len(words):
        if bare[index + 1 : index + 2] == [b"("] and index + 2 <= last_closing:
            end = bare.index(b")", index + 2)
            pieces.append(string_value(_stringify(words[index + 2 : end])))
            index = end
        else:
            pieces.append(string_value(words[index]))
        index += 1
    return None if None in pieces else "".join(filter(None, pieces))
