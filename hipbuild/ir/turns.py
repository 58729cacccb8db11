"""Giving the lanes of a wave their own program counters, where a function needs that.

The code that a hazard spans is copied. The original runs for as long as no hazard's branch really
parts the lanes, which a test before it finds out. The copy is cut at each place where lanes may
have to wait. There a lane notes what it waits for, and goes to hipbuild/warp/scheduler.hip, at
which all lanes are together and which says who goes on.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum

from hipbuild.ir import meetings
from hipbuild.ir.flow import EXIT, reach
from hipbuild.ir.function import Instruction, leading_type, renamed
from hipbuild.ir.hazards import Hazard
from hipbuild.ir.sites import Does, Sites

_PRIVATE = "ptr addrspace(5)"
_SELDOM = '!prof !{!"branch_weights", i32 1, i32 2000}'
# What a lane tells the scheduler, and the answer that it gets.
_STATE = {
    "site": "i32",
    "waits": "i32",
    "mask": "i64",
    "first": "i32",
    "second": "i32",
    "answer": "i64",
}


class WaitsFor(IntEnum):
    """As in scheduler.hip."""

    NOTHING = 0
    BARRIER = 1
    OWN_WARP = 2
    OWN_WAVE = 3
    MEETING = 4


class Region:
    """The blocks to copy, and the branches that lead into the copy, each with its span."""

    def __init__(self, sites: Sites, hazards: Sequence[Hazard]) -> None:
        flow = sites.flow
        self.end = flow.common([hazard.end for hazard in hazards])
        self.guards: dict[str, int] = {}
        for hazard in hazards:
            self.guards[hazard.branch] = max(hazard.span, self.guards.get(hazard.branch, 0))
        while True:
            self.blocks = flow.after(self.guards, [self.end])
            # Lanes that wait at a join would be missing when the copy runs past it.
            enclosing = {
                name: sites.program.wave
                for name in sites.splitting
                if flow.join(name) in self.blocks
                and not flow.arms(name).isdisjoint(self.guards.keys() - {name})
            }
            if enclosing.items() <= self.guards.items():
                break
            self.guards |= enclosing


def rewrite(sites: Sites, hazards: Sequence[Hazard], table: str) -> str:
    """Return the function with its copy, and a constant called `table` that it refers to."""
    return _Writer(sites, Region(sites, hazards), table).with_turns(
        {h.wait.header for h in hazards if h.wait}
    )


def stop(sites: Sites, hazards: Sequence[Hazard], message: str, name: str) -> str:
    """Return the function changed to end its kernel where lanes would have to take turns."""
    return _Writer(sites, Region(sites, hazards), name).with_stop(hazards, message)


class _Writer:
    def __init__(self, sites: Sites, region: Region, name: str) -> None:
        self._sites, self._region, self._name = sites, region, name
        self._function, self._flow = sites.function, sites.flow
        self._wave = sites.program.wave
        self._count = 0
        self._slots: dict[str, str] = {}
        self._blocks = self._without_shared_values()

    def _fresh(self) -> str:
        self._count += 1
        return f"%t.{self._count}"

    def _without_shared_values(self) -> dict[str, list[str]]:
        """Pass values between blocks in memory, so that blocks can be copied and joined freely."""
        function, types = self._function, self._sites.program.module.types
        entry = self._flow.order[0]
        for instruction, block in function.home.items():
            for value in instruction.uses:
                made = function.defined.get(value)
                if (
                    made
                    and function.home[made] != entry
                    and (function.home[made] != block or instruction.opcode == "phi")
                ):
                    self._slots[value] = made.result_type(types)
        shared = set(self._slots)
        handed_on: dict[str, list[tuple[str, str]]] = {}
        for phi in (one for one in function.defined.values() if one.opcode == "phi"):
            self._slots[f"{phi.result}.in"] = leading_type(phi.rest)
            for value, block in phi.incoming:
                handed_on.setdefault(function.tails[block], []).append((f"{phi.result}.in", value))

        def statements(block: str) -> Iterator[str]:
            def loaded(text: str) -> Iterator[str]:
                copies = {
                    value[1:]: self._fresh()[1:]
                    for value in Instruction(text).uses
                    if value in shared
                }
                yield from (self._load(f"%{copy}", f"%{value}") for value, copy in copies.items())
                yield renamed(text, lambda name: copies.get(name, name))

            for one in function.blocks[block]:
                if one is function.blocks[block][-1]:
                    for slot, value in handed_on.get(block, ()):
                        yield from loaded(self._store(slot, value))
                if one.opcode == "phi":
                    yield self._load(one.result, f"{one.result}.in")
                else:
                    yield from loaded(one.text)
                if one.result in shared:
                    yield self._store(one.result, one.result)

        return {block: list(statements(block)) for block in self._flow.order}

    def _load(self, result: str, slot: str) -> str:
        return f"{result} = load {self._slots[slot]}, {_PRIVATE} %slot.{slot[1:]}"

    def _store(self, slot: str, value: str) -> str:
        return f"store {self._slots[slot]} {value}, {_PRIVATE} %slot.{slot[1:]}"

    def _guard(self, block: str, span: int, target: str) -> None:
        """Go to `target` in place of a branch's block, if it parts the lanes of a run of `span`."""
        *loads, branch = self._blocks[block]
        way = Instruction(branch)
        kind = leading_type(way.rest)
        value, parts = way.parts[0].split()[-1], self._fresh()
        wide = f"{parts}.wide = {'bitcast' if kind == 'i64' else 'zext'} {kind} {value} to i64"
        self._blocks[block] = [
            *loads,
            wide,
            f"{parts} = call i1 @hipbuild_parts(i64 {parts}.wide, i32 {span})",
            f"br i1 {parts}, label %{target}, label %{block}.whole, {_SELDOM}",
        ]
        self._blocks[f"{block}.whole"] = [branch]

    def with_stop(self, hazards: Sequence[Hazard], message: str) -> str:
        constants = [_string(self._name, message)]
        for index, hazard in enumerate({hazard.branch: hazard for hazard in hazards}.values()):
            path, line, _ = self._sites.place(hazard.at)
            constants.append(_string(file := f"{self._name}.{index}", path))
            text, where = (
                f"ptr addrspacecast (ptr addrspace(4) {one} to ptr)" for one in (self._name, file)
            )
            self._guard(hazard.branch, hazard.span, f"stop.{index}")
            self._blocks[f"stop.{index}"] = [
                f"call void @__assert_fail({text}, {where}, i32 {line}, {where})"
                + hazard.at.location,
                "unreachable",
            ]
        return "\n".join([self._text(), *constants])

    def with_turns(self, waiting: set[str]) -> str:
        flow, region = self._flow, self._region
        cuts = self._cuts(waiting)
        leaving = [name for name in flow.returns if name in region.blocks] + [region.end] * (
            region.end != EXIT
        )
        places = sorted({*cuts, *region.guards, *leaving}, key=flow.rank.__getitem__)
        numbers = {name: index for index, name in enumerate(places)}
        self._slots |= {f"%{name}": kind for name, kind in _STATE.items()}

        def target(name: str) -> str:
            return f"{name}.wait" if name in cuts or name in leaving else f"{name}.copy"

        def copied(line: str) -> str:
            def new(name: str) -> str:
                is_local = name.startswith("t.") or self._is_in_region(f"%{name}")
                return (
                    target(name)
                    if name in self._function.blocks
                    else f"{name}.copy"
                    if is_local
                    else name
                )

            return renamed(line, new)

        added: dict[str, list[str]] = {}
        for name in flow.order:
            lines = [copied(line) for line in self._blocks[name]] if name in region.blocks else []
            if name in cuts:
                request, lines = self._cut(name, lines)
            else:
                request = [self._store("%waits", str(WaitsFor.NOTHING.value))]
            if name in cuts or name in leaving:
                added[f"{name}.wait"] = [
                    *request,
                    self._store("%site", str(numbers[name])),
                    "br label %turn.end",
                ]
            if lines and name not in leaving:
                added[f"{name}.copy"] = lines
        for name, span in region.guards.items():
            self._guard(name, span, f"{name}.enter")
            start = {"%site": str(numbers[name]), "%waits": str(WaitsFor.NOTHING.value)}
            start |= dict.fromkeys(("%mask", "%first", "%second"), "0")
            added[f"{name}.enter"] = [
                *(self._store(*pair) for pair in start.items()),
                "br label %turn",
            ]
        resumed = {
            number: name if name in leaving else f"{name}.copy" for name, number in numbers.items()
        }
        self._blocks |= added | self._scheduler(resumed)
        return f"{self._text()}\n{self._order(numbers, cuts)}"

    def _is_in_region(self, value: str) -> bool:
        made = self._function.defined.get(value)
        return bool(made and self._function.home[made] in self._region.blocks)

    def _cuts(self, waiting: set[str]) -> set[str]:
        """Return the blocks before which a lane goes to the scheduler."""
        sites, flow = self._sites, self._flow
        cuts = {name for name in self._region.blocks if name in sites.does or name in waiting}
        # Lanes that were together for one collective are so for the next, if nothing came between.
        for name in [name for name in cuts if sites.does.get(name) == {Does.COLLECTIVE}]:
            before = flow.predecessors[name][0]
            is_straight = len(flow.predecessors[name]) == 1 and before in self._region.blocks
            if (
                is_straight
                and sites.does.get(before) == {Does.COLLECTIVE}
                and sites.spans_the_wave(before) >= sites.spans_the_wave(name)
            ):
                cuts.remove(name)
        # A loop that is entered in the middle must be cut at its head too, or it has two entries.
        entries = cuts | self._region.guards.keys()
        return cuts | {
            header
            for header, loop in flow.loops.items()
            if header in self._region.blocks and not entries.isdisjoint(loop)
        }

    def _cut(self, name: str, lines: list[str]) -> tuple[list[str], list[str]]:
        """Return what a lane does before it goes to the scheduler, and what it does afterwards."""
        does = self._sites.does.get(name, set())
        first = self._function.blocks[name][0]
        if first.callee + "(" == meetings.BARRIER:
            return [self._store("%waits", str(WaitsFor.BARRIER.value))], lines[1:]
        if not meetings.read(first):
            is_wide = does and self._sites.spans_the_wave(name)
            waits = (
                WaitsFor.OWN_WAVE if is_wide else WaitsFor.OWN_WARP if does else WaitsFor.NOTHING
            )
            return [self._store("%waits", str(waits.value))], lines
        index = next(index for index, line in enumerate(lines) if meetings.is_marked(line))
        call, step = Instruction(lines[index]), self._fresh()
        meeting = meetings.read(call)
        assert meeting
        operands = [*meeting.operands, "0", "0"]
        request = [
            *lines[:index],
            f"{step}.kind = add i32 {meeting.kind}, {WaitsFor.MEETING.value}",
        ]
        if meeting.operation == "vote":
            request.append(f"{step}.vote = zext i1 {operands[0]} to i32")
            operands[:2] = "0", f"{step}.vote"
        state = {
            "%waits": f"{step}.kind",
            "%mask": meeting.mask,
            "%first": operands[0],
            "%second": operands[1],
        }
        answer = []
        if call.result:
            cast = "bitcast i64 {} to i64" if meeting.operation == "vote" else "trunc i64 {} to i32"
            answer = [self._load(step, "%answer"), f"{call.result} = {cast.format(step)}"]
        return [*request, *(self._store(*pair) for pair in state.items())], [
            *answer,
            *lines[index + 1 :],
        ]

    def _scheduler(self, resumed: dict[int, str]) -> dict[str, list[str]]:
        asked = [name for name in _STATE if name != "answer"]
        widths = [int(meeting.width) for meeting in self._sites.meetings.values() if meeting]
        arguments = [f"{_STATE[name]} %turn.{name}" for name in asked]
        arguments += f"i32 {max(widths, default=32)}", f"i32 {len(resumed)}"
        arguments += f"ptr addrspacecast (ptr addrspace(4) {self._name} to ptr)", "ptr %turn.answer"
        cases = " ".join(f"i32 {number}, label %{name}" for number, name in resumed.items())
        return {
            "turn": [
                *(self._load(f"%turn.{name}", f"%{name}") for name in asked),
                f"%turn.answer = addrspacecast {_PRIVATE} %slot.answer to ptr",
                f"%turn.goes = call i1 @hipbuild_take_turn({', '.join(arguments)})",
                "br i1 %turn.goes, label %turn.go, label %turn.end",
            ],
            "turn.go": [f"switch i32 %turn.site, label %turn.end [ {cases} ]"],
            # Code that does not come back here would be left outside the loop, and run only after
            # every lane had got there. The call keeps the optimiser from making a way round.
            "turn.end": ["call void @llvm.amdgcn.wave.barrier()", "br label %turn"],
        }

    def _order(self, numbers: dict[str, int], cuts: set[str]) -> str:
        """Return a table with a row for each site, of the sites whose lanes may yet come to it."""
        flow, size = self._flow, len(numbers)
        bits = bytearray((size * size + 7) // 8)
        for name in (name for name in cuts if name in self._sites.does):
            around = {header for header, loop in flow.loops.items() if name in loop}

            def before(block: str, around: set[str] = around) -> Iterator[str]:
                rank = flow.rank[block] if block in around else len(flow.order)
                return (
                    one
                    for one in flow.predecessors[block]
                    if flow.rank[one] < rank and one in self._region.blocks
                )

            for other in (reach([name], before) - {name}) & numbers.keys():
                byte, bit = divmod(numbers[name] * size + numbers[other], 8)
                bits[byte] |= 1 << bit
        return _constant(self._name, bits)

    def _text(self) -> str:
        entry, *_ = self._blocks.values()
        entry[:0] = (
            f"%slot.{name[1:]} = alloca {kind}, addrspace(5)" for name, kind in self._slots.items()
        )
        body = (
            line
            for name, lines in self._blocks.items()
            for line in (f"{name}:", *(f"  {one}" for one in lines))
        )
        return "\n".join([self._function.head, *body, "}"])


def _string(name: str, text: str) -> str:
    return _constant(name, text.encode(errors="surrogateescape") + b"\0")


def _constant(name: str, content: bytes | bytearray) -> str:
    escaped = "".join(f"\\{byte:02X}" for byte in content)
    return f'{name} = private addrspace(4) constant [{len(content)} x i8] c"{escaped}"'
