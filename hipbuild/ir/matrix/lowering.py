"""Putting the hardware's instructions in the place of the marks.

Each operand is taken in the hardware's layout from where it was made: a product, a load, or a phi
of such. Failing that it is shuffled. Every result is also written in NVIDIA's layout, and that code
is dropped if nothing uses it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hipbuild.ir import text as ir
from hipbuild.ir.flow import Flow
from hipbuild.ir.function import Function, Instruction
from hipbuild.ir.matrix import addresses, doubles, loads, marks, pairs, words
from hipbuild.ir.matrix.code import Code, Writer
from hipbuild.ir.matrix.cores import Cores, Number
from hipbuild.ir.matrix.editing import Edits
from hipbuild.ir.matrix.layouts import Move
from hipbuild.ir.matrix.marks import Product, Tile
from hipbuild.ir.matrix.warps import Warps
from hipbuild.ir.matrix.words import ZERO, Word
from hipbuild.ir.meetings import MATRIX_TAG

#: A matrix's words, in the order of NVIDIA's registers.
Fragment = tuple[Word, ...]

_KEEPS_MEMORY = re.compile(
    r'(?!store|atomicrmw|cmpxchg|fence|call)|fence syncscope\("wavefront|call .*wave\.barrier'
)
# A longer chain of phis is shuffled at its end. This bounds the depth of the recursion.
_MOST_PHIS = 100


def lower(text: str, cores: Cores, wave: int) -> str:
    changes = []
    declarations: list[str] = []
    for definition in ir.definitions(text):
        if MATRIX_TAG in definition.body:
            writer = Writer(wave)
            changes.append((definition, _Lowering(definition, cores, writer).printed()))
            declarations += writer.declarations
    return ir.declaring(ir.replaced(text, changes), *declarations)


class _Lowering:
    def __init__(self, definition: ir.Definition, cores: Cores, writer: Writer) -> None:
        self._function = function = Function(definition, lambda line: False)
        self._cores, self._writer, self._edits = cores, writer, Edits(function, writer)
        self._flow = Flow(function)
        found = {one: mark for one in function.home if (mark := marks.read(one))}
        tiles = {one.result: m for one, m in found.items() if isinstance(m, Tile)}
        self._tiles = {name: addresses.refined(function, tile) for name, tile in tiles.items()}
        products = {one: m for one, m in found.items() if isinstance(m, Product)}
        self._doubles = {one: m for one, m in products.items() if m.kind.a == Number.F64}
        self._products = {one: m for one, m in products.items() if one not in self._doubles}
        self._warps = Warps(function, self._flow, {function.home[one] for one in found})
        #: The registers that hold a fragment in the hardware's layout wherever it is defined.
        self._held: dict[tuple[Fragment, Move], list[str]] = {}
        #: For each phi of sums, those that it chooses between.
        self._choices: dict[tuple[Fragment, Move], list[Fragment]] = {}
        self._sums: dict[Fragment, Move] = {}
        self._shuffled: dict[tuple[Fragment, Move, str], list[str]] = {}

    def printed(self) -> str:
        groups = [[one] for one in self._products]
        if self._cores.takes_pairs:
            groups = list(pairs.find(self._function, self._products))
        for one, product in self._products.items():
            move, sums = self._cores.moves(product.kind, 1)[2], self._results(one)
            self._sums[sums] = move
            self._held[sums, move] = [self._writer.name() for _ in sums]
        for group in groups:
            self._multiply(group)
        for one, product in self._doubles.items():
            code = self._edits.instead_of(one)
            _give(code, one, doubles.multiply(code, product))
        for name, tile in self._tiles.items():
            code = self._edits.instead_of(self._function.defined[name])
            (word,) = loads.load(code, [tile], loads.PLAIN, loads.PLAIN)
            code.define(name, f"bitcast i32 {word} to i32")
        left: set[str] = set()
        for loop in self._flow.loops.values():  # The outer ones come first.
            self._shuffle_after(loop, left)
        return self._edits.printed()

    def _fragment(self, values: Sequence[str]) -> Fragment:
        return tuple(words.origin(self._function, value) for value in values)

    def _results(self, one: Instruction) -> Fragment:
        count = len(self._products[one].c)
        sums = tuple(Word(one.result, marks.structure(count), n) for n in range(count))
        kind = self._products[one].kind
        return sums * (1 + kind.has_8_rows)

    def _multiply(self, group: Sequence[Instruction]) -> None:
        products, block = [self._products[one] for one in group], self._function.home[group[0]]
        kind, code = products[0].kind, self._edits.before(group[0])
        a_move, b_move, move = self._cores.moves(kind, len(group))
        # A product of 8 rows has each row twice.
        copies = 1 + kind.has_8_rows
        a = self._hold(self._fragment(products[0].a) * copies, a_move, code, block)
        b = self._hold(self._fragment([w for p in products for w in p.b]), b_move, code, block)
        given = (self._hold(self._fragment(p.c) * copies, move, code, block) for p in products)
        c = [word for sums in given for word in sums]
        is_alone = self._cores.spans_two_warps and block in self._warps.alone
        d = iter(self._cores.multiply(code, kind, a, b, c, is_alone))
        for one, product in zip(group, products, strict=True):
            self._edits.instead_of(one)
            names = self._held[self._results(one), move]
            held = [code.define(name, f"bitcast i32 {next(d)} to i32") for name in names]
            _give(code, one, code.convert(held, move.hardware, move.nvidia)[: len(product.c)])

    def _hold(
        self, fragment: Fragment, move: Move, code: Code, block: str, depth: int = 0
    ) -> list[str]:
        """Return a fragment in the hardware's layout. `code` is at the end of `block` so far."""
        if set(fragment) == {ZERO}:
            return ["0"] * move.hardware.size
        if held := (
            self._held.get((fragment, move))
            or self._load(fragment, move)
            or self._through_phis(fragment, move, depth)
            or self._shuffled.get((fragment, move, block))
        ):
            return held
        values = [_read(code, word) for word in fragment]
        held = code.convert(values, move.nvidia, move.hardware)
        if not depth:
            self._shuffled[fragment, move, block] = held
        return held

    def _load(self, fragment: Fragment, move: Move) -> list[str] | None:
        """Load a fragment's tiles anew, after the last of them, if memory is still the same."""
        function = self._function
        is_factor = "k0" in move.nvidia.lanes
        if not (is_factor and all(word.value in self._tiles for word in fragment)):
            return None
        tiles = [self._tiles[word.value] for word in fragment]
        made = [function.defined[word.value] for word in fragment]
        forms = {(tile.turned, tile.address_type, tile.space) for tile in tiles}
        if len(forms) > 1 or len({function.home[one] for one in made}) > 1:
            return None
        block = function.blocks[function.home[made[0]]]
        places = [block.index(one) for one in made]
        for one in block[min(places) : max(places)]:
            if not (MATRIX_TAG in one.text or _KEEPS_MEMORY.match(f"{one.opcode} {one.rest}")):
                return None
        code = self._edits.before(block[max(places)])
        self._held[fragment, move] = loads.load(code, tiles, move.nvidia, move.hardware)
        return self._held[fragment, move]

    def _incoming(self, fragment: Fragment) -> list[tuple[Fragment, str]]:
        """If a fragment is a phi that all lanes pass alike, return its values and their blocks."""
        function = self._function
        phis = [one for word in fragment if (one := function.defined.get(word.value))]
        blocks = {function.home[one] for one in phis if one.opcode == "phi"}
        if sum(one.opcode == "phi" for one in phis) < len(fragment) or len(blocks) > 1:
            return []
        if blocks <= self._warps.mixed or not all(words.length(word.kind) for word in fragment):
            return []
        given = [{block: value for value, block in phi.incoming} for phi in phis]
        both = list(zip(given, fragment, strict=True))
        return [
            (tuple(words.origin(function, g[block], w.kind, w.number) for g, w in both), block)
            for _, block in phis[0].incoming
        ]

    def _gains(self, fragment: Fragment, move: Move) -> bool:
        """Whether a phi leads to a fragment that need not be shuffled."""
        seen, pending = {fragment}, [fragment]
        while pending:
            for earlier, _ in self._incoming(pending.pop()):
                if (earlier, move) in self._held or self._load(earlier, move):
                    return True
                pending += {earlier} - seen
                seen.add(earlier)
        return False

    def _through_phis(self, fragment: Fragment, move: Move, depth: int) -> list[str] | None:
        if depth > _MOST_PHIS or not self._gains(fragment, move):
            return None
        function, incoming = self._function, self._incoming(fragment)
        names = [self._writer.name() for _ in range(move.hardware.size)]
        self._held[fragment, move] = names
        self._choices[fragment, move] = [earlier for earlier, _ in incoming]
        held = {}
        for earlier, block in dict.fromkeys(incoming):
            code = self._edits.before(function.blocks[function.tails[block]][-1])
            held[block] = self._hold(earlier, move, code, "", depth + 1)
        home = function.home[function.defined[fragment[0].value]]
        for n, name in enumerate(names):
            ways = ", ".join(f"[ {held[block][n]}, %{block} ]" for _, block in incoming)
            self._edits.add_phi(home, f"{name} = phi i32 {ways}")
        return names

    def _shuffle_after(self, loop: set[str], done: set[str]) -> None:
        """Give the code after a loop its sums from one shuffle, and not from one in each round."""
        function, flow = self._function, self._flow
        exits = [(a, b) for a in loop for b in flow.successors[a] if b not in loop]
        if len(exits) != 1 or exits[0][0] in self._warps.parted:
            return
        places = {word: (sums, move) for sums, move in self._all_sums() for word in sums}
        for made in (one for name in flow.order if name in loop for one in function.blocks[name]):
            users = [u for u in function.users.get(made.result, ()) if function.home[u] not in loop]
            if made in self._products:
                kind = marks.structure(len(self._products[made].c))
            elif made.opcode in ("phi", *words.REPACKING):
                kind = made.result_type({})
            else:
                continue
            held = [words.origin(function, made.result, kind, n) for n in range(words.length(kind))]
            if users and held and made.result not in done and all(w in places for w in held):
                done.add(made.result)
                code, values = self._edits.on_edge(*exits[0]), []
                for word in held:
                    sums, move = places[word]
                    shuffled = code.convert(self._held[sums, move], move.hardware, move.nvidia)
                    values.append(shuffled[sums.index(word)])
                value = code.join(values, "i32", kind)
                for user in users:
                    self._edits.substitute(user, made.result, value)

    def _all_sums(self) -> Iterator[tuple[Fragment, Move]]:
        """Yield the results of products, and the phis that have only such results or zeros.

        Another value may belong to a warp that is not whole, and so could not be shuffled.
        """
        phis = dict(self._choices)
        while impure := [
            (phi, move)
            for (phi, move), choices in phis.items()
            if not all(c in self._sums or (c, move) in phis or set(c) == {ZERO} for c in choices)
        ]:
            phis = {key: choices for key, choices in phis.items() if key not in impure}
        yield from (*self._sums.items(), *phis)


def _give(code: Code, product: Instruction, sums: Sequence[str]) -> None:
    kind = marks.structure(len(sums))
    code.define(product.result, f"freeze {kind} {code.join(sums, 'i32', kind)}")


def _read(code: Code, word: Word) -> str:
    return code.split(word.value, word.kind, words.length(word.kind))[word.number]
