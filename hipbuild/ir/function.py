"""One function, as blocks of instructions."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from hipbuild.ir import text as ir
from hipbuild.ir.text import NAME

# Types are spelled like values, and told from them by what they follow.
_LOCAL = re.compile(
    rf'(?:getelementptr(?: [a-z]+)* \(?|alloca |load | x )%{NAME}|[@!]?"[^"]*"|%({NAME})'
)
_INSTRUCTION = re.compile(r"(?:(%\S+) = )?(?:(?:must|no)?tail )?(\w+) ?(.*)")
_LABEL = re.compile(rf"({NAME}):")
_ANNOTATION = re.compile(r"#dbg_|.*@llvm\.(dbg|lifetime)\.")
_BEFORE_TYPE = re.compile(
    r"(?:(?!(?:void|i\d+|half|bfloat|float|double|ptr)\b)\w+(?:\([^)]*\))? )*"
)
_SCALAR = re.compile(rf"ptr(?: addrspace\(\d+\))?|%{NAME}|\w+")
_CASTS = re.compile(r"trunc|[sz]ext|fp(trunc|ext|to[su]i)|[su]itofp|\w+cast|ptrto\w+|inttoptr")


class Instruction:
    def __init__(self, text: str) -> None:
        self.text = text
        match = _INSTRUCTION.match(text)
        assert match, text
        self.result, self.opcode, self.rest = match.groups("")

    @cached_property
    def parts(self) -> list[str]:
        """What stands between its commas."""
        return ir.split(self.rest)

    @cached_property
    def callee(self) -> str:
        return ir.callee(self.text) if self.opcode == "call" else ""

    @cached_property
    def uses(self) -> list[str]:
        return [f"%{name}" for name in _LOCAL.findall(self.rest) if name.startswith("v.")]

    @cached_property
    def successors(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"label %([\w.]+)", self.rest)))

    @property
    def location(self) -> str:
        """The end of its text that says where it was written, if it has that."""
        return "".join(re.findall(r", !dbg !\d+", self.text))

    @property
    def incoming(self) -> list[tuple[str, str]]:
        """A phi's values, each with the block that it comes from."""
        pairs = ir.split(self.rest[self.rest.index(leading_type(self.rest)) :])
        pairs[0] = pairs[0].removeprefix(leading_type(self.rest)).strip()
        both = (ir.split(pair[1:]) for pair in pairs if pair.startswith("["))
        return [(value, block[1:]) for value, block in both]

    def operand(self, index: int) -> str:
        """Return an operand without its type and attributes."""
        return value_of(self.parts[index])

    def result_type(self, types: Mapping[str, str]) -> str:
        if _CASTS.fullmatch(self.opcode):
            return self.parts[0].rpartition(" to ")[2]
        first = leading_type(self.rest)
        match self.opcode:
            case "alloca":
                return "ptr addrspace(5)"
            case "icmp" | "fcmp":
                return f"{first.split()[0]} x i1>" if first.startswith("<") else "i1"
            case "getelementptr":
                pointer = leading_type(self.parts[1])
                lanes = next((part.split()[0] for part in self.parts[2:] if part[0] == "<"), "")
                return f"{lanes} x {pointer}>" if lanes and pointer[0] != "<" else pointer
            case "select" | "atomicrmw":
                return leading_type(self.parts[1])
            case "cmpxchg":
                return f"{{ {leading_type(self.parts[1])}, i1 }}"
            case "extractelement":
                return _element(first)
            case "shufflevector":
                return f"{self.parts[2].split()[0]} x {_element(first)}>"
            case "extractvalue":
                for index in filter(str.isdigit, self.parts[1:]):
                    first = types.get(first, first)
                    is_array = first.startswith("[")
                    first = (
                        _element(first) if is_array else ir.split(first.lstrip("<")[1:])[int(index)]
                    )
        return first


def leading_type(text: str) -> str:
    """Return the first type in a text, past any flags and attributes."""
    skipped = _BEFORE_TYPE.match(text)
    text = text[skipped.end() if skipped else 0 :]
    if scalar := _SCALAR.match(text):
        return scalar[0]
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "[{<") - (character in "]}>")
        if depth == 0:
            return text[: index + 1]
    return text


def value_of(operand: str) -> str:
    """Return a local value, a global that a constant refers to, or else the last word."""
    named = re.search(rf"%[vt]\.[\w.]+|@{NAME}", operand)
    return named[0] if named else operand.rpartition(" ")[2]


def _element(sequence: str) -> str:
    return sequence.partition(" x ")[2][:-1]


def renamed(text: str, new: Callable[[str], str]) -> str:
    """Pass each local name in an instruction, without its `%`, through `new`."""
    return _LOCAL.sub(lambda match: f"%{new(match[1])}" if match[1] else match[0], text)


class Function:
    """Values are renamed to `%v.N` and blocks to `b.N`, so that more can be added anywhere.

    An instruction for which `starts_block` holds is made the first of its block, and a terminator
    that chooses between blocks gets a block of its own.
    """

    def __init__(self, definition: ir.Definition, starts_block: Callable[[str], bool]) -> None:
        self.definition = definition
        given = [
            part.rpartition(" %")[2]
            for part in ir.arguments(definition.head, f"@{definition.name}")
        ]
        lines = re.sub(r"\n(?:    (?=i\d+ )|  (?=\]))", " ", definition.body).split("\n")
        lines = [line for line in map(str.strip, lines) if line and not _ANNOTATION.match(line)]
        if not _LABEL.match(lines[0]):
            lines.insert(0, f"{sum(map(str.isdigit, given))}:")
        values = [*given, *(m[1] for line in lines if (m := re.match(rf"%({NAME}) = ", line)))]
        labels = [match[1] for match in map(_LABEL.match, lines) if match]
        names = {old: f"v.{index}" for index, old in enumerate(values)}
        names |= {old: f"b.{index}" for index, old in enumerate(labels)}

        def rename(text: str) -> str:
            return renamed(text, lambda name: names.get(name, name))

        start = definition.head.index("@")
        self.head = definition.head[:start] + rename(definition.head[start:])
        self.parameters = [f"%{names[name]}" for name in given]
        self.blocks: dict[str, list[Instruction]] = {}
        #: For each block of the original, the last of the blocks that it was cut into.
        self.tails: dict[str, str] = {}
        for line in lines:
            if match := _LABEL.match(line):
                whole = current = names[match[1]]
                self.blocks[current] = []
            else:
                line = rename(line)
                if starts_block(line) or line.startswith(("br i1", "switch", "ret")):
                    following = f"{whole}.{len(self.blocks)}"
                    self.blocks[current].append(Instruction(f"br label %{following}"))
                    self.blocks[current := following] = []
                self.blocks[current].append(Instruction(line))
            self.tails[whole] = current

    @cached_property
    def defined(self) -> dict[str, Instruction]:
        return {one.result: one for block in self.blocks.values() for one in block if one.result}

    @cached_property
    def home(self) -> dict[Instruction, str]:
        return {one: name for name, block in self.blocks.items() for one in block}

    @cached_property
    def users(self) -> dict[str, list[Instruction]]:
        found: dict[str, list[Instruction]] = {}
        for instruction in self.home:
            for value in instruction.uses:
                found.setdefault(value, []).append(instruction)
        return found

    def base(self, pointer: str) -> str:
        """Return the object that a pointer was derived from, as far as that is plain."""
        while (made := self.defined.get(pointer)) and made.opcode in (
            "getelementptr",
            "addrspacecast",
        ):
            pointer = made.operand(made.opcode == "getelementptr")
        return pointer
