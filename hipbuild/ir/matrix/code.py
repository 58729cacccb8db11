"""Writing instructions on the 32-bit words that lanes hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count

from hipbuild.ir.matrix.layouts import Layout

_SIZES = {"i8": 1, "i16": 2, "half": 2, "i32": 4, "float": 4}
_FOLDED = {"add": int.__add__, "mul": int.__mul__, "xor": int.__xor__}


def vector(length: int, element: str) -> str:
    return f"<{length} x {element}>" if length > 1 else element


def filling(words: int, element: str) -> str:
    """Return the type that fills some words with such elements."""
    return vector(4 * words // _SIZES[element], element)


class Writer:
    """What all the new code of one function shares."""

    def __init__(self, wave: int) -> None:
        self.declarations: dict[str, None] = {}
        self._numbers = count()
        #: For the start of the function: what depends only on the lane.
        self.prologue = Code(self)
        call = self.prologue.call
        self._lane = call("i32", "amdgcn.mbcnt.lo", "i32 -1", "i32 0")
        if wave > 32:
            self._lane = call("i32", "amdgcn.mbcnt.hi", "i32 -1", f"i32 {self._lane}")
        self._wave = wave
        self._of_lane: dict[tuple[int, ...], str] = {}

    def name(self) -> str:
        return f"%v.new.{next(self._numbers)}"

    def has_bit(self, place: int) -> str:
        """Return whether the number of the lane has a bit."""
        code = self.prologue
        return code.pure(f"icmp ne i32 {code.pure(f'and i32 {self._lane}, {1 << place}')}, 0")

    def of_lane(self, weights: Sequence[int], constant: int = 0) -> str:
        """Return the exclusive or of a constant and of the weight of each bit that the lane has."""
        if (key := (constant, *weights)) not in self._of_lane:
            self._of_lane[key] = self._work_out(weights, constant)
        return self._of_lane[key]

    def _work_out(self, weights: Sequence[int], constant: int) -> str:
        code, masks = self.prologue, dict[int, int]()
        for place, weight in enumerate(weights):
            for target in range(weight.bit_length()):
                if weight >> target & 1:
                    masks[target - place] = masks.get(target - place, 0) | 1 << place
        value, used = "0", 0
        for shift, mask in masks.items():
            part = code.pure(f"and i32 {self._lane}, {mask}")
            part = code.pure(f"{'shl' if shift > 0 else 'lshr'} i32 {part}, {abs(shift)}")
            value, used = code.arithmetic("xor", value, part), used | mask << 8 + shift >> 8
        value = code.arithmetic("xor", value, str(constant & used))
        # The compiler makes a sum an instruction's offset, which needs no register.
        return code.arithmetic("add", value, str(constant & ~used))

    def source(self, weights: Sequence[int], constant: int = 0) -> str:
        """Like `of_lane`, but return the address by which a shuffle names that lane of the warp."""
        own_warp = [32] * (self._wave > 32)
        return self.of_lane([4 * weight for weight in (*weights, *own_warp)], 4 * constant)


class Code:
    """Instructions for one place. Each method returns the name of its result."""

    def __init__(self, writer: Writer, location: str = "") -> None:
        self.writer = writer
        self.lines: list[str] = []
        self._location = location
        self._known: dict[str, str] = {}

    def define(self, name: str, instruction: str) -> str:
        self.lines.append(f"{name} = {instruction}{self._location}")
        return name

    def pure(self, instruction: str) -> str:
        """Add an instruction that would give the same again, unless it is there already."""
        if instruction not in self._known:
            self._known[instruction] = self.define(self.writer.name(), instruction)
        return self._known[instruction]

    def call(self, result: str, intrinsic: str, *arguments: str) -> str:
        types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
        self.writer.declarations[f"declare {result} @llvm.{intrinsic}({types})"] = None
        return self.pure(f"call {result} @llvm.{intrinsic}({', '.join(arguments)})")

    def arithmetic(self, operation: str, a: str, b: str, kind: str = "i32") -> str:
        if a.isdigit() and b.isdigit():
            return str(_FOLDED[operation](int(a), int(b)))
        if "0" in (a, b):
            return "0" if operation == "mul" else b if a == "0" else a
        return self.pure(f"{operation} {kind} {a}, {b}")

    def cast(self, value: str, old: str, new: str, operation: str = "bitcast") -> str:
        return value if old == new else self.pure(f"{operation} {old} {value} to {new}")

    def join(self, values: Sequence[str], element: str, kind: str) -> str:
        """Return some values as one of another type."""
        if len(values) == 1:
            return self.cast(values[0], element, kind)
        result, whole = "poison", kind if kind[0] == "{" else vector(len(values), element)
        opcode, before_index = ("insertvalue", "") if kind[0] == "{" else ("insertelement", "i32 ")
        for index, value in enumerate(values):
            result = self.pure(
                f"{opcode} {whole} {result}, {element} {value}, {before_index}{index}"
            )
        return self.cast(result, whole, kind)

    def split(self, value: str, kind: str, length: int, element: str = "i32") -> list[str]:
        """Undo `join`."""
        if kind[0] == "{":
            return [self.pure(f"extractvalue {kind} {value}, {i}") for i in range(length)]
        whole = vector(length, element)
        value = self.cast(value, kind, whole)
        if length == 1:
            return [value]
        return [self.pure(f"extractelement {whole} {value}, i32 {i}") for i in range(length)]

    def select(self, lane_bit: int, unset: str, if_set: str, kind: str = "i32") -> str:
        if unset == if_set:
            return unset
        return self.pure(
            f"select i1 {self.writer.has_bit(lane_bit)}, {kind} {if_set}, {kind} {unset}"
        )

    def shuffle(self, source: str, word: str) -> str:
        return self.call("i32", "amdgcn.ds.bpermute", f"i32 {source}", f"i32 {word}")

    def enter_whole_wave(self, words: Sequence[str]) -> list[str]:
        """From here to `leave_whole_wave` all lanes run, in registers that are set aside for it."""
        return [
            self.call("i32", "amdgcn.set.inactive.i32", f"i32 {w}", "i32 poison") for w in words
        ]

    def leave_whole_wave(self, words: Sequence[str]) -> list[str]:
        kind = vector(len(words), "i32")
        given = f"{kind} {self.join(words, 'i32', kind)}"
        result = self.call(kind, f"amdgcn.strict.wwm.v{len(words)}i32", given)
        return self.split(result, kind, len(words))

    def convert(self, words: Sequence[str], old: Layout, new: Layout) -> list[str]:
        """Move a matrix into another layout, with one shuffle for each register of that.

        A lane offers one word to a shuffle, but those that read it may want different registers.
        So each bit that moves from the registers to the lanes takes a partner that moves the other
        way. Lanes swap their registers by that partner before, and by the bit itself after.
        """
        leaving = [bit for bit in old.registers if bit in new.lanes]
        coming = [bit for bit in new.registers if bit in old.lanes]
        partners = dict(zip(leaving, coming[: len(leaving)], strict=True))
        offered = self._swapped(words, old, {bit: partners[bit] for bit in leaving})
        source = [old.lane_with({partners.get(bit, bit)}) for bit in new.lanes]
        taken = []
        for bits in map(new.bits_of, range(new.size)):
            register = old.register_with(bits | {b for b in leaving if partners[b] in bits})
            lane = self.writer.source(source, old.lane_with(bits))
            taken.append(self.shuffle(lane, offered[register]))
        return self._swapped(taken, new, {partners[bit]: bit for bit in leaving})

    def _swapped(self, words: Sequence[str], layout: Layout, by: Mapping[str, str]) -> list[str]:
        """Swap the registers that differ in each key, in the lanes that have its value."""
        result = list(words)
        for register_bit, lane_bit in by.items():
            other, place = layout.register_with({register_bit}), layout.lanes.index(lane_bit)
            result = [self.select(place, w, result[i ^ other]) for i, w in enumerate(result)]
        return result
