"""Following a word of 32 bits back through the instructions that only repack it."""

from __future__ import annotations

import re
from typing import NamedTuple

from hipbuild.ir import text as ir
from hipbuild.ir.function import Function, Instruction, leading_type

REPACKING = (
    "bitcast",
    "freeze",
    "extractvalue",
    "extractelement",
    "insertelement",
    "shufflevector",
)

_BITS = {"i8": 8, "i16": 16, "half": 16, "bfloat": 16, "i32": 32, "float": 32, "i64": 64}
_ZEROS = ("0", "0.000000e+00", "zeroinitializer", "poison", "undef")
_PRODUCT = re.compile(r"\{ i32(, i32)+ \}")
_OF_WORDS = re.compile(r"<\d+ x (i32|float)>")


class Word(NamedTuple):
    """One of the words of a value of type `kind`."""

    value: str
    kind: str
    number: int


ZERO = Word("0", "i32", 0)


def length(kind: str) -> int:
    """Return how many words a number, a vector or a product has, and 0 for anything else."""
    if _PRODUCT.fullmatch(kind):
        return kind.count("i32")
    count, _, element = kind.strip("<>").rpartition(" x ")
    bits = int(count) * _BITS.get(element, 0) if count.isdigit() else _BITS.get(kind, 0)
    return 0 if bits % 32 else bits // 32


def origin(function: Function, value: str, kind: str = "i32", number: int = 0) -> Word:
    word = Word(value, kind, number)
    while (made := function.defined.get(word.value)) and (earlier := _before(made, word.number)):
        word = earlier
    return ZERO if word.value in _ZEROS else word


def _before(made: Instruction, number: int) -> Word | None:
    if made.opcode not in REPACKING:
        return None
    first = _word(made.parts[0].partition(" to ")[0], number)
    if made.opcode in ("bitcast", "freeze"):
        return first if length(first.kind) else None
    if made.opcode == "extractvalue":
        return first._replace(number=int(made.parts[1])) if length(first.kind) else None
    if not _OF_WORDS.fullmatch(first.kind):
        return None
    if made.opcode == "shufflevector":
        mask = ir.split(_word(made.parts[2], 0).value.strip("<>"))
        index = mask[number].split()[-1] if len(mask) > 1 else ""
        if not index.isdigit():
            return None
        which, number = divmod(int(index), length(first.kind))
        return _word(made.parts[which], number)
    if not (index := made.operand(1 if made.opcode == "extractelement" else 2)).isdigit():
        return None
    if made.opcode == "extractelement":
        return first._replace(number=int(index))
    return _word(made.parts[1], 0) if int(index) == number else first


def _word(operand: str, number: int) -> Word:
    kind = leading_type(operand)
    return Word(operand.partition(kind)[2].strip(), kind, number)
