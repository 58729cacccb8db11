"""The branches at which lockstep would keep threads apart that CUDA lets meet.

A wave runs the arms of a branch one after the other, each up to the join. So a lane in one arm can
neither meet a lane in the other, nor wait for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations, product
from typing import NamedTuple

from hipbuild.ir import waits
from hipbuild.ir.divergence import Varies
from hipbuild.ir.flow import EXIT, reach
from hipbuild.ir.function import Instruction
from hipbuild.ir.sites import Sites
from hipbuild.ir.waits import Wait

_WRITES = ("store", "atomicrmw", "cmpxchg")


class Hazard(NamedTuple):
    """If `branch` parts lanes of one run of `span`, they must take turns up to `end`."""

    branch: str
    span: int
    end: str
    at: Instruction
    wait: Wait | None = None


def find(sites: Sites, found_waits: Iterable[Wait]) -> list[Hazard]:
    hazards = [hazard for wait in found_waits for hazard in _of_wait(sites, wait)]
    flow, places = sites.flow, sites.barriers | sites.meetings.keys()
    if places and flow.branches:
        for branch in sites.splitting:
            if not places.isdisjoint(flow.arms(branch)) and not sites.is_from_rocm(
                sites.terminator(branch)
            ):
                hazards += _of_barriers(sites, branch)
                hazards += _of_meetings(sites, branch)
    return hazards


def _of_wait(sites: Sites, wait: Wait) -> Iterator[Hazard]:
    flow = sites.flow
    polled = {sites.function.base(value) for value in wait.poll.uses}

    def writes(roots: Iterable[str], *walls: str) -> list[Instruction]:
        following = sites.instructions(flow.after(roots, {*sites.barriers, *walls}))
        return [
            one for one in following if one.opcode in (*_WRITES, "fence") or _calls_out(sites, one)
        ]

    def signals(write: Instruction) -> bool:
        if write.opcode == "fence":
            return "seq_cst" in write.rest
        is_plain = write.opcode == "store" and not write.rest.startswith(("atomic", "volatile"))
        return not is_plain or sites.function.base(write.operand(1)) in polled

    exits = waits.exits(sites, wait.blocks)
    outside = {way for name in exits for way in flow.successors[name]} - wait.blocks
    may_release = writes(outside) or not sites.function.definition.is_kernel
    branches = [name for name in exits if name in sites.splitting] if may_release else []
    branches += (
        name
        for name in sites.splitting
        if name not in wait.blocks and wait.header in flow.arms(name)
        if any(map(signals, writes(flow.successors[name], wait.header)))
    )
    if branches:
        # Nothing says where a lock is released, but it cannot be handed on across a barrier.
        end = flow.join(*wait.blocks, *branches)
        while end != EXIT and end not in sites.barriers:
            end = flow.join(end)
        yield from (Hazard(name, sites.program.wave, end, wait.poll, wait) for name in branches)


def _calls_out(sites: Sites, instruction: Instruction) -> bool:
    module = sites.program.module
    return instruction.opcode == "call" and any(
        not module.functions[name].is_from_rocm for name in module.targets(instruction.text)
    )


def _of_barriers(sites: Sites, branch: str) -> Iterator[Hazard]:
    flow, barriers = sites.flow, sites.barriers

    def first(blocks: set[str], start: str) -> set[str]:
        return barriers & {start, *(way for name in blocks for way in flow.successors[name])}

    ways = flow.successors[branch]
    nearest = {way: first(flow.after([way], barriers), way) for way in ways}
    directly = {way: first(flow.ahead(way, barriers), way) for way in ways}
    for one, other in permutations(ways, 2):
        inside = sorted(nearest[one] & flow.arms(branch), key=flow.rank.__getitem__)
        is_shared = nearest[one] == nearest[other] == directly[one] == directly[other]
        if inside and not is_shared and (nearest[other] or _leaves_data(sites, other, inside[0])):
            # Lanes that have passed different barriers may stay out of step to the end.
            yield Hazard(branch, sites.program.wave, EXIT, sites.function.blocks[inside[0]][0])
            return


def _leaves_data(sites: Sites, way: str, site: str) -> bool:
    """Whether lanes that go one way write something that the others read after waiting for them."""
    base = sites.function.base
    later = sites.flow.after([site])
    written = sites.instructions(sites.flow.after([way]) - later)
    objects = {base(one.operand(one.opcode == "store")) for one in written if one.opcode in _WRITES}
    return any(
        one.opcode == "load" and base(one.operand(1)) in objects
        for one in sites.instructions(later)
    )


def _of_meetings(sites: Sites, branch: str) -> Iterator[Hazard]:
    flow, join = sites.flow, sites.flow.join(branch)
    inside = _distinct(sites, branch, flow.arms(branch))
    width = max((_width(sites, name) for name in inside), default=0)
    if not inside or (width <= 32 and sites.splitting[branch] < Varies.BY_LANE):
        return
    ways = {way: flow.after([way], [join, branch]) for way in flow.successors[branch]}
    for one, other in permutations(ways, 2):
        theirs = _distinct(sites, branch, ways[other])
        for name in _distinct(sites, branch, ways[one] - ways[other]):
            meeting = sites.meetings[name]
            is_last = join == EXIT and not theirs and meeting and meeting.operation == "sync"
            if any(_may_meet(sites, name, partner) for partner in theirs) or (
                is_last and _leaves_data(sites, other, name)
            ):
                yield Hazard(branch, width, join, sites.function.blocks[name][0])
                return
    yield from _in_sequence(sites, branch, inside, width)


def _in_sequence(sites: Sites, branch: str, inside: list[str], width: int) -> Iterator[Hazard]:
    """Find `if (x == 0) ...; if (x == 1) ...`, written out or as a loop."""
    flow, tested, join = sites.flow, _tested(sites, branch), sites.flow.join(branch)
    # A mask that is computed mostly names just the lanes of its own arm.
    inside = [
        name for name in inside if (meeting := sites.meetings[name]) and meeting.has_fixed_mask
    ]
    loops = [loop for loop in flow.loops.values() if branch in loop and join in loop]
    later = flow.after([join], sites.barriers) if join and inside else set()
    for other in sorted(later & sites.splitting.keys(), key=flow.rank.__getitem__):
        takes_turns = other != branch or (loops and _is_turn(sites, branch, loops[-1]))
        if not takes_turns or tested.isdisjoint(_tested(sites, other)):
            continue
        for name, partner in product(inside, _distinct(sites, other, flow.arms(other))):
            are_alike = other != branch and _way_to(sites, branch, name) == _way_to(
                sites, other, partner
            )
            if _may_meet(sites, name, partner) and not are_alike:
                end = flow.join(branch, other, *(loops[-1] if other == branch else ()))
                yield Hazard(branch, width, end, sites.function.blocks[name][0])
                return


def _way_to(sites: Sites, branch: str, block: str) -> tuple[str, list[bool]]:
    """Return a branch's condition, and for each of its arms whether that holds a block."""
    walls = [branch, sites.flow.join(branch)]
    arms = [block in sites.flow.after([way], walls) for way in sites.flow.successors[branch]]
    return sites.terminator(branch).operand(0), arms


