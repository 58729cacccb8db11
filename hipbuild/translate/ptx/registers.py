"""The `.reg` declarations and `{}` scopes of a file, which may span several asm statements."""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from hipbuild.translate.ptx.forms import TYPES
from hipbuild.translate.ptx.syntax import Registers, Untranslatable

_COMPONENTS = {f".{letter}": index % 4 for index, letter in enumerate("xyzwrgba")}


class Register(NamedTuple):
    """`places` are C++ lvalues: one, or one for each component of a vector."""

    type: str
    places: tuple[str, ...]
    lasting: bool = False

    def component(self, selector: str) -> Register | None:
        index = _COMPONENTS.get(selector, len(self.places))
        if len(self.places) == 1 or index >= len(self.places):
            return None
        return self._replace(places=self.places[index : index + 1])


class Scopes:
    """The scopes that are open, outermost first. That one has no braces, and never closes."""

    def __init__(self, outer: Scopes | None = None) -> None:
        self.stack: list[dict[str, Register]] = (
            [dict(scope) for scope in outer.stack] if outer else [{}]
        )
        self.variables: list[str] = []

    def open(self) -> None:
        self.stack.append({})

    def close(self) -> None:
        if len(self.stack) > 1:
            self.stack.pop()

    def declare(self, declaration: Registers, site: str, lasting: bool) -> None:
        """Add registers. `lasting` ones outlive their statement, which `site` identifies."""
        if declaration.type not in TYPES:
            raise Untranslatable(f"PTX registers of type .{declaration.type} are not supported")
        bits = max(TYPES[declaration.type].bits, 8)
        storage = "bool" if declaration.type == "pred" else TYPES[f"u{bits}"].cxx
        # Outside all braces a name is unique in its kernel, wherever it was declared.
        site = site if len(self.stack) > 1 else ""
        for name in declaration.names:
            places = []
            for index in range(declaration.length):
                if lasting:
                    key = hashlib.sha256(f"{site} {name} {index}".encode()).hexdigest()[:16]
                    places.append(f"hipbuild::ptx::lasting_register<{storage}, 0x{key}>()")
                else:
                    places.append(f"hipbuild_r{len(self.variables)}")
                    self.variables.append(
                        f"__attribute__((__unused__)) {storage} {places[-1]} = 0;"
                    )
            self.stack[-1][name] = Register(declaration.type, tuple(places), lasting)

    def find(self, name: str) -> Register | None:
        found = [scope[name] for scope in reversed(self.stack[1:]) if name in scope]
        if len(found) > 1 and found[0].lasting:
            # The two may be branches of an #if, and only the preprocessor knows which counts.
            raise Untranslatable(
                f"the PTX register {name} is declared in two scopes that are still open",
                "Give one of them another name.",
            )
        return found[0] if found else self.stack[0].get(name)
