"""Finding products of 8 columns that share their A, for instructions that have 16."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hipbuild.ir.function import Function, Instruction
from hipbuild.ir.matrix import words
from hipbuild.ir.matrix.marks import Product

# How many instructions the first of a pair may be put off for, which keeps its operands alive.
_FARTHEST = 1000


def find(
    function: Function, products: Mapping[Instruction, Product]
) -> Iterator[list[Instruction]]:
    """Yield the products singly or in pairs, in order. A pair's first is moved to its second."""
    for block in function.blocks.values():
        waiting: dict[object, Instruction] = {}
        seconds: dict[Instruction, Instruction] = {}
        for one in [one for one in block if one in products]:
            key = products[one].kind, *(words.origin(function, word) for word in products[one].a)
            if (first := waiting.pop(key, None)) and _put_off(block, first, one):
                seconds[first] = one
            else:
                waiting[key] = one
        paired = set(seconds.values())
        for one in block:
            if one in products and one not in paired:
                yield [one, seconds[one]] if one in seconds else [one]


def _put_off(block: list[Instruction], first: Instruction, second: Instruction) -> bool:
    """Move a product to just before another, and what repacks its results to just after."""
    start, end = block.index(first), block.index(second)
    if end - start > _FARTHEST:
        return False
    results, passed, moved = {first.result}, [], []
    for one in block[start + 1 : end + 1]:
        if results.isdisjoint(one.uses):
            passed.append(one)
        elif one.opcode in words.REPACKING:
            results.add(one.result)
            moved.append(one)
        else:
            return False
    block[start : end + 1] = [*passed[:-1], first, second, *moved]
    return True
