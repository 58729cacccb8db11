"""A function whose blocks share values only through memory, so that they can be copied and
rewired freely. The optimiser turns the memory back into registers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from hipbuild.ir.function import Instruction, leading_type, renamed
from hipbuild.ir.sites import Sites

_ACCESS = re.compile(r"(store|\S+ = load) .* %slot\.(\S+)$")


class Slotted:
    def __init__(self, sites: Sites) -> None:
        self._function, self._flow = function, flow = sites.function, sites.flow
        self._numbers = count()
        self._shared = {
            value
            for instruction, block in function.home.items()
            for value in instruction.uses
            if (made := function.defined.get(value)) and function.home[made] != flow.order[0]
            if function.home[made] != block or instruction.opcode == "phi"
        }
        #: The type of each slot, by its name.
        self.types: dict[str, str] = {}
        # What each block stores for the phis that follow it.
        self._handed_on: dict[str, list[tuple[str, str]]] = {}
        for value, made in function.defined.items():
            if value in self._shared:
                self.types[value[1:]] = made.result_type(sites.program.module.types)
            if made.opcode == "phi":
                self.types[slot := f"{value[1:]}.in"] = leading_type(made.rest)
                for incoming, block in made.incoming:
                    self._handed_on.setdefault(function.tails[block], []).append((slot, incoming))
        self.blocks = {block: list(self._statements(block)) for block in flow.order}

    def _statements(self, block: str) -> Iterator[str]:
        instructions = self._function.blocks[block]
        for instruction in instructions:
            if instruction is instructions[-1]:
                for slot, value in self._handed_on.get(block, ()):
                    yield from self._with_loads(self.store(slot, value))
            if instruction.opcode == "phi":
                yield self.load(instruction.result, f"{instruction.result[1:]}.in")
            else:
                yield from self._with_loads(instruction.text)
            if instruction.result in self._shared:
                yield self.store(instruction.result[1:], instruction.result)

    def _with_loads(self, text: str) -> Iterator[str]:
        copies = {v[1:]: self.fresh() for v in Instruction(text).uses if v in self._shared}
        yield from (self.load(copy, slot) for slot, copy in copies.items())
        yield renamed(text, lambda name: copies[name][1:] if name in copies else name)

    def fresh(self) -> str:
        return f"%t.{next(self._numbers)}"

    def load(self, result: str, slot: str) -> str:
        return f"{result} = load {self.types[slot]}, ptr addrspace(5) %slot.{slot}"

    def store(self, slot: str, value: object) -> str:
        return f"store {self.types[slot]} {value}, ptr addrspace(5) %slot.{slot}"

    def moves(self, pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
        """Yield the statements that copy the second slot of each pair into the first."""
        for target, source in pairs:
            yield self.load(value := self.fresh(), source)
            yield self.store(target, value)

    def needed(self, region: Iterable[str]) -> dict[str, set[str]]:
        """Return for each block the slots that a region changes and that may yet be read."""
        accesses = {name: list(_accesses(lines)) for name, lines in self.blocks.items()}
        changed = {slot for name in region for is_store, slot in accesses[name] if is_store}
        live: dict[str, set[str]] = {name: set() for name in self.blocks}
        pending = dict.fromkeys(self._flow.order)
        while pending:
            name, _ = pending.popitem()
            slots = set().union(*(live[other] for other in self._flow.successors[name]))
            for is_store, slot in reversed(accesses[name]):
                (slots.discard if is_store or slot not in changed else slots.add)(slot)
            if slots != live[name]:
                live[name] = slots
                pending |= dict.fromkeys(self._flow.predecessors[name])
        return live

    def frame(self, live: Sequence[set[str]]) -> Mapping[str, str]:
        """Give each slot a cell to wait in, which it shares with those that never wait with it."""
        cells: dict[str, str] = {}
        for slot in sorted(set().union(*live)):
            taken = {
                cells.get(other) for together in live if slot in together for other in together
            }
            kind = self.types[slot]
            free = (c for c in cells.values() if c not in taken and self.types[c] == kind)
            cells[slot] = next(free, f"cell.{len(cells)}")
            self.types[cells[slot]] = kind
        return cells

    def text(self) -> str:
        entry, *_ = self.blocks.values()
        entry[:0] = (f"%slot.{s} = alloca {kind}, addrspace(5)" for s, kind in self.types.items())
        blocks = ("\n  ".join([f"{name}:", *lines]) for name, lines in self.blocks.items())
        return "\n".join([self._function.head, *blocks, "}"])


def _accesses(lines: Iterable[str]) -> Iterator[tuple[bool, str]]:
    """Yield whether each access of a slot is a store, and the slot."""
    return ((match[1] == "store", match[2]) for match in map(_ACCESS.match, lines) if match)
