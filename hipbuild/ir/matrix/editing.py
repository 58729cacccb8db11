"""Adding code to a function, and printing it without what is no longer used."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipbuild.ir.flow import reach
from hipbuild.ir.function import Function, Instruction, renamed
from hipbuild.ir.matrix.code import Code, Writer
from hipbuild.ir.matrix.words import REPACKING

_VALUE = re.compile(r"%v\.[\w.]+")


class Edits:
    """The function keeps its instructions until it is printed, so that it can still be read."""

    def __init__(self, function: Function, writer: Writer) -> None:
        self._function, self._writer = function, writer
        self._before: dict[Instruction, Code] = {}
        self._phis: dict[str, list[str]] = {}
        self._edges: dict[tuple[str, str], Code] = {}
        self._values: dict[Instruction, dict[str, str]] = {}
        self._removed: set[Instruction] = set()

    def before(self, instruction: Instruction) -> Code:
        if instruction not in self._before:
            self._before[instruction] = Code(self._writer, instruction.location)
        return self._before[instruction]

    def instead_of(self, instruction: Instruction) -> Code:
        self._removed.add(instruction)
        return self.before(instruction)

    def on_edge(self, start: str, end: str) -> Code:
        return self._edges.setdefault((whole(start), end), Code(self._writer))

    def add_phi(self, block: str, text: str) -> None:
        self._phis.setdefault(block, []).append(text)

    def substitute(self, user: Instruction, old: str, new: str) -> None:
        self._values.setdefault(user, {})[old[1:]] = new[1:]

    def printed(self) -> str:
        lines = list(self._lines())
        made = {text.partition(" ")[0]: text for text, may_go in lines if may_go}
        needed = (value for text, may_go in lines if not may_go for value in _VALUE.findall(text))
        used = reach(needed, lambda value: _VALUE.findall(made.get(value, "")))
        kept = (text for text, may_go in lines if not may_go or text.partition(" ")[0] in used)
        body = (text if text.endswith(":") else f"  {text}" for text in kept)
        return "\n".join([self._function.head, *body, "}"])

    def _lines(self) -> Iterator[tuple[str, bool]]:
        """Yield each line, and whether it matters only for its result."""
        function, prologue = self._function, self._writer.prologue.lines
        for name, block in function.blocks.items():
            if name == whole(name):
                yield f"{name}:", False
                phis = (self._rerouted(phi, name) for phi in self._phis.get(name, ()))
                yield from ((text, True) for text in (*prologue, *phis))
                prologue = []
            # The pieces of a block are printed as one again.
            for one in block if name == function.tails[whole(name)] else block[:-1]:
                if code := self._before.get(one):
                    yield from ((text, True) for text in code.lines)
                if one not in self._removed:
                    yield self._text(one, whole(name)), one.opcode in ("phi", *REPACKING)
        for (start, end), code in self._edges.items():
            yield f"{start}.to.{end}:", False
            yield from ((text, True) for text in code.lines)
            yield f"br label %{end}", False

    def _text(self, instruction: Instruction, block: str) -> str:
        text, values = instruction.text, self._values.get(instruction)
        if values:
            text = renamed(text, lambda name: values.get(name, name))
        if instruction.opcode == "phi":
            return self._rerouted(text, block)
        if "label %" not in text:
            return text
        return renamed(text, lambda to: f"{block}.to.{to}" if (block, to) in self._edges else to)

    def _rerouted(self, phi: str, block: str) -> str:
        edges = self._edges
        return renamed(phi, lambda name: f"{name}.to.{block}" if (name, block) in edges else name)


def whole(block: str) -> str:
    """Return the block of the original that a piece was cut from."""
    return ".".join(block.split(".")[:2])
