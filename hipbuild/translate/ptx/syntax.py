"""The PTX grammar: text in, statements and operands out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_MOST_REGISTERS = 4096  # in one `name<count>`
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = re.compile(r"[A-Za-z_$%][\w$]*", re.ASCII)
_INTEGER = re.compile(
    r"0[xX][0-9a-fA-F]{1,16}U?|0[bB][01]{1,64}U?|0[0-7]{0,22}U?|[1-9][0-9]{0,19}U?"
)
_FLOAT = re.compile(
    r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}"
    r"|(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]+)?"
)
_TOKEN = re.compile(
    rf'{_NAME.pattern}|(?:{_FLOAT.pattern})(?!\w)|\.\w+(?:::\w+)*|\w+|"[^"]*"|<<|>>|[<>=!]=|&&|\|\||\S',
    re.ASCII,
)
_UNARY = {"-", "+", "!", "~"}
_BINARY = {*"+-*/%&|^<>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}


class Untranslatable(Exception):
    """Why a statement is refused. It never leaves this package."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy


class Brace(NamedTuple):
    opens: bool


class Label(NamedTuple):
    name: str


class Registers(NamedTuple):
    """A `.reg` declaration; `length` is that of a vector register, else 1."""

    type: str
    length: int
    names: tuple[str, ...]


class Instruction(NamedTuple):
    """`guard` and `tail` are tokens: those of `@!p`, and those of the operands."""

    guard: tuple[str, ...]
    opcode: str
    modifiers: tuple[str, ...]
    tail: tuple[str, ...]

    @property
    def mnemonic(self) -> str:
        return ".".join((self.opcode, *self.modifiers))


Statement = Brace | Label | Registers | Instruction


class Operand(NamedTuple):
    """Its parts are token lists. `bracket` is `[` for an address, `{` for a vector, else empty."""

    bracket: str
    parts: tuple[tuple[str, ...], ...]


def is_name(token: str) -> bool:
    return token != "%" and _NAME.fullmatch(token) is not None


def is_float(token: str) -> bool:
    return _FLOAT.fullmatch(token) is not None


def is_selector(token: str) -> bool:
    return token[:1] == "." and token[1:2].isalpha()


def integer(token: str) -> int | None:
    """Return the value of an integer literal of up to 64 bits; None for any other token."""
    if not _INTEGER.fullmatch(token):
        return None
    digits = token.rstrip("U")
    value = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    return value if value < 1 << 64 else None


def without_comments(text: str) -> str:
    return _COMMENT.sub(" ", text)


def parse(text: str) -> list[Statement]:
    """Parse the template of an asm statement, where `%%` is `%` and `%=` makes a name unique."""
    text = re.sub("%[%=]", lambda escape: "%" if escape[0] == "%%" else "0", text)
    *complete, rest = _split(tuple(_TOKEN.findall(without_comments(text))), ";")
    statements: list[Statement] = []
    for tokens in complete:
        statements += _statement(_prefixes(tokens, statements))
    if unfinished := _prefixes(rest, statements):
        raise _unreadable(unfinished, "it does not end with a semicolon")
    return statements


def operands(tokens: tuple[str, ...]) -> list[Operand]:
    found = []
    for group in _split(tokens, ",", nested=True) if tokens else ():
        bracket = group[0] if group and group[0] + group[-1] in ("[]", "{}") else ""
        parts = _split(group[1:-1], ",") if bracket else [group]
        if not all(parts):
            raise _unreadable(tokens, "an operand is missing")
        found.append(Operand(bracket, tuple(parts)))
    return found


def check_expression(tokens: tuple[str, ...]) -> None:
    """Accept an integer expression, whose operators mean in PTX what they mean in C."""
    wants_value, depth = True, 0
    for previous, token in zip(("", *tokens), tokens, strict=False):
        if wants_value and (is_name(token) or integer(token) is not None):
            wants_value = False
        elif wants_value and (token in _UNARY or token == "("):
            depth += token == "("
        elif not wants_value and token == ")" and depth:
            depth -= 1
        elif not wants_value and token in _BINARY:
            wants_value = True
        elif not (is_selector(token) and is_name(previous)):
            raise _unreadable(tokens, f"{token} is out of place")
    if wants_value or depth:
        raise _unreadable(tokens, "the expression is incomplete")


def _unreadable(tokens: tuple[str, ...], why: str) -> Untranslatable:
    text = " ".join(tokens[:12]).replace(" .", ".").replace(" ,", ",")
    return Untranslatable(f"cannot read the PTX `{text}`: {why}")


def _split(tokens: tuple[str, ...], mark: str, nested: bool = False) -> list[tuple[str, ...]]:
    groups, start, depth = [], 0, 0
    for index, token in enumerate(tokens):
        if nested:
            depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == mark and not depth:
            groups.append(tokens[start:index])
            start = index + 1
    return [*groups, tokens[start:]]


def _prefixes(tokens: tuple[str, ...], statements: list[Statement]) -> tuple[str, ...]:
    """Move leading braces and labels to `statements`, and return the other tokens."""
    index = 0
    while index < len(tokens):
        if tokens[index] in ("{", "}"):
            statements.append(Brace(tokens[index] == "{"))
            index += 1
        elif is_name(tokens[index]) and tokens[index + 1 : index + 2] == (":",):
            statements.append(Label(tokens[index]))
            index += 2
        else:
            break
    return tokens[index:]


def _statement(tokens: tuple[str, ...]) -> Iterator[Statement]:
    if not tokens or tokens[0] == ".pragma":
        return
    if is_selector(tokens[0]) and tokens[0] != ".reg":
        raise Untranslatable(
            f"the PTX directive {tokens[0]} is not supported", "Declare the object in C++."
        )
    start = (3 if tokens[1:2] == ("!",) else 2) if tokens[0] == "@" else 0
    if start >= len(tokens) or not (tokens[0] == ".reg" or is_name(tokens[start])):
        raise _unreadable(tokens, "an instruction should start here")
    end = start + 1
    while end < len(tokens) and tokens[end][0] == "." and not is_float(tokens[end]):
        end += 1
    modifiers = tuple(token[1:] for token in tokens[start + 1 : end])
    if tokens[0] == ".reg":
        yield _registers(modifiers, tokens[end:])
    else:
        yield Instruction(tokens[1:start], tokens[start], modifiers, tokens[end:])


def _registers(modifiers: tuple[str, ...], tokens: tuple[str, ...]) -> Registers:
    lengths: dict[tuple[str, ...], int] = {(): 1, ("v2",): 2, ("v4",): 4}
    if not modifiers or modifiers[:-1] not in lengths:
        raise _unreadable((".reg", *tokens), "it needs one type")
    names: list[str] = []
    for group in _split(tokens, ","):
        match group:
            case [name] if is_name(name):
                names.append(name)
            case [name, "<", count, ">"] if (
                is_name(name) and 0 < (number := integer(count) or 0) <= _MOST_REGISTERS
            ):
                names += (f"{name}{index}" for index in range(number))
            case _:
                raise _unreadable((".reg", *tokens), "it needs a list of names")
    return Registers(modifiers[-1], lengths[modifiers[:-1]], tuple(names))
