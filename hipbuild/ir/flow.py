"""A function's control flow: its loops, and where the arms of each branch meet again."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property

from hipbuild.ir.function import Function

#: Stands for the end of the function.
EXIT = ""


def reach(
    roots: Iterable[str], following: Callable[[str], Iterable[str]], walls: Container[str] = ()
) -> set[str]:
    """Return all that can be reached from `roots`, themselves included, without entering a wall."""
    found = {root for root in roots if root not in walls}
    pending = list(found)
    while pending:
        for node in following(pending.pop()):
            if node not in found and node not in walls:
                found.add(node)
                pending.append(node)
    return found


def _reverse_postorder(root: str, edges: Mapping[str, Sequence[str]]) -> list[str]:
    order, seen, stack = [], {root}, [(root, iter(edges[root]))]
    while stack:
        node = next((node for node in stack[-1][1] if node not in seen), None)
        if node is None:
            order.append(stack.pop()[0])
        else:
            seen.add(node)
            stack.append((node, iter(edges[node])))
    return order[::-1]


class Flow:
    def __init__(self, function: Function) -> None:
        self.successors = {name: block[-1].successors for name, block in function.blocks.items()}
        self.order = _reverse_postorder(next(iter(function.blocks)), self.successors)
        self.rank = {name: index for index, name in enumerate(self.order)}
        self.predecessors: dict[str, list[str]] = {name: [] for name in self.successors}
        for name in self.order:
            for successor in self.successors[name]:
                self.predecessors[successor].append(name)
        self.returns = [name for name in self.order if function.blocks[name][-1].opcode == "ret"]
        self.branches = [name for name in self.order if len(self.successors[name]) > 1]
        self._arms: dict[str, set[str]] = {}
        # Paths that end in a trap never meet the others, and so have no say.
        backwards = _reverse_postorder(EXIT, {**self.predecessors, EXIT: self.returns})
        self._depth = {name: index for index, name in enumerate(backwards)}
        self._join = {EXIT: EXIT}
        while self._improve_joins(backwards[1:]):
            pass

    def _improve_joins(self, blocks: Sequence[str]) -> bool:
        changed = False
        for name in blocks:
            known = [one for one in self.successors[name] or [EXIT] if one in self._join]
            join = self.common(known)
            changed |= self._join.get(name) != join
            self._join[name] = join
        return changed

    def common(self, blocks: Sequence[str]) -> str:
        """Return the first block, perhaps one of these, that every path from them goes through."""
        common = blocks[0]
        for other in blocks[1:]:
            while common != other:
                if self._depth[common] > self._depth[other]:
                    common = self._join[common]
                else:
                    other = self._join[other]
        return common

    def join(self, *blocks: str) -> str:
        """Like `common`, but never one of the blocks themselves."""
        return self.common([self._join.get(name, EXIT) for name in blocks])

    def after(self, roots: Iterable[str], walls: Container[str] = ()) -> set[str]:
        return reach(roots, self.successors.__getitem__, walls)

    def ahead(self, root: str, walls: Container[str] = ()) -> set[str]:
        """Like `after`, but without going round a loop."""
        rank = self.rank
        return reach([root], lambda a: (b for b in self.successors[a] if rank[b] > rank[a]), walls)

    def arms(self, branch: str) -> set[str]:
        """Return the blocks between a branch and its join."""
        if branch not in self._arms:
            self._arms[branch] = self.after(self.successors[branch], [self.join(branch)])
        return self._arms[branch]

    @cached_property
    def loops(self) -> dict[str, set[str]]:
        """The blocks of each loop, by its header."""
        loops = {}
        for header in self.order:
            rank = self.rank[header]
            if latches := [one for one in self.predecessors[header] if self.rank[one] >= rank]:
                inside = reach(latches, self.predecessors.__getitem__, [header])
                loops[header] = {header} | {name for name in inside if self.rank[name] > rank}
        return loops

    def leaves(self, block: str, loop: Container[str]) -> bool:
        return any(successor not in loop for successor in self.successors[block])
