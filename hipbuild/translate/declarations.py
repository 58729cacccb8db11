"""Finding one's way round C++ from a place in it, with nothing but its brackets to go by."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token

_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}")
_CLASS_KEYS = {b"struct", b"class", b"union"}
#: Words after which an expression starts.
BEFORE_EXPRESSION = {b"return", b"else", b"do", b"case", b"throw", b"delete", b"sizeof"}


class Block(NamedTuple):
    """An opening brace, and the tokens of the declaration or statement that lead up to it."""

    head: list[Token]
    brace: Token

    @property
    def is_namespace(self) -> bool:
        return any(token.text == b"namespace" for token in self.head)

    @property
    def is_linkage(self) -> bool:
        """Whether it is `extern "C" {`."""
        return bool(self.head) and self.head[-1].kind == "string"

    @property
    def is_class(self) -> bool:
        words = (t.text for t in without_templates(self.head) if t.text in (*_CLASS_KEYS, b"("))
        return next(words, b"(") != b"(" and self.head[-1].text not in (b")", b"const")


def statement(tokens: Iterator[Token], *stops: bytes) -> Iterator[Token]:
    return itertools.takewhile(lambda token: token.text not in (b";", b"{", b"}", *stops), tokens)


def before(source: Source, offset: int) -> Iterator[Token]:
    """Yield the tokens before `offset`: those of its macro, or else those outside directives."""
    if line := source.directive_at(offset):
        return itertools.takewhile(lambda token: token.start >= line.body, source.before(offset))
    return (token for token in source.before(offset) if not source.directive_at(token.start))


def head(source: Source, offset: int) -> list[Token]:
    """Return the tokens of a declaration or a statement that come before `offset`, in order."""
    return list(statement(before(source, offset)))[::-1]


def blocks(source: Source, offset: int) -> list[Block]:
    """Return the blocks that hold `offset`, outermost first."""
    found, depth = [], 0
    for token in before(source, offset):
        if token.text == b"{" and not depth:
            found.append(Block(head(source, token.start), token))
        else:
            depth += (token.text == b"}") - (token.text == b"{")
    return found[::-1]


def function(source: Source, offset: int) -> Block | None:
    """Return the body of the outermost function that holds `offset`."""
    outer = blocks(source, offset)
    return next((b for b in outer if not (b.is_namespace or b.is_linkage or b.is_class)), None)


def is_macro_parameter(source: Source, token: Token) -> bool:
    """Whether a token in the body of a macro stands for an argument."""
    line = source.directive_at(token.start)
    tokens = source.after(line.body, line.end) if line else iter(())
    name, opening = next(tokens, token), next(tokens, token)
    if opening.text != b"(" or opening.start != name.end:
        return False
    names = (other.text for other in bracketed(opening, tokens) if other.kind == "name")
    return token.text in (b"__VA_ARGS__", *names)


def bracketed(opening: Token, tokens: Iterator[Token]) -> list[Token]:
    """Take the tokens up to the bracket that matches one, in whichever direction they run."""
    inwards, outwards = (_OPENING, _CLOSING) if opening.text in _OPENING else (_CLOSING, _OPENING)
    taken, depth = [opening], 1
    for token in tokens:
        taken.append(token)
        depth += (token.text in inwards) - (token.text in outwards)
        if not depth:
            break
    return taken


def without_templates(tokens: list[Token]) -> list[Token]:
    """Drop the `template <...>` parts at the start of a declaration."""
    depth = 0
    for index, token in enumerate(tokens):
        if not depth and token.text not in (b"template", b"<"):
            return tokens[index:]
        depth += _angles(token)
    return []


def name_start(source: Source, name: Token) -> int:
    """Return where a name starts, with its scopes."""
    start = name.start
    tokens = statement(source.before(start))
    for token in tokens:
        if token.text == b"~":
            start = token.start
            continue
        if token.text != b"::":
            break
        depth = 0
        for part in tokens:
            depth -= _angles(part)
            start = part.start
            if not depth and part.kind == "name":
                break
    return start


def operand_start(source: Source, offset: int) -> int:
    """Return where the postfix expression that ends at `offset` starts, as in `a.b(c)[d]`."""
    tokens, start, last = before(source, offset), offset, b"."
    for token in tokens:
        wants_operand = last in (b".", b"->", b"::", b"[")
        if token.text == b"]" or (token.text == b")" and wants_operand and last != b"::"):
            token = bracketed(token, tokens)[-1]
        elif _angles(token) < 0 and last in (b"(", b"::") and _is_template(source, token):
            depth = -_angles(token)
            while depth:
                token = next(tokens)
                depth -= _angles(token)
        elif token.kind == "name":
            if token.text in BEFORE_EXPRESSION or not (wants_operand or last in (b"(", b"<")):
                break
        elif token.text not in (b".", b"->", b"::") or wants_operand or last == b"(":
            break
        start, last = token.start, token.text
    return start


def _is_template(source: Source, closing: Token) -> bool:
    """Whether a `>` ends a list of template arguments, and is no comparison."""
    depth = -_angles(closing)
    for token in statement(before(source, closing.start), b"(", b")", b"=", b"&&", b"||", b"?"):
        if not (depth := depth - _angles(token)):
            return True
    return False


def _angles(token: Token) -> int:
    return {b"<": 1, b">": -1, b">>": -2}.get(token.text, 0)
