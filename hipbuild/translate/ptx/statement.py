"""The C++ side of an asm statement: its template, operands and clobbers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from hipbuild.translate.branches import Branches, is_conditional
from hipbuild.translate.lexer import Directive, Source, Token

KEYWORDS = frozenset({b"asm", b"__asm", b"__asm__"})
_MOST_READINGS = 64
_QUALIFIER = re.compile(rb"_*(?:volatile|inline)_*", re.IGNORECASE)
_CONSTRAINT = re.compile(rb'"([^"]*)"')

# The token lists that the preprocessor may leave.
_Ways = list[list[Token]]


class Argument(NamedTuple):
    """`constraint (expression)`, where the expression's parenthesis is at `start`."""

    is_output: bool
    constraint: list[Token]
    start: int

    @property
    def letters(self) -> str | None:
        """Return the constraint, unless a macro supplies it."""
        parts = [_CONSTRAINT.fullmatch(token.text) for token in self.constraint]
        return b"".join(part[1] for part in parts if part).decode("latin-1") if all(parts) else None


class Reading(NamedTuple):
    """What is between the parentheses, for one way through any `#if` there.

    `arguments` is None if a macro stands for whole operands.
    """

    template: list[Token]
    arguments: list[Argument] | None
    separators: list[Token]
    clobbers: list[Token]


class AsmStatement(NamedTuple):
    """`closing` is None if the statement does not end in the `#if` branch where it starts."""

    keyword: Token
    opening: Token
    readings: list[Reading]
    closing: Token | None


def read(source: Source, keyword: Token) -> AsmStatement | None:
    """Return the statement that starts at `keyword`, if it has the shape of one."""
    macro = source.directive_at(keyword.start)
    tokens = source.after(keyword.end, macro.end if macro else None)
    opening = next((token for token in tokens if not _QUALIFIER.fullmatch(token.text)), None)
    if opening is None or opening.text != b"(":
        return None

    ways = Branches[_Ways]([[]], _split, _join)
    closing = None
    depth = 0
    for token in _until_next_statement(tokens):
        if directive := None if macro else source.directive_at(token.start):
            if token.start == directive.start and is_conditional(directive):
                is_own = ways.follow(directive)
                if not (is_own and 0 < len(ways.state) <= _MOST_READINGS):
                    break
        elif depth == 0 and token.text == b")":
            closing = None if ways.depth else token
            break
        else:
            depth += (token.text == b"(") - (token.text == b")")
            for way in ways.state:
                way.append(token)
    return AsmStatement(keyword, opening, list(map(_reading, ways.state)), closing)


def _split(ways: _Ways, line: Directive) -> tuple[_Ways, _Ways]:
    return list(map(list, ways)), [] if line.name == b"else" else ways


def _join(ends: list[_Ways]) -> _Ways:
    return list(itertools.chain(*ends))


def _until_next_statement(tokens: Iterator[Token]) -> Iterator[Token]:
    """Keep a missing parenthesis from making every statement read to the end of the file."""
    braces = 0
    for token in tokens:
        braces += (token.text == b"{") - (token.text == b"}")
        if token.text in KEYWORDS or (braces <= 0 and token.text == b";"):
            return
        yield token


def _reading(tokens: list[Token]) -> Reading:
    sections: list[list[list[Token]]] = [[[]]]  # between colons, then between commas
    separators = []
    depth = 0
    for token in tokens:
        depth += (token.text == b"(") - (token.text == b")")
        if depth or token.text not in (b":", b"::", b","):
            sections[-1][-1].append(token)
            continue
        separators.append(token)
        if token.text == b",":
            sections[-1].append([])
        else:
            sections += ([[]] for _ in token.text)
    sections += [[], []]
    template, outputs, inputs, *rest = sections
    arguments = [
        _argument(group, section is outputs)
        for section in (outputs, inputs)
        for group in section
        if group
    ]
    return Reading(
        list(itertools.chain(*template)),
        None if None in arguments else list(filter(None, arguments)),
        separators,
        [token for section in rest for group in section for token in group],
    )


def _argument(tokens: list[Token], is_output: bool) -> Argument | None:
    # A macro call may come before the expression, so look for that from its end.
    depth = 0
    for index in range(len(tokens) - 1, 0, -1):
        depth += (tokens[index].text == b")") - (tokens[index].text == b"(")
        if depth <= 0:
            is_expression = tokens[index].text == b"(" and index < len(tokens) - 2
            return (
                Argument(is_output, tokens[:index], tokens[index].start) if is_expression else None
            )
    return None