def _tested(sites: Sites, branch: str) -> set[str]:
    """Return the values, of a lane's own, that a branch's condition compares."""
    defined = sites.function.defined

    def operands(value: str) -> list[str]:
        made = defined.get(value)
        is_logic = made and (made.opcode in ("icmp", "fcmp") or made.rest.startswith("i1 "))
        return made.uses if made and is_logic else []

    values = reach(sites.terminator(branch).uses, operands)
    return {value for value in values if sites.divergence.values.get(value) == Varies.BY_LANE}


def _is_turn(sites: Sites, branch: str, loop: set[str]) -> bool:
    """Whether a branch in a loop tests for equality with something that the loop changes."""
    function = sites.function
    test = function.defined.get(sites.terminator(branch).operand(0))
    return bool(
        test
        and test.rest.startswith(("eq ", "ne "))
        and sum(
            function.home[function.defined[v]] in loop for v in test.uses if v in function.defined
        )
        == 1
        and len(test.uses) == 2
    )


def _distinct(sites: Sites, branch: str, blocks: set[str]) -> list[str]:
    """Return one of each sort among some meetings, less those of whichever lanes are there."""
    function, arms = sites.function, sites.flow.arms(branch)

    def operands(value: str) -> list[str]:
        made = function.defined.get(value)
        return made.uses if made and function.home[made] in arms else []

    def is_of_active_lanes(mask: str) -> bool:
        made = (function.defined.get(value) for value in reach([mask], operands))
        return any(
            one
            and function.home[one] in arms
            and one.callee.startswith(("@llvm.amdgcn.ballot", "@llvm.amdgcn.icmp"))
            for one in made
        )

    sorts: dict[object, str] = {}
    for name in sorted(blocks & sites.meetings.keys(), key=sites.flow.rank.__getitem__):
        meeting = sites.meetings[name]
        sort = meeting and meeting[:4]
        if sort not in sorts and not (meeting and is_of_active_lanes(meeting.mask)):
            sorts[sort] = name
    return list(sorts.values())


def _may_meet(sites: Sites, one: str, other: str) -> bool:
    """A call of a function, which has no `Meeting`, may hold any."""
    first, second = sites.meetings[one], sites.meetings[other]
    return not first or not second or first.may_match(second)


def _width(sites: Sites, name: str) -> int:
    meeting = sites.meetings[name]
    return int(meeting.width) if meeting else 32
