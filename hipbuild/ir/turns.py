"""Giving the lanes of a wave their own program counters, where a function needs that.

The region that its hazards span is copied. The original runs for as long as no hazard's branch
really parts the lanes, which a test before it finds out. The copy is cut at each place where lanes
may have to wait. There a lane notes what it waits for, and goes to hipbuild/warp/scheduler.hip, at
which all lanes are together and which says who goes on.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hipbuild.ir import meetings
from hipbuild.ir.function import Instruction, leading_type, renamed
from hipbuild.ir.hazards import Hazard
from hipbuild.ir.region import Region
from hipbuild.ir.sites import Sites
from hipbuild.ir.slots import Slotted

# What a lane waits for, as in scheduler.hip.
_NOTHING, _BARRIER, _OWN_WARP, _OWN_WAVE, _MEETING = range(5)
# What a lane tells the scheduler.
_REQUEST = {"site": "i32", "waits": "i32", "mask": "i64", "first": "i32", "second": "i32"}
_SELDOM = '!prof !{!"branch_weights", i32 1, i32 2000}'


def rewrite(sites: Sites, hazards: Sequence[Hazard], table: str) -> str:
    """Return the function with its copy, and a constant called `table` that it refers to."""
    region = Region(sites, hazards)
    return f"{_Copier(sites, region).text(table)}\n{_constant(table, region.order())}"


def stop(sites: Sites, hazards: Sequence[Hazard], message: str, name: str) -> str:
    """Return the function changed to end its kernel where lanes would have to take turns."""
    code, constants = Slotted(sites), [_string(name, message)]
    for index, hazard in enumerate({hazard.branch: hazard for hazard in hazards}.values()):
        path, line, _ = sites.place(hazard.at)
        constants.append(_string(file := f"{name}.{index}", path))
        _guard(code, hazard.branch, hazard.span, f"stop.{index}")
        given = f"{_pointer(name)}, {_pointer(file)}, i32 {line}, {_pointer(file)}"
        call = f"call void @__assert_fail({given}){hazard.at.location}"
        code.blocks[f"stop.{index}"] = [call, "unreachable"]
    return "\n".join([code.text(), *constants])


def _guard(code: Slotted, block: str, span: int, target: str) -> None:
    """Go to `target` in place of taking a branch, if it would part the lanes of a run of `span`."""
    *loads, branch = code.blocks[block]
    way = Instruction(branch)
    kind, value, parts = leading_type(way.rest), way.parts[0].split()[-1], code.fresh()
    code.blocks[f"{block}.whole"] = [branch]
    code.blocks[block] = [
        *loads,
        f"{parts}.way = {'bitcast' if kind == 'i64' else 'zext'} {kind} {value} to i64",
        f"{parts} = call i1 @hipbuild_parts(i64 {parts}.way, i32 {span})",
        f"br i1 {parts}, label %{target}, label %{block}.whole, {_SELDOM}",
    ]


class _Copier:
    def __init__(self, sites: Sites, region: Region) -> None:
        self._sites, self._region = sites, region
        self._code = code = Slotted(sites)
        self._live = code.needed(region.blocks)
        # With a slot of its own for every value, the back end takes quadratic time.
        self._cells = code.frame([self._live[name] for name in region.numbers])
        code.types |= _REQUEST | {"answer": "i64"}

    def text(self, table: str) -> str:
        code, region = self._code, self._region
        added: dict[str, list[str]] = {}
        for name in self._sites.flow.order:
            request: list[str] = [code.store("waits", _NOTHING)]
            if name in region.blocks and name not in region.exits:
                lines = [renamed(line, self._in_copy) for line in code.blocks[name]]
                if name in region.cuts:
                    request, lines = self._cut(name, lines)
                added[f"{name}.copy"] = lines
            if name in region.cuts or name in region.exits:
                added[f"{name}.wait"] = [*request, *self._suspend(name), "br label %turn.end"]
            if name in region.numbers:
                restore = code.moves((slot, self._cells[slot]) for slot in sorted(self._live[name]))
                resumed = name if name in region.exits else f"{name}.copy"
                added[f"{name}.resume"] = [*restore, f"br label %{resumed}"]
        for name, span in region.guards.items():
            _guard(code, name, span, f"{name}.enter")
            nothing = (code.store(part, 0) for part in _REQUEST)
            added[f"{name}.enter"] = [*nothing, *self._suspend(name), "br label %turn"]
        code.blocks |= added | self._scheduler(table)
        return code.text()

    def _in_copy(self, name: str) -> str:
        function, region = self._sites.function, self._region
        if name in function.blocks:
            return f"{name}.wait" if name in region.cuts or name in region.exits else f"{name}.copy"
        made = function.defined.get(f"%{name}")
        is_copied = name.startswith("t.") or (made and function.home[made] in region.blocks)
        return f"{name}.copy" if is_copied else name

    def _suspend(self, name: str) -> Iterator[str]:
        code = self._code
        saved = {self._cells[slot]: slot for slot in sorted(self._live[name])}
        yield from code.moves(saved.items())
        unused = (cell for cell in dict.fromkeys(self._cells.values()) if cell not in saved)
        yield from (code.store(cell, "poison") for cell in unused)
        yield code.store("site", self._region.numbers[name])

    def _cut(self, name: str, lines: list[str]) -> tuple[list[str], list[str]]:
        """Return what a lane does before it goes to the scheduler, and what it does afterwards."""
        code, first = self._code, self._sites.function.blocks[name][0]
        if f"{first.callee}(" == meetings.BARRIER:
            return [code.store("waits", _BARRIER)], lines[1:]
        if name not in self._sites.does:
            return [code.store("waits", _NOTHING)], lines
        if not meetings.is_marked(first.text):
            waits = _OWN_WAVE if self._sites.spans_the_wave(name) else _OWN_WARP
            return [code.store("waits", waits)], lines
        index = next(index for index, line in enumerate(lines) if meetings.is_marked(line))
        request, answer = self._meet(Instruction(lines[index]))
        return [*lines[:index], *request], [*answer, *lines[index + 1 :]]

    def _meet(self, call: Instruction) -> tuple[list[str], list[str]]:
        """Return the statements that put a meeting to the scheduler, and those that read back."""
        code, step, meeting = self._code, self._code.fresh(), meetings.read(call)
        assert meeting
        first, second, *_ = *meeting.operands, "0", "0"
        request, narrow = (
            [f"{step}.kind = add i32 {meeting.kind}, {_MEETING}"],
            "trunc i64 {} to i32",
        )
        if meeting.operation == "vote":
            request.append(f"{step}.vote = zext i1 {first} to i32")
            first, second, narrow = "0", f"{step}.vote", "bitcast i64 {} to i64"
        state = {"waits": f"{step}.kind", "mask": meeting.mask, "first": first, "second": second}
        request += (code.store(*pair) for pair in state.items())
        answer = [code.load(step, "answer"), f"{call.result} = {narrow.format(step)}"]
        return request, answer if call.result else []

    def _scheduler(self, table: str) -> dict[str, list[str]]:
        numbers = self._region.numbers
        widths = [int(meeting.width) for meeting in self._sites.meetings.values() if meeting]
        given = [f"{kind} %turn.{name}" for name, kind in _REQUEST.items()]
        given += f"i32 {max(widths, default=32)}", f"i32 {len(numbers)}", _pointer(table)
        cases = " ".join(f"i32 {number}, label %{name}.resume" for name, number in numbers.items())
        return {
            "turn": [
                *(self._code.load(f"%turn.{name}", name) for name in _REQUEST),
                "%turn.answer = addrspacecast ptr addrspace(5) %slot.answer to ptr",
                f"%turn.goes = call i1 @hipbuild_take_turn({', '.join(given)}, ptr %turn.answer)",
                "br i1 %turn.goes, label %turn.go, label %turn.end",
            ],
            "turn.go": [f"switch i32 %turn.site, label %turn.end [ {cases} ]"],
            # Code that does not come back here would be left outside the loop, and run only after
            # every lane had got there. The call keeps the optimiser from making a way round.
            "turn.end": ["call void @llvm.amdgcn.wave.barrier()", "br label %turn"],
        }


def _pointer(constant: str) -> str:
    return f"ptr addrspacecast (ptr addrspace(4) {constant} to ptr)"


def _string(name: str, text: str) -> str:
    return _constant(name, text.encode(errors="surrogateescape") + b"\0")


def _constant(name: str, content: bytes) -> str:
    escaped = "".join(f"\\{byte:02X}" for byte in content)
    return f'{name} = private addrspace(4) constant [{len(content)} x i8] c"{escaped}"'
