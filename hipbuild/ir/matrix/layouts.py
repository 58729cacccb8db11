"""Which lane and register hold each word of a matrix.

A word's place in its matrix is a set of bits: `m0` to `m3` for the row, `n0` to `n3` for the
column, and `k0` to `k2` for its place among the terms of a sum. A layout deals those bits out to
the number of the lane and to that of the register.
"""

from __future__ import annotations

from typing import NamedTuple

#: In place of a bit: the lanes that differ in it hold the same words.
SAME = "-"


class Layout(NamedTuple):
    lanes: tuple[str, ...]
    registers: tuple[str, ...]

    @property
    def size(self) -> int:
        return 1 << len(self.registers)

    def bits_of(self, register: int) -> set[str]:
        return {bit for place, bit in enumerate(self.registers) if register >> place & 1}

    def register_with(self, bits: set[str]) -> int:
        return sum(1 << place for place, bit in enumerate(self.registers) if bit in bits)

    def lane_with(self, bits: set[str]) -> int:
        return sum(1 << place for place, bit in enumerate(self.lanes) if bit in bits)

    def without(self, *bits: str) -> Layout:
        """Return the layout of a smaller matrix."""
        return Layout(
            tuple(SAME if bit in bits else bit for bit in self.lanes),
            tuple(bit for bit in self.registers if bit not in bits),
        )


def layout(lanes: str, registers: str) -> Layout:
    """Each text has the lowest bit first."""
    return Layout(tuple(lanes.split()), tuple(registers.split()))


class Move(NamedTuple):
    """An operand's layout on NVIDIA's hardware and on AMD's."""

    nvidia: Layout
    hardware: Layout

    def without(self, *bits: str) -> Move:
        return Move(self.nvidia.without(*bits), self.hardware.without(*bits))


# The PTX manual's fragments. `n3` tells apart two products that share their A.
A = layout("k0 k1 m0 m1 m2", "m3 k2")
B = layout("k0 k1 n0 n1 n2", "k2 n3")
SUMS = layout("n1 n2 m0 m1 m2", "n0 m3")
