"""The part of a function in which lanes take turns, and the places at which they do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from hipbuild.ir.flow import EXIT, reach
from hipbuild.ir.hazards import Hazard
from hipbuild.ir.sites import Does, Sites


class Region:
    def __init__(self, sites: Sites, hazards: Sequence[Hazard]) -> None:
        self._sites, self._flow = sites, sites.flow
        self._waiting = {hazard.wait.header for hazard in hazards if hazard.wait}
        self._end = self._flow.common([hazard.end for hazard in hazards])
        #: The branches that lead into it, each with the span of lanes that it must not part.
        self.guards: dict[str, int] = {}
        for hazard in hazards:
            self.guards[hazard.branch] = max(hazard.span, self.guards.get(hazard.branch, 0))
        while True:
            self.blocks = self._flow.after(self.guards, [self._end])
            enclosing = dict.fromkeys(self._enclosing(), sites.program.wave)
            if enclosing.items() <= self.guards.items():
                break
            self.guards |= enclosing

    def _enclosing(self) -> Iterator[str]:
        """Lanes that waited at the join of such a branch would be missed when others run past."""
        for name in self._sites.splitting:
            others = self.guards.keys() - {name}
            if self._flow.join(name) in self.blocks and others & self._flow.arms(name):
                yield name

    @cached_property
    def exits(self) -> set[str]:
        """The blocks at which a lane is done with taking turns."""
        return ({self._end} - {EXIT}) | self.blocks.intersection(self._flow.returns)

    @cached_property
    def cuts(self) -> set[str]:
        """The blocks before which a lane goes to the scheduler."""
        sites = self.blocks & self._sites.does.keys()
        cuts = {name for name in sites if not self._continues(name)} | (self._waiting & self.blocks)
        # A loop that is entered in the middle must be cut at its head too, or it has two entries.
        entries = cuts | self.guards.keys()
        loops = self._flow.loops.items()
        return cuts | {header for header, loop in loops if header in self.blocks and entries & loop}

    def _continues(self, name: str) -> bool:
        """Lanes that were together for one collective are so for one that directly follows."""
        sites, (before, *others) = self._sites, self._flow.predecessors[name]
        return (
            not others
            and before in self.blocks
            and sites.does[name] == sites.does.get(before) == {Does.COLLECTIVE}
            and sites.spans_the_wave(before) >= sites.spans_the_wave(name)
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The places at which a lane can be resumed, numbered in the order of the code."""
        places = sorted({*self.cuts, *self.guards, *self.exits}, key=self._flow.rank.__getitem__)
        return {name: index for index, name in enumerate(places)}

    def order(self) -> bytes:
        """Return a row of bits for each place: those whose lanes may yet come to its collective."""
        numbers = self.numbers
        bits = bytearray((len(numbers) ** 2 + 7) // 8)
        for name in self.cuts & self._sites.does.keys():
            for other in (self._leading_to(name) - {name}) & numbers.keys():
                byte, bit = divmod(numbers[name] * len(numbers) + numbers[other], 8)
                bits[byte] |= 1 << bit
        return bytes(bits)

    def _leading_to(self, name: str) -> set[str]:
        """Return the blocks from which a lane reaches one in the same round of its loops."""
        flow = self._flow
        around = {header for header, loop in flow.loops.items() if name in loop}

        def before(block: str) -> Iterator[str]:
            others = self.blocks.intersection(flow.predecessors[block])
            return (b for b in others if block not in around or flow.rank[b] < flow.rank[block])

        return reach([name], before)
