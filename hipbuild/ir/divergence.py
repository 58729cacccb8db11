"""Which branches may send the lanes of one wave different ways.

It errs towards divergence, which costs only a test at run time. The one assumption is that the
rows of a block are whole warps, where code divides `threadIdx.x` by 32.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum

from hipbuild.ir import meetings
from hipbuild.ir.flow import Flow, reach
from hipbuild.ir.function import Function, Instruction, leading_type


class Varies(IntEnum):
    NEVER = 0
    BY_WARP = 1
    BY_LANE = 2


_THREAD = re.compile(r"@llvm\.amdgcn\.(workitem\.id\.x\(|mbcnt\.\w+\(i32 -1,)")
_SAME_FOR_ALL = re.compile(r"@llvm\.amdgcn\.(ballot|[if]cmp|read(first)?lane)")
_OWN_TO_EACH = re.compile(
    r"@llvm\.amdgcn\.(workitem|mbcnt|ds\.|(update|mov)\.dpp|perml|mfma|wmma|atomic|.*buffer)"
    r"|(?!@llvm\.)."
)
# Memory in which one address means one value: all but private memory, which `ptr` may point to.
_COMMON_MEMORY = re.compile(r"ptr addrspace\([134]\)")


class Divergence:
    """How far each branch varies, and each value that a branch depends on."""

    def __init__(self, function: Function, flow: Flow) -> None:
        self._function, self._flow = function, flow
        self.values: dict[str, Varies] = {}
        self.branches: dict[str, Varies] = {}
        if not function.definition.is_kernel:
            self.values = dict.fromkeys(function.parameters, Varies.BY_LANE)
        # Most of a kernel is arithmetic on data, which no branch depends on.
        ends = [function.blocks[name][-1] for name in flow.branches]
        made = function.defined
        tested = reach(
            (value for one in ends for value in one.uses),
            lambda value: made[value].uses if value in made else (),
        )
        self._relevant = {*ends, *(made[value] for value in tested if value in made)}
        ordered = (one for name in flow.order for one in function.blocks[name])
        every = [one for one in ordered if one in self._relevant]
        self._users: dict[str, list[Instruction]] = {}
        for instruction in every:
            for value in instruction.uses:
                self._users.setdefault(value, []).append(instruction)
        self._pending: list[tuple[Instruction, Varies]] = []
        self._taint(reversed(every), Varies.NEVER)
        while self._pending:
            instruction, least = self._pending.pop()
            self._raise(instruction, max(least, self._of(instruction)))

    def _taint(self, instructions: Iterable[Instruction], least: Varies) -> None:
        self._pending += ((one, least) for one in instructions if one in self._relevant)

    def _raise(self, instruction: Instruction, level: Varies) -> None:
        block = self._function.home[instruction]
        if instruction.result and level > self.values.get(instruction.result, 0):
            self.values[instruction.result] = level
            self._taint(self._users.get(instruction.result, ()), Varies.NEVER)
        elif len(instruction.successors) > 1 and level > self.branches.get(block, 0):
            self.branches[block] = level
            self._spread(block, level)

    def _of(self, instruction: Instruction) -> Varies:
        level = max(
            (self.values.get(v, Varies.NEVER) for v in instruction.uses), default=Varies.NEVER
        )
        if meeting := meetings.read(instruction):
            return self._of_shuffle(meeting) if meeting.operation == "shuffle" else Varies.NEVER
        if _SAME_FOR_ALL.match(instruction.callee):
            return Varies.NEVER
        if _OWN_TO_EACH.match(instruction.callee) or instruction.opcode in ("atomicrmw", "cmpxchg"):
            return Varies.BY_LANE
        if instruction.opcode == "load" and not self._is_common(instruction):
            return Varies.BY_LANE
        if level == Varies.BY_LANE and self._drops_lane(instruction):
            return Varies.BY_WARP
        return level

    def _of_shuffle(self, meeting: meetings.Meeting) -> Varies:
        source = self.values.get(meeting.operands[0], Varies.NEVER)
        return max(source, Varies.BY_WARP)

    def _is_common(self, load: Instruction) -> bool:
        if _COMMON_MEMORY.match(load.parts[1]):
            return True
        base = self._function.base(load.operand(1))
        made = self._function.defined.get(base)
        return not made or (made.opcode == "load" and self._is_common(made))

    def _drops_lane(self, instruction: Instruction) -> bool:
        """Whether it takes a thread's index, and ignores the bits that number the lanes."""
        if len(instruction.parts) < 2 or not re.fullmatch(r"-?\d+", instruction.parts[1]):
            return False
        number, opcode = int(instruction.parts[1]), instruction.opcode
        if not (span := self._span_of_warp(instruction.operand(0))):
            return False
        if opcode == "icmp":
            test = instruction.parts[0].removeprefix("samesign ").split()[0]
            return test not in ("eq", "ne") and (number + (test[1:] in ("gt", "le"))) % span == 0
        if opcode in ("lshr", "ashr"):
            return number >= span.bit_length() - 1
        return opcode in ("udiv", "sdiv", "and") and number % span == 0

    def _span_of_warp(self, value: str) -> int:
        """Return 32 for `threadIdx.x`, also with a multiple of something added; else 0."""
        made = self._function.defined.get(value)
        if not made or leading_type(made.rest) not in ("i32", "i64"):
            return 0
        if made.opcode in ("zext", "sext", "freeze"):
            return self._span_of_warp(made.operand(0))
        if made.opcode == "shl" and made.parts[1].isdigit():
            return self._span_of_warp(made.operand(0)) << int(made.parts[1])
        if made.opcode in ("add", "or"):
            others = [one for one in map(made.operand, (0, 1)) if not self._is_stride(one)]
            return self._span_of_warp(others[0]) if len(others) == 1 else 0
        return 32 if _THREAD.search(made.rest) else 0

    def _is_stride(self, value: str) -> bool:
        made = self._function.defined.get(value)
        return bool(
            made and made.opcode in ("mul", "shl") and self.values.get(value, 0) < Varies.BY_LANE
        )

    def _spread(self, branch: str, level: Varies) -> None:
        """A value varies if it depends on the way that a lane came, or on when it left a loop."""
        function, flow = self._function, self._flow
        way = {successor: successor for successor in flow.successors[branch]}
        inside = {branch, *flow.arms(branch)}

        def tells_apart(phi: Instruction) -> bool:
            """Its other values come with lanes that the branch has not parted."""
            return len({v for v, before in phi.incoming if function.tails[before] in inside}) > 1

        for block in sorted(
            {*flow.arms(branch), flow.join(branch)} - {""}, key=flow.rank.__getitem__
        ):
            ways = {
                block if before == branch else way.get(before)
                for before in flow.predecessors[block]
                if flow.rank[before] < flow.rank[block]
            } - {None}
            if len(ways) > 1:
                way[block] = block
                phis = (one for one in function.blocks[block] if one.opcode == "phi")
                self._taint(filter(tells_apart, filter(self._relevant.__contains__, phis)), level)
            elif ways and (only := ways.pop()):
                way[block] = only
        for header, loop in flow.loops.items():
            if branch in loop and (flow.join(branch) not in loop or flow.join(branch) == header):
                made = (one.result for block in loop for one in function.blocks[block])
                users = (user for value in made for user in self._users.get(value, ()))
                self._taint([user for user in users if function.home[user] not in loop], level)
                if sum(before in loop for before in flow.predecessors[header]) > 1:
                    self._taint(
                        [one for one in function.blocks[header] if one.opcode == "phi"], level
                    )
