"""Reading a module as clang prints it: its functions, attributes and source locations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

NAME = r'(?:"[^"]*"|[-\w.$]+)'


def starting(word: str) -> str:
    """Return `^word` in a form that is found ten times as fast. A module may have 100 MB."""
    return rf"{word}(?<![^\n]{word})"


_DEFINITION = re.compile(rf"{starting('define ')}[^@\n]*@({NAME})\(.*\{{$", re.MULTILINE)
_CALL = re.compile(rf'\bcall [^@\n]*?(?:([@%]{NAME})\(|\basm [a-z ]*")')
_GLOBAL = re.compile(rf"@({NAME})(\()?")


class Definition(NamedTuple):
    """A function: `head` is its first line, and `body` what stands between the braces."""

    name: str
    head: str
    body: str
    start: int
    end: int

    @property
    def is_kernel(self) -> bool:
        return " amdgpu_kernel " in self.head

    @property
    def is_from_rocm(self) -> bool:
        """Whether it belongs to ROCm's device libraries, which are written for the hardware."""
        return self.name.startswith("__oc")


class Place(NamedTuple):
    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


def definitions(text: str) -> Iterator[Definition]:
    for match in _DEFINITION.finditer(text):
        end = text.index("\n}", match.end())
        yield Definition(match[1], match[0], text[match.end() : end], match.start(), end + 2)


def replaced(text: str, changes: list[tuple[Definition, str]]) -> str:
    """Return a module with other text in place of some of its functions."""
    pieces: list[str] = []
    done = 0
    for function, new in sorted(changes, key=lambda change: change[0].start):
        pieces += text[done : function.start], new
        done = function.end
    return "".join([*pieces, text[done:]])


def declaring(text: str, *declarations: str) -> str:
    """Add the declarations of those functions that a module does not know yet."""
    known = set(re.findall(rf"{starting('de')}(?:clare|fine) [^@\n]*(@{NAME}\()", text))
    wanted = {
        line[line.index("@") : line.index("(", line.index("@")) + 1]: line for line in declarations
    }
    return "\n".join([text, *(line for name, line in wanted.items() if name not in known), ""])


def callee(instruction: str) -> str:
    """Return `@name`, `%pointer` or `asm` for a call, and nothing for another instruction."""
    match = _CALL.search(instruction)
    return (match[1] or "asm") if match else ""


class Module:
    def __init__(self, text: str) -> None:
        self.text = text
        self.functions = {function.name: function for function in definitions(text)}

    @cached_property
    def types(self) -> dict[str, str]:
        return dict(re.findall(rf"^(%{NAME}) = type (.*)", self.text, re.MULTILINE))

    @cached_property
    def address_taken(self) -> set[str]:
        """The functions that a call through a pointer may reach."""
        named = (name for name, call in _GLOBAL.findall(self._uses) if not call)
        return {
            name for name in named if name in self.functions and not self.functions[name].is_kernel
        }

    @property
    def _uses(self) -> str:
        return re.sub(r"^@llvm\.(compiler\.)?used .*", "", self.text, flags=re.MULTILINE)

    @cached_property
    def calls(self) -> dict[str, set[str]]:
        """The functions that each one may call."""
        return {
            name: {
                target
                for line in re.findall(r"\bcall .*", function.body)
                for target in self.targets(line)
            }
            for name, function in self.functions.items()
        }

    def targets(self, instruction: str) -> set[str]:
        """Return the functions of this module that an instruction may call."""
        name = callee(instruction)
        if not name.startswith("%"):
            return {name[1:]} & self.functions.keys()
        count = _parameter_count(instruction, name)
        taken = (self.functions[other] for other in self.address_taken)
        return {f.name for f in taken if _parameter_count(f.head, f"@{f.name}") == count}

    def places(self, instruction: str) -> list[Place]:
        """Return where an instruction was written, and then each call that it was inlined at."""
        found = []
        node = self._follow(instruction, "!dbg")
        while node:
            file = self._follow(self._follow(node, "scope:"), "file:")
            path, line, column = (
                re.search(r'filename: "([^"]*)"', file),
                re.search(r"line: (\d+)", node),
                re.search(r"column: (\d+)", node),
            )
            if path and line:
                found.append(
                    Place(_unescaped(path[1]), int(line[1]), int(column[1]) if column else 1)
                )
            node = self._follow(node, "inlinedAt:")
        return found

    def _follow(self, text: str, label: str) -> str:
        match = re.search(rf"{label} (!\d+)", text)
        return self._metadata.get(match[1], "") if match else ""

    @cached_property
    def _metadata(self) -> dict[str, str]:
        return dict(re.findall(r"^(!\d+) = (.*)", self.text, re.MULTILINE))


def split(text: str) -> list[str]:
    """Split at the commas outside brackets, up to a closing bracket that was not opened."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(r'"[^"]*"|[][(){}<>,]', text):
        depth += (match[0] in "([{<") - (match[0] in ")]}>")
        if depth < 0:
            text = text[: match.start()]
            break
        if match[0] == "," and depth == 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def arguments(instruction: str, name: str) -> list[str]:
    """Return what stands in the parentheses after `name`, each with its type."""
    return split(instruction[instruction.index(f"{name}(") + len(name) + 1 :])


def _parameter_count(text: str, name: str) -> int:
    return len(arguments(text, name))


def _unescaped(text: str) -> str:
    raw = re.sub(rb"\\([0-9A-F]{2})", lambda match: bytes.fromhex(match[1].decode()), text.encode())
    return raw.decode(errors="surrogateescape")
