"""Loops in which a thread waits for another, such as those of spin locks.

Such a loop reads one address again and again, and can go round although nothing else has moved.
That leaves out a retry of compare-and-swap, which some lane wins each time, a search that moves on,
and a loop that draws tickets for work.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hipbuild.ir.flow import reach
from hipbuild.ir.function import Instruction
from hipbuild.ir.sites import POLL, Does, Sites

_COUNTING = re.compile(r"(volatile )?(add|sub|uinc_wrap|udec_wrap) ")
_COPIES = ("bitcast", "freeze", "ptrtoint", "inttoptr", "zext", "sext", "trunc")
_IMPURE = ("phi", "atomicrmw", "cmpxchg", "call")


class Wait(NamedTuple):
    header: str
    blocks: set[str]
    poll: Instruction


def find(sites: Sites) -> Iterator[Wait]:
    for header, blocks in sites.flow.loops.items():
        loop = _Loop(sites, header, blocks)
        if (poll := loop.deciding_poll()) and loop.can_idle():
            yield Wait(header, blocks, poll)


def exits(sites: Sites, blocks: set[str]) -> list[str]:
    """Return the branches that decide whether a thread stays in a loop."""
    flow = sites.flow
    branches = [name for name in flow.branches if name in blocks]
    leaving = {name for name in branches if flow.leaves(name, blocks)}
    return [name for name in branches if name in leaving or not leaving.isdisjoint(flow.arms(name))]


class _Loop:
    def __init__(self, sites: Sites, header: str, blocks: set[str]) -> None:
        self._sites, self._header, self._blocks = sites, header, blocks
        self._function = sites.function
        self._instructions = list(
            sites.instructions(sorted(blocks, key=sites.flow.rank.__getitem__))
        )
        self._made = {one.result: one for one in self._instructions if one.result}
        self._after_success = cache(self._evaluate)

    def deciding_poll(self) -> Instruction | None:
        """Return a read of a fixed address on which leaving the loop depends."""
        # A fence makes a plain load read memory anew. Barriers have fences of their own.
        has_fence = self._sites.barriers.isdisjoint(self._blocks) and any(
            one.opcode == "fence" and "wavefront" not in one.rest for one in self._instructions
        )
        polls = [
            one
            for one in self._instructions
            if self._is_poll(one) or (has_fence and one.opcode == "load")
            if all(map(self._is_fixed, self._addresses(one))) and not self._is_ticket(one)
        ]
        if not polls:
            return None
        branches = [self._sites.terminator(name) for name in exits(self._sites, self._blocks)]
        if all(map(self._sites.is_from_rocm, branches)):
            return None
        deciding = reach((value for one in branches for value in one.uses), self._sources)
        # Code that was inlined from ROCm's device libraries, such as printf's, has one location.
        places = {one.location for one in branches}
        own = (one for one in polls if "syncscope" not in one.rest or one.location not in places)
        return next((one for one in own if one.result in deciding), None)

    def _is_poll(self, instruction: Instruction) -> bool:
        text = instruction.text
        return bool(POLL.search(text)) or Does.POLL in self._sites.program.does_by_call(text)

    def _addresses(self, poll: Instruction) -> list[str]:
        return poll.uses if poll.opcode == "call" else [poll.operand(poll.opcode == "load")]

    def _is_fixed(self, value: str) -> bool:
        made = (self._made[one] for one in reach([value], self._operands) if one in self._made)
        return not any(one.opcode in _IMPURE and "@llvm." not in one.callee for one in made)

    def _is_ticket(self, poll: Instruction) -> bool:
        if poll.opcode != "atomicrmw" or not _COUNTING.match(poll.rest):
            return False

        def results(value: str) -> Iterator[str]:
            return (
                one.result
                for one in self._function.users.get(value, ())
                if one.result in self._made
            )

        derived = (self._made[value] for value in reach([poll.result], results))
        return any(one.opcode == "getelementptr" for one in derived)

    def _operands(self, value: str) -> list[str]:
        return self._made[value].uses if value in self._made else []

    def _sources(self, value: str) -> Iterator[str]:
        """Yield what a value depends on. A phi also depends on the way that was taken to it."""
        yield from self._operands(value)
        if value in self._made and self._made[value].opcode == "phi":
            flow, block = self._sites.flow, self._function.home[self._made[value]]
            for branch in flow.branches:
                if branch in self._blocks and (
                    flow.join(branch) == block or block in flow.arms(branch)
                ):
                    yield from self._sites.terminator(branch).uses

    def can_idle(self) -> bool:
        """Whether a thread can go round without a barrier, and without having lost a race."""

        def following(block: str) -> list[str]:
            branch = self._sites.terminator(block)
            known = (
                self._after_success(branch.operand(0)) if branch.rest.startswith("i1 ") else None
            )
            ways = (
                branch.successors if known is None else [branch.parts[2 - known].rpartition("%")[2]]
            )
            return [way for way in ways if way in self._blocks]

        return self._header in reach(following(self._header), following, self._sites.barriers)

    def _evaluate(self, value: str) -> bool | None:
        """Return a condition's value if each swap of the value that was last seen has succeeded."""
        if not (made := self._made.get(value)):
            return {"true": True, "false": False}.get(value)
        if made.opcode == "extractvalue" and made.parts[1] == "1":
            return True if self._retried(made.operand(0)) else None
        if made.opcode in ("icmp", "fcmp") and (
            test := re.search(r"\b[ou]?(eq|ne)\b", made.parts[0])
        ):
            sides = [self._original(made.operand(index)) for index in (0, 1)]
            for seen, other in (sides, sides[::-1]):
                swap = self._made.get(seen)
                if (
                    swap
                    and swap.opcode == "extractvalue"
                    and self._retried(swap.operand(0)) == other
                ):
                    return test[1] == "eq"
        if made.opcode not in ("and", "or", "xor", "select") or not re.search(
            r"\bi1 ", made.parts[0]
        ):
            return None
        first, second = (self._after_success(made.operand(index)) for index in (0, 1))
        if made.opcode == "select":
            third = self._after_success(made.operand(2))
            return (second if first else third) if first is not None or second == third else None
        if made.opcode != "xor" and (made.opcode == "or") in (first, second):
            return made.opcode == "or"
        if first is None or second is None:
            return None
        return first != second if made.opcode == "xor" else first

    def _retried(self, value: str) -> str:
        """Return what a compare-and-swap expects, if that is simply what was read before it."""
        swap = self._made.get(value)
        expected = self._original(swap.operand(1)) if swap and swap.opcode == "cmpxchg" else ""
        source = self._made.get(expected)
        return expected if source and source.opcode in ("phi", "load", "extractvalue") else ""

    def _original(self, value: str) -> str:
        while (made := self._function.defined.get(value)) and made.opcode in _COPIES:
            value = made.uses[0] if made.uses else ""
        return value
