"""Each kind of matrix core: where it wants its operands, and the instructions for a product.

All compute the transposed product, so that a lane holds a row of A and four sums of that row.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from hipbuild.ir.matrix import layouts
from hipbuild.ir.matrix.code import Code, filling, vector
from hipbuild.ir.matrix.layouts import Layout, Move, layout
from hipbuild.rocm.targets import MATRIX_TYPES, MatrixCores


class Number(IntEnum):
    """In the order of hipbuild/ptx/cores.h."""

    OTHER = 0
    F16 = 1
    BF16 = 2
    TF32 = 3
    S8 = 4
    U8 = 5
    F32 = 6
    S32 = 7
    SATURATED = 8
    F64 = 9


class Kind(NamedTuple):
    """The types of a product, and how many words of A and of B each lane has."""

    a: Number
    b: Number
    sums: Number
    a_words: int
    b_words: int

    @property
    def has_8_rows(self) -> bool:
        return self.a_words == 1

    @property
    def is_integer(self) -> bool:
        return self.sums in (Number.S32, Number.SATURATED)


_WHOLE_ROWS = layout("m0 m1 m2 m3 -", "k0 k1 k2")
_SUMS = Move(layouts.SUMS, layout("m0 m1 m2 m3 n2", "n0 n1"))


class Cores:
    #: Whether an instruction has room for two products that share their A.
    takes_pairs = False
    #: Whether it writes the registers of lanes that are not active.
    spans_two_warps = False

    def __init__(self, generation: MatrixCores) -> None:
        self._generation = generation

    def serves(self, kind: Kind) -> bool:
        return {kind.a.name.lower(), kind.b.name.lower()} <= MATRIX_TYPES[self._generation]

    def moves(self, kind: Kind, products: int) -> tuple[Move, Move, Move]:
        """Return the layouts of A, of B for one or two products, and of one product's sums."""
        a, b = self._factors(kind)
        absent = ["k2"] * (kind.b_words == 1) + ["n3"] * (products == 1)
        # Two sums of 16 bits share a word.
        sums = _SUMS.without("n0") if kind.sums == Number.F16 else _SUMS
        return Move(layouts.A, a).without(*absent), Move(layouts.B, b).without(*absent), sums

    def multiply(
        self, code: Code, kind: Kind, a: list[str], b: list[str], c: list[str], is_alone: bool
    ) -> list[str]:
        """All are words in the hardware's layouts. `is_alone` if the wave's other warp may wait."""
        if kind.sums == Number.F16:
            length = 2 * len(c)
            halves, floats = vector(length, "half"), vector(length, "float")
            wide = code.cast(code.join(c, "i32", halves), halves, floats, "fpext")
            as_floats = kind._replace(sums=Number.F32)
            d = self.multiply(code, as_floats, a, b, code.split(wide, floats, length), is_alone)
            narrow = code.cast(code.join(d, "i32", floats), floats, halves, "fptrunc")
            return code.split(narrow, halves, len(c))
        if kind.sums == Number.SATURATED:  # Only the total saturates.
            d = self.multiply(code, kind._replace(sums=Number.S32), a, b, ["0"] * len(c), is_alone)
            both = zip(c, d, strict=True)
            return [code.call("i32", "sadd.sat.i32", f"i32 {x}", f"i32 {y}") for x, y in both]
        return self._accumulate(code, kind, a, b, c, is_alone)

    def _factors(self, kind: Kind) -> tuple[Layout, Layout]:
        raise NotImplementedError

    def _accumulate(
        self, code: Code, kind: Kind, a: list[str], b: list[str], c: list[str], is_alone: bool
    ) -> list[str]:
        raise NotImplementedError


