"""The instructions at which threads wait for each other.

hipbuild/warp/meetings.h sends every `*_sync` function through one of three functions. While the
code is optimised they are inline assembly, which is opaque but, unlike a call, costs a kernel no
registers. `lower` then puts the hardware's instructions in their place.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from hipbuild.ir import text as ir
from hipbuild.ir.function import Instruction

# Each takes a kind, the warp's width and a mask; these are its result and its other operands.
_SIGNATURES = {"shuffle": ("i32", ["i32", "i32"]), "vote": ("i64", ["i1"]), "sync": ("void", [])}
_TAG = "hipbuild must link this code: "
_MARK = re.compile(rf'call \w+ asm sideeffect "\.error \\22{_TAG}(\w+)\\22", "[^"]*"\(')
# An operand's last word, or its constant expression, such as the address of a shared variable.
_VALUE = re.compile(r"(?<= )(?:\w+(?: n[su]w)* \(.*\)|\S+)$")
_MARKED_LINE = re.compile(rf"^.*{_TAG}.*", re.MULTILINE)

BARRIER = "@llvm.amdgcn.s.barrier("
#: In the text of the instructions that `ir.matrix` lowers.
MATRIX_TAG = "hipbuild must link this matrix code: "
# Instructions that read other lanes, and take those that they need to be active.
COLLECTIVE = re.compile(
    r"@llvm\.amdgcn\.(?:ds\.(?:b?permute|swizzle)|(?:update|mov)\.dpp|permlane|readlane|mfma|wmma"
    r"|wave\.barrier|ballot\.i\d+\(i1 %|icmp\.[\w.]+\(i\d+ %)"
    rf"|{MATRIX_TAG}"
)


class Meeting(NamedTuple):
    """Lanes meet if their calls agree in the operation, the kind and the mask."""

    operation: str
    kind: str
    width: str
    mask: str
    operands: list[str]

    @property
    def has_fixed_mask(self) -> bool:
        return not self.mask.startswith("%")

    def may_match(self, other: Meeting) -> bool:
        differ = self.has_fixed_mask and other.has_fixed_mask and self.mask != other.mask
        return self[:2] == other[:2] and not differ


def is_marked(text: str) -> bool:
    return _TAG in text


def read(instruction: Instruction) -> Meeting | None:
    if not (match := _MARK.search(instruction.text)):
        return None
    kind, width, mask, *operands = _operands(instruction.text, match)
    return Meeting(match[1], kind, width, mask, operands)


def _operands(line: str, mark: re.Match[str]) -> list[str]:
    return [_VALUE.findall(part)[0] for part in ir.split(line[mark.end() :])]


def mark(text: str) -> str:
    """Give the three functions their opaque bodies."""
    changes = []
    for function in ir.definitions(text):
        operation = function.name.removeprefix("hipbuild_meet_")
        if operation != function.name and operation in _SIGNATURES:
            result, others = _SIGNATURES[operation]
            names = [part.split()[-1] for part in ir.arguments(function.head, function.name)]
            given = [
                " ".join(pair) for pair in zip(["i32", "i32", "i64", *others], names, strict=True)
            ]
            constraints = ",".join(["=v"] * (result != "void") + ["v"] * len(given))
            call = (
                f'call {result} asm sideeffect ".error \\22{_TAG}{operation}\\22", "{constraints}"'
                f"({', '.join(given)}) convergent inaccessiblememonly nounwind willreturn"
            )
            body = f"{call}\nret void" if result == "void" else f"%met = {call}\nret {result} %met"
            # Without a location of its own, the call takes that of the place it is inlined at.
            head = re.sub(r" !dbg !\d+", "", function.head)
            changes.append((function, f"{head}\n{body}\n}}"))
    return ir.replaced(text, changes)


def ballot(result: str, condition: str, wave: int) -> str:
    """Return the instructions that give `result` a bit for each lane, in 64 bits."""
    narrow = f"%ballot.{result[1:]}"
    return (
        f"{narrow} = call i{wave} @llvm.amdgcn.ballot.i{wave}(i1 {condition})\n"
        f"{result} = {'zext' if wave == 32 else 'bitcast'} i{wave} {narrow} to i64"
    )


def lower(text: str, wave: int) -> str:
    def replacement(match: re.Match[str]) -> str:
        line = match[0].strip()
        found = _MARK.search(line)
        assert found, line
        result = line.partition(" = ")[0]
        operands = _operands(line, found)[3:]
        place = Instruction(line).location
        if found[1] == "shuffle":
            given = ", ".join(f"i32 {operand}" for operand in operands)
            return f"{result} = call i32 @llvm.amdgcn.ds.bpermute({given}){place}"
        if found[1] == "vote":
            return ballot(result, operands[0], wave) + place
        return f"call void @llvm.amdgcn.wave.barrier(){place}"

    return ir.declaring(
        _MARKED_LINE.sub(replacement, text),
        "declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)",
        f"declare i{wave} @llvm.amdgcn.ballot.i{wave}(i1)",
        "declare void @llvm.amdgcn.wave.barrier()",
    )
