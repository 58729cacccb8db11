"""The C++ side of an asm statement: its template, operands and clobbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token

KEYWORDS = frozenset({b"asm", b"__asm", b"__asm__"})
_QUALIFIER = re.compile(rb"_*(?:volatile|inline)_*", re.IGNORECASE)
_CONSTRAINT = re.compile(rb'"([^"]*)"')


class Argument(NamedTuple):
    """`constraint (expression)`; `start:end` is the expression with its parentheses."""

    is_output: bool
    constraint: list[Token]
    start: int
    end: int

    @property
    def letters(self) -> str | None:
        """Return the constraint, unless a macro supplies it."""
        parts = [_CONSTRAINT.fullmatch(token.text) for token in self.constraint]
        return b"".join(part[1] for part in parts if part).decode("latin-1") if all(parts) else None


class AsmStatement(NamedTuple):
    """`template` lies between `opening` and `template_end`, and may hold whole directives.

    `arguments` is None, and `end` unknown, where the preprocessor decides what the operands are.
    """

    keyword: Token
    opening: Token
    template: list[Token]
    template_end: int
    arguments: list[Argument] | None
    clobbers_memory: bool
    end: int


def read(source: Source, keyword: Token) -> AsmStatement | None:
    """Return the statement that starts at `keyword`, if it has the shape of one."""
    macro = source.directive_at(keyword.start)
    tokens = source.after(keyword.end, macro.end if macro else None)
    opening = next((token for token in tokens if not _QUALIFIER.fullmatch(token.text)), None)
    if opening is None or opening.text != b"(":
        return None

    sections: list[list[Token]] = [[]]
    template_end = None
    depth = conditionals = 0
    for token in _until_next_statement(tokens):
        directive = None if macro else source.directive_at(token.start)
        if directive:
            if token.start == directive.start:
                conditionals += directive.name.startswith(b"if") - (directive.name == b"endif")
            if len(sections) > 1 or conditionals < (directive.name != b"endif"):
                break
        elif depth == 0 and token.text in (b":", b"::", b")"):
            if conditionals:
                break
            template_end = template_end or token.start
            if token.text == b")":
                outputs, inputs, clobbers = [*sections[1:], [], [], []][:3]
                arguments = _arguments(outputs, inputs)
                memory = any(clobber.text == b'"memory"' for clobber in clobbers)
                return AsmStatement(
                    keyword, opening, sections[0], template_end, arguments, memory, token.end
                )
            sections += ([] for _ in token.text)
            continue
        else:
            depth += (token.text == b"(") - (token.text == b")")
        sections[-1].append(token)
    return AsmStatement(keyword, opening, sections[0], opening.end, None, False, opening.end)


def _until_next_statement(tokens: Iterator[Token]) -> Iterator[Token]:
    """Keep a missing parenthesis from making every statement read to the end of the file."""
    braces = 0
    for token in tokens:
        braces += (token.text == b"{") - (token.text == b"}")
        if token.text in KEYWORDS or (braces <= 0 and token.text == b";"):
            return
        yield token


def _arguments(outputs: list[Token], inputs: list[Token]) -> list[Argument] | None:
    found = []
    for section in (outputs, inputs):
        for tokens in split_at_commas(section) if section else ():
            # A macro call may come before the expression, so look for that from its end.
            depth = 0
            for index in reversed(range(len(tokens))):
                depth += (tokens[index].text == b")") - (tokens[index].text == b"(")
                if depth <= 0:
                    break
            if len(tokens) < 4 or index == 0 or tokens[index].text != b"(":
                return None
            found.append(
                Argument(section is outputs, tokens[:index], tokens[index].start, tokens[-1].end)
            )
    return found


def split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == b"(") - (token.text == b")")
        if token.text == b"," and not depth:
            groups.append([])
        else:
            groups[-1].append(token)
    return groups
