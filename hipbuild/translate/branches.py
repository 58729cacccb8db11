"""Following `#if`, `#elif`, `#else` and `#endif`, whatever is known about their conditions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from hipbuild.translate.lexer import Directive

State = TypeVar("State")


class Branches(Generic[State]):
    def __init__(
        self,
        state: State,
        split: Callable[[State, Directive], tuple[State, State]],
        join: Callable[[list[State]], State] | None = None,
    ) -> None:
        """`split` turns the state in which a branch is reached into its own, and the next one's.

        `join` makes the state after `#endif` from those in which every way through ends. Without
        it, that is the state before `#if`.
        """
        self.state = state
        self._split = split
        self._join = join
        # For each open conditional: the state around it, that of its later branches, and those in
        # which its earlier ones ended.
        self._open: list[tuple[State, State, list[State]]] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    def follow(self, line: Directive) -> bool:
        """Return whether a directive was a conditional that has its `#if`."""
        if line.name.startswith(b"if"):
            outer, rest, ends = self.state, self.state, list[State]()
        elif is_conditional(line) and self._open:
            outer, rest, ends = self._open.pop()
            ends.append(self.state)
        else:
            return False
        if line.name == b"endif":
            self.state = self._join([*ends, rest]) if self._join else outer
        else:
            self.state, rest = self._split(rest, line)
            self._open.append((outer, rest, ends))
        return True


def is_conditional(line: Directive) -> bool:
    return line.name.startswith((b"if", b"el", b"endif"))