class _Mfma(Cores):
    """Uses the instructions of sixteen 4 by 4 blocks, the only ones that keep two warps apart.

    The larger ones add terms from both halves of the wave, or spread their results over both. Here
    each quad is a block. It takes its columns of B from one of four neighbouring quads.
    """

    spans_two_warps = True

    def _factors(self, kind: Kind) -> tuple[Layout, Layout]:
        return _WHOLE_ROWS, layout("n0 n1 k1 k2 n2", "k0")

    def _accumulate(
        self, code: Code, kind: Kind, a: list[str], b: list[str], c: list[str], is_alone: bool
    ) -> list[str]:
        if is_alone:
            a, b, c = map(code.enter_whole_wave, (a, b, c))
        sums = vector(4, "i32" if kind.is_integer else "float")
        total = code.join(c, "i32", sums)
        columns = list(self._terms(code, kind, b))
        for quad in range(len(a) // 2):
            rows = self._terms(code, kind, a[2 * quad : 2 * quad + 2])
            for (name, column), (_, row) in zip(columns, rows, strict=True):
                controls = "i32 2", f"i32 {quad}", "i32 0"
                total = code.call(
                    sums, f"amdgcn.mfma.{name}", column, row, f"{sums} {total}", *controls
                )
        d = code.split(total, sums, 4)
        return code.leave_whole_wave(d) if is_alone else d

    def _terms(self, code: Code, kind: Kind, words: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yield the instructions that two words need, each with its operand."""
        if kind.a == Number.S8:
            yield from (("i32.4x4x4i8", f"i32 {word}") for word in words)
        elif kind.a == Number.TF32:
            for word in words:
                cut = code.cast(code.pure(f"and i32 {word}, -8192"), "i32", "float")
                yield "f32.4x4x1f32", f"float {cut}"
        elif kind.a == Number.BF16:
            yield "f32.4x4x4bf16.1k", f"<4 x i16> {code.join(words, 'i32', '<4 x i16>')}"
        elif self._generation == MatrixCores.CDNA2:  # It would take subnormal halves for zeros.
            for half in code.split(code.join(words, "i32", "<4 x half>"), "<4 x half>", 4, "half"):
                yield "f32.4x4x1f32", f"float {code.cast(half, 'half', 'float', 'fpext')}"
        else:
            yield "f32.4x4x4f16", f"<4 x half> {code.join(words, 'i32', '<4 x half>')}"


class _Wmma(Cores):
    """A wave is one warp. In gfx11 both its halves hold all terms; in gfx12 they share them."""

    takes_pairs = True

    @property
    def _shares_terms(self) -> bool:
        return self._generation == MatrixCores.RDNA4

    def _factors(self, kind: Kind) -> tuple[Layout, Layout]:
        if not self._shares_terms:
            return _WHOLE_ROWS, layout("n2 n0 n1 n3 -", "k0 k1 k2")
        *own, shared = ["k0", "k1", "k2"][: kind.b_words + 1]
        rest = " ".join(own)
        return layout(f"m0 m1 m2 m3 {shared}", rest), layout(f"n0 n1 n3 n2 {shared}", rest)

    def _accumulate(
        self, code: Code, kind: Kind, a: list[str], b: list[str], c: list[str], is_alone: bool
    ) -> list[str]:
        words = (4 if kind.is_integer else 8) >> self._shares_terms
        element = {Number.F16: "half", Number.BF16: "i16"}.get(kind.a, "i32")
        factor, sums = filling(words, element), vector(8, "i32" if kind.is_integer else "float")
        types = "i32.16x16x16.iu8.v8i32" if kind.is_integer else "f32.16x16x16.{}.v8f32"
        suffix = f"v{factor[1:].split()[0]}{'f16' if element == 'half' else element}"
        name = f"amdgcn.wmma.{types.format(kind.a.name.lower())}.{suffix}"
        total = code.join([*c, *["poison"] * 4][:8], "i32", sums)
        for start in range(0, len(a), words):
            arguments = []
            for number, held in ((kind.b, b), (kind.a, a)):
                padded = [*held[start:], *["0"] * words][:words]
                arguments += [f"i1 {int(number == Number.S8)}"] * kind.is_integer
                arguments.append(f"{factor} {code.join(padded, 'i32', factor)}")
            total = code.call(
                sums, name, *arguments, f"{sums} {total}", *["i1 0"] * kind.is_integer
            )
        return code.split(total, sums, 8)[: len(c)]


def of(generation: MatrixCores) -> Cores:
    is_cdna = generation in (MatrixCores.CDNA2, MatrixCores.CDNA3)
    return _Mfma(generation) if is_cdna else _Wmma(generation)
