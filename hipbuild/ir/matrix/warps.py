"""Where a warp's lanes are known to be together, and where a wave may lack one of its warps."""

from __future__ import annotations

from collections.abc import Set
from functools import cached_property

from hipbuild.ir.divergence import Divergence, Varies
from hipbuild.ir.flow import Flow, reach
from hipbuild.ir.function import Function

_IDLE = ("br", "phi", "ret", "unreachable")


class Warps:
    def __init__(self, function: Function, flow: Flow, aligned: Set[str]) -> None:
        """`aligned` has the blocks with an instruction that CUDA requires a whole warp to reach."""
        self._function, self._flow, self._aligned = function, flow, aligned
        self._levels = Divergence(function, flow).branches
        self._parting = [
            branch
            for branch, level in self._levels.items()
            if level == Varies.BY_LANE and not self._guards_aligned(branch)
        ]

    def _guards_aligned(self, branch: str) -> bool:
        """Whether a branch alone decides if such an instruction is run."""
        flow, join = self._flow, self._flow.join(branch)
        if len(flow.successors[branch]) != 2:
            return False
        one, other = flow.successors[branch]
        for block, rival in (one, other), (other, one):
            otherwise = flow.after([rival], [join, branch])
            while block and block != join and block not in otherwise:
                if block in self._aligned:
                    return True
                block = flow.join(block)
        return False

    @cached_property
    def mixed(self) -> set[str]:
        """The blocks that the lanes of a warp may enter by different ways."""
        flow, found = self._flow, set()
        for branch in self._parting:
            join, reached = flow.join(branch), set[str]()
            for way in flow.successors[branch]:
                blocks = flow.after([way], [join]) | {join}
                found |= blocks & reached
                reached |= blocks
        return found

    @cached_property
    def parted(self) -> set[str]:
        """The blocks that only some lanes may reach, of a warp that was whole at an aligned one."""
        later = self._flow.after(self._aligned)
        return {
            block
            for branch in self._parting
            if branch in later
            for block in (branch, *self._flow.arms(branch))
        }

    @cached_property
    def alone(self) -> Set[str]:
        """The blocks during which the other warp of a wave may wait, with its registers in use."""
        flow = self._flow
        if not self._function.definition.is_kernel:
            return set(flow.order)
        blocks = self._function.blocks
        busy = (name for name in flow.order if any(one.opcode not in _IDLE for one in blocks[name]))
        before_work = reach(busy, flow.predecessors.__getitem__)
        return {
            block
            for branch in self._levels
            if len(before_work.intersection(flow.successors[branch])) > 1
            for block in flow.arms(branch)
        }
