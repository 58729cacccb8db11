"""A function, with the places at which its threads depend on each other."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property

from hipbuild.ir import meetings
from hipbuild.ir.divergence import Divergence, Varies
from hipbuild.ir.flow import Flow, reach
from hipbuild.ir.function import Function, Instruction
from hipbuild.ir.text import Definition, Module, Place

_FROM_ROCM = re.compile(r"/include/(rocprim|hipcub|thrust(?!/system/cuda)|rocwmma|hip)/")
_FROM_TOOLKIT = re.compile(r"/include/(hipbuild/|cooperative_groups)")
# An access that may see what another thread has just written.
POLL = re.compile(r" = (?:load (?:atomic|volatile)|atomicrmw|cmpxchg) ")


class Does(Enum):
    BARRIER = auto()
    MEETING = auto()
    COLLECTIVE = auto()
    POLL = auto()


def _doings(text: str) -> set[Does]:
    tests = {
        Does.BARRIER: meetings.BARRIER in text,
        Does.MEETING: meetings.is_marked(text),
        Does.COLLECTIVE: meetings.COLLECTIVE.search(text),
        Does.POLL: POLL.search(text),
    }
    return {what for what, holds in tests.items() if holds}


class Program:
    """A module, and what each of its functions does, itself or through its calls."""

    def __init__(self, module: Module, wave: int) -> None:
        self.module = module
        self.wave = wave
        own = {
            f.name: set() if f.is_from_rocm else _doings(f.body) for f in module.functions.values()
        }
        self.does = {name: set().union(*map(own.__getitem__, self.called([name]))) for name in own}

    def called(self, names: Iterable[str]) -> set[str]:
        """Return some functions, and all that they may call."""
        return reach(names, self.module.calls.__getitem__)

    def does_by_call(self, instruction: str) -> set[Does]:
        if "call " not in instruction:
            return set()
        return set().union(*(self.does[name] for name in self.module.targets(instruction)))


class Sites:
    """Each barrier, meeting, collective and call that leads to one is the first of its block."""

    def __init__(self, program: Program, definition: Definition) -> None:
        self.program = program
        self.function = Function(definition, lambda line: bool(self._doings(line)))
        self.flow = Flow(self.function)
        first = {name: self.function.blocks[name][0] for name in self.flow.order}
        self.does = {name: does for name, one in first.items() if (does := self._doings(one.text))}
        self.barriers = {name for name, does in self.does.items() if Does.BARRIER in does}
        self.meetings = {
            name: meetings.read(first[name])
            for name, does in self.does.items()
            if Does.MEETING in does
        }

    def _doings(self, instruction: str) -> set[Does]:
        if "call " not in instruction:
            return set()
        return (_doings(instruction) | self.program.does_by_call(instruction)) - {Does.POLL}

    @cached_property
    def divergence(self) -> Divergence:
        return Divergence(self.function, self.flow)

    @cached_property
    def splitting(self) -> dict[str, Varies]:
        """The branches that may split a wave."""
        least = Varies.BY_WARP if self.program.wave > 32 else Varies.BY_LANE
        levels = self.divergence.branches
        return {name: levels[name] for name in self.flow.branches if levels.get(name, 0) >= least}

    def terminator(self, block: str) -> Instruction:
        return self.function.blocks[block][-1]

    def instructions(self, blocks: Iterable[str]) -> Iterable[Instruction]:
        return (one for name in blocks for one in self.function.blocks[name])

    def is_from_rocm(self, instruction: Instruction) -> bool:
        """Whether ROCm's headers have it. They are written for lanes in lockstep."""
        return any(
            _FROM_ROCM.search(one.path) for one in self.program.module.places(instruction.text)[:1]
        )

    def spans_the_wave(self, block: str) -> bool:
        """Whether a collective needs all of a wave, and not only the lanes of one warp."""
        paths = [
            one.path for one in self.program.module.places(self.function.blocks[block][0].text)
        ]
        in_library = any(_FROM_ROCM.search(path) or _FROM_TOOLKIT.search(path) for path in paths)
        return not in_library or any(_FROM_ROCM.search(p) and "/block/" in p for p in paths)

    def place(self, instruction: Instruction) -> Place:
        """Return the line of the user's that an instruction comes from."""
        places = self.program.module.places(instruction.text)
        own = (
            p for p in places if not _FROM_ROCM.search(p.path) and not _FROM_TOOLKIT.search(p.path)
        )
        return next(own, places[-1] if places else Place(self.function.definition.name, 0, 0))
