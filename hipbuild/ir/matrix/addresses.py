"""Finding out about the address of a tile what the optimiser would about that of a plain load."""

from __future__ import annotations

import re

from hipbuild.ir.flow import reach
from hipbuild.ir.function import Function, leading_type
from hipbuild.ir.matrix.code import Code
from hipbuild.ir.matrix.marks import Tile

SHARED = "ptr addrspace(3)"

_KNOWN = re.compile(r"addrspacecast \(?(ptr addrspace\([13]\))")
_OF_POINTERS = ("getelementptr", "phi", "select", "freeze")


def refined(function: Function, tile: Tile) -> Tile:
    if tile.address_type == "ptr":
        return tile._replace(space=_space(function, tile.address))
    return _without_constants(function, tile)


def offset(code: Code, tile: Tile) -> str:
    """Return the number that a lane offers to others, for a tile whose addresses they exchange."""
    if tile.space != SHARED:
        return tile.address
    pointer = tile.address
    for element, indices in tile.steps:
        pointer = code.pure(f"getelementptr {element}, {SHARED} {pointer}, {indices}")
    return code.cast(pointer, SHARED, "i32", "ptrtoint")


def _without_constants(function: Function, tile: Tile) -> Tile:
    """Move constants into `column`, so that more of the addresses to exchange are the same."""
    address, space, steps, column = tile.address, tile.space, tile.steps, int(tile.column)
    while made := function.defined.get(address):
        is_sum = made.opcode == "add" or (made.opcode == "or" and "disjoint" in made.rest)
        if is_sum and made.parts[1].isdigit():
            address, column = made.operand(0), column + int(made.parts[1])
        elif made.opcode == "ptrtoint" and made.rest.startswith(f"{SHARED} %"):
            address, space = made.operand(0), SHARED
        elif made.opcode == "getelementptr":
            element = leading_type(made.rest)
            indices = ", ".join(part for part in made.parts[2:] if not part.startswith("!"))
            address = made.parts[1].removeprefix(f"{SHARED} ")
            if element == "i8" and (constant := re.fullmatch(r"i\d+ (\d+)", indices)):
                column += int(constant[1])
            else:
                steps = ((element, indices), *steps)
        else:
            break
    return tile._replace(address=address, space=space, steps=steps, column=str(column))


def _space(function: Function, pointer: str) -> str:
    def sources(value: str) -> list[str]:
        if not (made := function.defined.get(value)) or made.opcode not in _OF_POINTERS:
            return []
        if made.opcode == "phi":
            return [earlier for earlier, _ in made.incoming]
        parts = {"getelementptr": made.parts[1:2], "select": made.parts[1:3]}
        return [part.partition("ptr ")[2] for part in parts.get(made.opcode, made.parts[:1])]

    spaces = set()
    for value in reach([pointer], sources):
        if not sources(value):
            made = function.defined.get(value)
            known = _KNOWN.search(made.text if made and made.opcode == "addrspacecast" else value)
            spaces.add(known[1] if known else "ptr")
    return spaces.pop() if len(spaces) == 1 else "ptr"
