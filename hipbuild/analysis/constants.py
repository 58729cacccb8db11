"""Integer constant expressions in which some names have no known value."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable

Value = int | None

_NUMBER = re.compile(rb"(?:0x([0-9a-f]{1,16})|0([0-7]{1,22})|([1-9][0-9]{0,19}|0))[ul]*")
_OPERATORS: tuple[dict[bytes, Callable[[int, int], Value]], ...] = (
    {b"||": lambda a, b: bool(a or b)},
    {b"&&": lambda a, b: bool(a and b)},
    {b"|": operator.or_},
    {b"^": operator.xor},
    {b"&": operator.and_},
    {b"==": operator.eq, b"!=": operator.ne},
    {b"<": operator.lt, b">": operator.gt, b"<=": operator.le, b">=": operator.ge},
    {
        b"<<": lambda a, b: a << b if 0 <= b < 64 else None,
        b">>": lambda a, b: a >> b if 0 <= b < 64 else None,
    },
    {b"+": operator.add, b"-": operator.sub},
    {
        b"*": operator.mul,
        b"/": lambda a, b: a // b if a >= 0 and b > 0 else None,
        b"%": lambda a, b: a % b if a >= 0 and b > 0 else None,
    },
)
_RANKS = {symbol: rank for rank, level in enumerate(_OPERATORS) for symbol in level}
_PREFIXES: dict[bytes, Callable[[int], int]] = {
    b"!": operator.not_,
    b"-": operator.neg,
    b"+": operator.pos,
    b"~": operator.invert,
}

# Is given a name, and the text in its brackets if it is called, as `sizeof` and `defined` are.
Lookup = Callable[[bytes, bytes | None], Value]


def evaluate(words: Iterable[bytes], lookup: Lookup) -> Value:
    """Return the value of some tokens; None if it is unknown, or if they are no expression."""
    parser = _Parser(words, lookup)
    try:
        value = parser.expression()
    except (SyntaxError, RecursionError):
        return None
    return None if parser.pending else value


class _Parser:
    def __init__(self, words: Iterable[bytes], lookup: Lookup) -> None:
        self.pending = list(words)[::-1]
        self._lookup = lookup

    def expression(self, lowest: int = 0) -> Value:
        left = self._operand()
        while self.pending and (rank := _RANKS.get(self.pending[-1], -1)) >= lowest:
            symbol = self._take()
            right = self.expression(rank + 1)
            if left is not None and right is not None:
                left = _OPERATORS[rank][symbol](left, right)
                left = None if left is None or left.bit_length() > 64 else left
            elif symbol == b"&&" and 0 in (left, right):
                left = 0
            else:
                left = 1 if symbol == b"||" and (left or right) else None
        return left

    def _operand(self) -> Value:
        word = self._take()
        if word in _PREFIXES:
            value = self._operand()
            return None if value is None else _PREFIXES[word](value)
        if word == b"(":
            value = self.expression()
            if self._take() != b")":
                raise SyntaxError
            return value
        if number := _NUMBER.fullmatch(word.lower().replace(b"'", b"")):
            group = number.lastindex or 0
            return int(number[group], (16, 8, 10)[group - 1])
        if self.pending[-1:] == [b"("]:
            return self._lookup(word, self._arguments())
        return self._lookup(word, self._take() if word == b"defined" else None)

    def _arguments(self) -> bytes:
        words = [self._take()]
        depth = 1
        while depth:
            words.append(self._take())
            depth += (words[-1] == b"(") - (words[-1] == b")")
        return b"".join(words[1:-1])

    def _take(self) -> bytes:
        if not self.pending:
            raise SyntaxError
        return self.pending.pop()
