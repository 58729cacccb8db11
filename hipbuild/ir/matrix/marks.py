"""Products and loads of matrices, as opaque instructions.

hipbuild/ptx/cores.h sends them through three function templates, whose bodies suit any GPU. Where
the target has matrix cores they become inline assembly, which is never assembled.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from hipbuild.ir import text as ir
from hipbuild.ir.function import Instruction, leading_type
from hipbuild.ir.matrix.cores import Cores, Kind, Number
from hipbuild.ir.meetings import MATRIX_TAG

_TEMPLATE = re.compile(r"_ZN8hipbuild3ptx5cores\d+(\w+?)I((?:Li\d+E)+)")
_MARK = re.compile(rf'asm "\.error \\22{MATRIX_TAG}(\w+) ([\d ]+)\\22", "[^"]*"\(')
_ATTRIBUTES = re.compile(r"(?:(?:noundef|nonnull|align \d+|(?:range|deref)\w*\([^)]*\)) )*")


class Product(NamedTuple):
    """The operands are values of 32 bits, and its result is a structure like `c`."""

    kind: Kind
    a: list[str]
    b: list[str]
    c: list[str]


class Tile(NamedTuple):
    """A load of 8 lines of 4 words, of which each lane gets one word.

    If the lines are the columns in memory, `turned` is the size of an element in bytes.
    """

    turned: int
    #: `ptr`, where lanes agree on the matrix's start. Or `i32`, where each has a row's address.
    address_type: str
    address: str
    #: The first row; or the lane that has its address.
    row: str
    #: These two are in bytes.
    stride: str
    column: str
    #: The type of pointer that a `ptr` may be cast to, or that an `i32` is made from.
    space: str = "ptr"
    #: The element type and the indices of each `getelementptr` that leads on from the latter.
    steps: tuple[tuple[str, str], ...] = ()


def mark(text: str, cores: Cores) -> str:
    changes = []
    for function in ir.definitions(text):
        if match := _TEMPLATE.match(function.name):
            numbers = [int(number) for number in re.findall(r"\d+", match[2])]
            parts = ir.arguments(function.head, function.name)
            given = [f"{leading_type(part)} {part.split()[-1]}" for part in parts]
            label = " ".join([match[1], *map(str, numbers)])
            if match[1] != "product":
                body = f"%word = {_call('i32', label, given, 'readonly')}\nret i32 %word"
            elif cores.serves(kind := _kind(numbers)):
                body = _product(label, kind, given)
            else:
                continue
            # Without a location of its own, the call takes that of the place it is inlined at.
            head = re.sub(r" !dbg !\d+", "", function.head)
            changes.append((function, f"{head}\n{body}\n}}"))
    return ir.replaced(text, changes)


def structure(words: int) -> str:
    return f"{{ {', '.join(['i32'] * words)} }}"


def _kind(numbers: list[int]) -> Kind:
    a, b, sums, a_words, b_words = numbers
    return Kind(Number(a), Number(b), Number(sums), a_words, b_words)


def _sum_words(kind: Kind) -> int:
    return 2 if kind.sums == Number.F16 or kind.has_8_rows else 4


def _call(result: str, label: str, operands: list[str], memory: str) -> str:
    constraints = ",".join(["=v"] * result.count("i32") + ["v"] * len(operands))
    return (
        f'call {result} asm ".error \\22{MATRIX_TAG}{label}\\22", "{constraints}"'
        f"({', '.join(operands)}) convergent {memory} nounwind willreturn"
    )


def _product(label: str, kind: Kind, vectors: list[str]) -> str:
    """The function takes and gives vectors of four words, of which it may use fewer."""
    sums = _sum_words(kind)
    used = zip(vectors[:3], (kind.a_words, kind.b_words, sums), strict=True)
    elements = [f"{given}, i32 {index}" for given, count in used for index in range(count)]
    lines = [f"%in{n} = extractelement {element}" for n, element in enumerate(elements)]
    operands = [f"i32 %in{n}" for n in range(len(elements))]
    lines.append(f"%all = {_call(structure(sums), label, operands, 'readnone')}")
    result = "zeroinitializer"
    for n in range(sums):
        lines.append(f"%sum{n} = extractvalue {structure(sums)} %all, {n}")
        lines.append(f"%out{n} = insertelement <4 x i32> {result}, i32 %sum{n}, i32 {n}")
        result = f"%out{n}"
    return "\n".join([*lines, f"ret <4 x i32> {result}"])


def read(instruction: Instruction) -> Product | Tile | None:
    if instruction.opcode != "call" or not (match := _MARK.search(instruction.text)):
        return None
    numbers = [int(number) for number in match[2].split()]
    parts = ir.split(instruction.text[match.end() :])
    operands = [_ATTRIBUTES.sub("", part.partition(" ")[2], count=1) for part in parts]
    if match[1] != "product":
        address, row, stride, column = [*operands, "0", "0"][:4]
        return Tile(numbers[0], parts[0].split()[0], address, row, stride, column)
    kind = _kind(numbers)
    b_start, c_start = kind.a_words, kind.a_words + kind.b_words
    return Product(kind, operands[:b_start], operands[b_start:c_start], operands[c_start:])
