"""Loading tiles from memory straight into any layout, which saves moving them between lanes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile

from hipbuild.ir.matrix import addresses
from hipbuild.ir.matrix.addresses import SHARED
from hipbuild.ir.matrix.code import Code, vector
from hipbuild.ir.matrix.layouts import Layout, layout
from hipbuild.ir.matrix.marks import Tile

#: That of one tile, as NVIDIA loads it.
PLAIN = layout("k0 k1 m0 m1 m2", "")


def load(code: Code, tiles: Sequence[Tile], nvidia: Layout, wanted: Layout) -> list[str]:
    """Return the words of a matrix whose registers in NVIDIA's layout would be these tiles."""
    word_bits, line_bits = nvidia.lanes[:2], nvidia.lanes[2:]
    turned = tiles[0].turned
    # Words that are neighbours both in memory and in registers are loaded as one.
    pairs = zip(wanted.registers, word_bits, strict=False)
    run = 1 if turned else 1 << len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    words = []
    for register in range(0, wanted.size, run):
        place = _Place(code, tiles, nvidia, wanted, wanted.bits_of(register))
        if turned:
            count, element = 4 // turned, f"i{8 * turned}"
            rows, columns = _weights(word_bits, count), _weights(line_bits, turned)
            parts = [place.read(element, turned, rows, columns, row) for row in range(count)]
            words.append(code.join(parts, element, "i32"))
        else:
            kind = vector(run, "i32")
            whole = place.read(kind, 4 * run, _weights(line_bits, 1), _weights(word_bits, 4))
            words += code.split(whole, kind, run)
    return words


def _weights(bits: Sequence[str], unit: int) -> dict[str, int]:
    return {bit: unit << place for place, bit in enumerate(bits)}


class _Place:
    """Where each lane finds the word for one of its registers, which has the bits `fixed`."""

    def __init__(
        self, code: Code, tiles: Sequence[Tile], nvidia: Layout, wanted: Layout, fixed: set[str]
    ) -> None:
        self._code, self._tiles, self._fixed = code, tiles, fixed
        self._nvidia, self._lanes = nvidia, wanted.lanes

    def read(
        self, kind: str, size: int, rows: dict[str, int], columns: dict[str, int], row: int = 0
    ) -> str:
        """`rows` and `columns` say how far each bit leads from the start of a tile."""
        row += sum(rows.get(bit, 0) for bit in self._fixed)
        column = sum(columns.get(bit, 0) for bit in self._fixed)
        own_rows = [rows.get(bit, 0) for bit in self._lanes]
        own_column = self._code.writer.of_lane([columns.get(bit, 0) for bit in self._lanes])
        find = self._exchanged if self._tiles[0].address_type == "i32" else self._strided
        space, pointer = find(own_rows, row, own_column)
        # A constant comes last, so that it becomes the instruction's offset.
        pointer = self._moved(space, pointer, f"i32 {column}")
        return self._code.pure(f"load {kind}, {space} {pointer}, align {size}")

    def _exchanged(self, own_rows: list[int], row: int, own_column: str) -> tuple[str, str]:
        """Return the type and value of a pointer into a row whose address another lane has."""
        code = self._code
        first = code.arithmetic("mul", self._pick(lambda tile: tile.row), "4")
        source = code.arithmetic("add", code.writer.source(own_rows), first)
        source = code.arithmetic("add", source, str(4 * row))
        address = self._pick(lambda tile: code.shuffle(source, addresses.offset(code, tile)))
        pointer = code.cast(address, "i32", SHARED, "inttoptr")
        for across in own_column, self._pick(lambda tile: tile.column):
            pointer = self._moved(SHARED, pointer, f"i32 {across}")
        return SHARED, pointer

    def _strided(self, own_rows: list[int], row: int, own_column: str) -> tuple[str, str]:
        """Likewise for a matrix whose start all lanes have. Loops seldom change the offset."""
        code, space = self._code, self._tiles[0].space
        pointer, index = self._pick(lambda tile: tile.address, "ptr"), "i64"
        if space == SHARED:  # A generic address of shared memory ends in its offset.
            pointer, index = code.cast(pointer, "ptr", "i32", "ptrtoint"), "i32"
            pointer = code.cast(pointer, "i32", SHARED, "inttoptr")
        else:
            pointer = code.cast(pointer, "ptr", space, "addrspacecast")
        down = code.arithmetic("add", code.writer.of_lane(own_rows), self._pick(lambda t: t.row))
        across = code.arithmetic("add", own_column, self._pick(lambda tile: tile.column))
        down, across, stride = (
            value if value.isdigit() else code.cast(value, "i32", index, "zext")
            for value in (down, across, self._pick(lambda tile: tile.stride))
        )
        offset = code.arithmetic("add", code.arithmetic("mul", down, stride, index), across, index)
        for part in offset, code.arithmetic("mul", str(row), stride, index):
            pointer = self._moved(space, pointer, f"{index} {part}")
        return space, pointer

    def _moved(self, kind: str, pointer: str, offset: str) -> str:
        if offset.endswith(" 0"):
            return pointer
        return self._code.pure(f"getelementptr i8, {kind} {pointer}, {offset}")

    def _pick(self, fact: Callable[[Tile], str], kind: str = "i32") -> str:
        """Return, in each lane, a fact about the tile that its word is in."""

        def among(bits: set[str], undecided: Sequence[str]) -> str:
            if not undecided:
                return fact(self._tiles[self._nvidia.register_with(bits)])
            bit, *rest = undecided
            both = among(bits, rest), among(bits | {bit}, rest)
            return self._code.select(self._lanes.index(bit), *both, kind)

        return among(self._fixed, [bit for bit in self._nvidia.registers if bit in self._lanes])
