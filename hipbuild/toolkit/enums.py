"""The enums that ROCm numbers otherwise, and the functions that convert them on the way in and out.

Such an enum is a type of its own with CUDA's numbers. A port mixes both vendors' names as if they
were one type, which no two C++ enums allow, so there CUDA's names stand for ROCm's. Its functions
still take CUDA's numbers wherever those cannot be mistaken for ROCm's.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from hipbuild.components.names import ONLY_IN_CUDA, Row

# The header of a library also defines HIPBUILD_PORTED_<table>, if ROCm's was read before it.
_IS_PORT = "(defined(HIPBUILD_ROCM_ENUMS) ? HIPBUILD_ROCM_ENUMS : (USE_ROCM + 0 || USE_HIP + 0))"


class _Member(NamedTuple):
    cuda: str
    hip: str  # Empty if this ROCm lacks it.
    number: int


class Enum(NamedTuple):
    table: str
    names: list[Row]  # The enum itself, and then its typedefs.
    members: list[_Member]  # A handle has none.
    is_distinct: bool  # No number means one thing to CUDA and another to ROCm.
    folded: dict[str, str]  # Members that only ROCm has, each with the nearest of CUDA's.

    @property
    def name(self) -> str:
        return self.names[0].cuda

    @property
    def rocm_type(self) -> str:
        return self.names[-1].hip


def read(tables: Mapping[str, list[Row]], declared: Container[str]) -> dict[str, Enum]:
    """Return the enums by each of their names, as far as this ROCm has them."""
    enums = {}
    for table, rows in tables.items():
        for row in rows:
            if row.treatment in ("enum", "handle") and row.hip in declared:
                overlap, *pairs = row.detail.split()
                split = (pair.split("=") for pair in pairs)
                folded = {hip: cuda for hip, cuda in split if hip in declared}
                enums[row.cuda] = Enum(table, [row], [], overlap == "distinct", folded)
        for row in rows:
            if row.treatment == "typedef" and row.detail in enums:
                enums[row.cuda] = enums[row.detail]
                enums[row.cuda].names.append(row)
            elif row.treatment == "member":
                name, number = row.detail.split()
                known = row.hip if row.hip in declared else ""
                if name in enums:
                    enums[name].members.append(_Member(row.cuda, known, int(number)))
    return enums


def definitions(table: str, enums: Mapping[str, Enum]) -> Iterator[str]:
    own = [enum for name, enum in enums.items() if enum.table == table and name == enum.name]
    choice = f"HIPBUILD_ROCM_ENUMS_{table}"
    names = [each.cuda for enum in own for each in _names_and_members(enum)]
    # A project that has made macros of these names is a port, whatever else it says.
    signs = [_IS_PORT, *(f"defined({name})" for name in (f"HIPBUILD_PORTED_{table}", *names))]
    yield "#if " + " || ".join(signs)
    yield f"#define {choice} 1"
    for enum in own:
        yield from _as_rocms(enum)
    yield f"#else\n#define {choice} 0"
    for enum in own:
        members = ",\n".join(f"{member.cuda} = {member.number}" for member in enum.members)
        typedefs = ", ".join(row.cuda for row in enum.names)
        type_ = f"enum {enum.name} {{\n{members}\n}}" if members else "int"
        yield f"typedef {type_} {typedefs};"
    yield "#endif"
    for enum in own:
        yield from _conversions(enum, choice) if enum.members else ()


def _names_and_members(enum: Enum) -> list[Row | _Member]:
    return [*enum.names, *enum.members]


def _as_rocms(enum: Enum) -> Iterator[str]:
    pairs = [(row.cuda, row.hip) for row in enum.names]
    pairs += [(member.cuda, member.hip) for member in enum.members if member.hip]
    for cuda, hip in pairs:
        yield f"#ifndef {cuda}\n#define {cuda} {hip}\n#endif"
    for cuda, hip, number in enum.members:
        if not hip:
            member = f"HIPBUILD_MEMBER({enum.rocm_type}, {cuda}, {ONLY_IN_CUDA + number});"
            yield f"#ifndef {cuda}\n{member}\n#endif"


def _conversions(enum: Enum, choice: str) -> Iterator[str]:
    matched = [member for member in enum.members if member.hip]
    numbers = [member.number for member in enum.members]
    rocm, cuda = enum.rocm_type, enum.names[-1].cuda
    yield f"static inline {rocm} hipbuild_to_rocm_{enum.name}(int value) {{"
    if not enum.is_distinct:
        yield f"  if ({choice}) return ({rocm})value;"
    yield from (f"  if (value == {m.number}) return {m.hip};" for m in matched)
    # A member of CUDA's that ROCm lacks must be rejected, not taken for another of ROCm's.
    yield f"  if (value >= {min(numbers)} && value <= {max(numbers)}) value += {ONLY_IN_CUDA};"
    yield f"  return ({rocm})value;\n}}"
    yield f"static inline {cuda} hipbuild_from_rocm_{enum.name}(int value) {{"
    yield f"#if !{choice}"
    for hip, ours in (
        {member.hip: member.cuda for member in reversed(matched)} | enum.folded
    ).items():
        yield f"  if (value == {hip}) return {ours};"
    yield f"#endif\n  return ({cuda})value;\n}}"
