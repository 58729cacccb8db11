"""Keeping code away from faults in clang and LLVM."""

from __future__ import annotations

import re

from hipbuild.ir import text as ir
from hipbuild.ir.function import leading_type
from hipbuild.ir.text import NAME

_WIDE_PHI = re.compile(r"^  %\S+ = phi (.*\], \[.*\], \[.*)", re.MULTILINE)
_INCOMING = re.compile(rf"(?<=\[ )%{NAME}(?=, %)")
_EXPORTED = re.compile(ir.starting("@") + r"(([\w$]+)\.(?:static|intern)\.[0-9a-f]+) = ")
# Instructions that become no machine code.
_FREE = re.compile(
    rf"^  (%{NAME}) = (?:trunc|zext|\w+cast|ptrtoint|inttoptr|getelementptr|fneg|freeze"
    r"|(?:extract|insert)\w+|shufflevector|.*@llvm\.fabs)\b.*",
    re.MULTILINE,
)


def hide_recursive_arguments(text: str) -> str:
    """Take the address of each function that calls itself, so that its arguments count as unknown.

    LLVM 22 tracks the ranges of such a function's arguments, stops too early when a call hands one
    parameter on as another, and then takes the result for a constant.
    """
    changes = []
    for function in ir.definitions(text):
        if f"@{function.name}(" in function.body and not function.is_from_rocm:
            taken = f'\n  call void asm sideeffect "", "s"(ptr @{function.name})\n  ret '
            body = function.body.replace("\n  ret ", taken, 1)
            changes.append((function, f"{function.head}{body}\n}}"))
    return ir.replaced(text, changes)


def pin_free_instructions(text: str) -> str:
    """Put a `freeze` between each free instruction and a phi of three or more values.

    LLVM 21 and 22 hoist such an instruction out of its branch as they structure control flow, and
    can then hand on another branch's value. One that needs another of its block is left alone.
    """
    changes = [
        (function, f"{function.head}{_pinned(function.body)}\n}}")
        for function in ir.definitions(text)
        if _WIDE_PHI.search(function.body)
    ]
    return ir.replaced(text, changes)


def _pinned(body: str) -> str:
    free = set(_FREE.findall(body))
    pins: dict[str, tuple[str, str]] = {}

    def phi(match: re.Match[str]) -> str:
        for value in filter(free.__contains__, _INCOMING.findall(match[0])):
            pins.setdefault(value, (f"%pinned.{len(pins)}", leading_type(match[1])))
        return _INCOMING.sub(lambda value: pins.get(value[0], [value[0]])[0], match[0])

    def definition(match: re.Match[str]) -> str:
        name, kind = pins.get(match[1], ("", ""))
        return f"{match[0]}\n  {name} = freeze {kind} {match[1]}" if name else match[0]

    return _FREE.sub(definition, _WIDE_PHI.sub(phi, body))


def join_exported_variables(text: str) -> str:
    """Give a file's own variable one name in relocatable code.

    clang renames it on finding that the host uses it, and leaves the old name in earlier kernels.
    """
    names = {match[2]: match[1] for match in _EXPORTED.finditer(text)}
    if not names:
        return text
    text = re.sub(rf"^@({NAME}) = .*\n", lambda m: "" if m[1] in names else m[0], text, flags=re.M)
    return re.sub(
        rf'"[^"\n]*"|@({NAME})', lambda m: f"@{names[m[1]]}" if m[1] in names else m[0], text
    )
