"""Decides the numbers of enums' members. hipbuild/toolkit/enums.py uses their rows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind

from hipbuild.components.names import ONLY_IN_CUDA, Row

from .headers import Declaration, Declarations
from .rules import FOLDED_STATUSES, UNCONVERTED_ENUMS

_COUNT = re.compile(r".*([a-z](Max|Count|Range|NumOptions|Types)|_(MAX|END|COUNT|NUM_[A-Z_]+))")


def is_count(member: Declaration) -> bool:
    """Whether a value is a member that only counts the others of its enum."""
    if not member.enumeration or not _COUNT.fullmatch(member.name):
        return False
    return member.number == max(_members(member.enumeration).values())


def named_by(declaration: Declaration) -> str | None:
    """The enum that a type is, or that a value belongs to."""
    if declaration.enumeration:
        return declaration.enumeration.spelling
    definition = declaration.cursor.type.get_canonical().get_declaration()
    is_enum = declaration.kind == "type" and definition.kind == CursorKind.ENUM_DECL
    return definition.spelling if is_enum else None


def renumbered(rows: list[Row], cuda: Declarations, hip: Declarations) -> set[str]:
    """The enums with a member whose counterpart has another number."""
    return {
        ours.enumeration.spelling
        for row in rows
        if row.treatment == "rename"
        and (ours := cuda[row.cuda]).enumeration
        and (theirs := hip[row.hip]).enumeration
        and ours.number != theirs.number
    } - UNCONVERTED_ENUMS


def with_enums(
    rows: list[Row], enums: set[str], cuda: Declarations, hip: Declarations
) -> Iterator[Row]:
    """Rewrite the rows of the enums that are converted, and number what ROCm's others lack."""
    by_name = {row.cuda: row for row in rows}
    members = defaultdict(list)
    for row in rows:
        if enumeration := cuda[row.cuda].enumeration:
            members[enumeration.spelling].append(row)
    for row in rows:
        ours = cuda[row.cuda]
        enum = named_by(ours)
        if enum in enums and not (ours.is_synonym and row.treatment == "declare"):
            yield _converted(row, ours, members[enum], cuda, hip)
        elif row.treatment == "constant" and by_name[enum].treatment in ("rename", "adapt"):
            theirs = _members(hip[by_name[enum].hip].cursor)
            taken = {number for name, number in theirs.items() if not is_count(hip[name])}
            shared = any(
                cuda[each.cuda].number == ours.number and each.treatment == "rename"
                for each in members[enum]
            )
            is_free = shared or ours.number not in taken or is_count(ours)
            number = ours.number + (0 if is_free else ONLY_IN_CUDA)
            yield Row(row.cuda, "constant", row.hip, f"{by_name[enum].hip} {number}")
        else:
            yield row


def _converted(
    row: Row, ours: Declaration, members: list[Row], cuda: Declarations, hip: Declarations
) -> Row:
    enum = named_by(ours)
    if ours.enumeration:
        # A second name for a number means what the first does.
        same = (each.hip for each in [row, *members] if cuda[each.cuda].number == ours.number)
        served = next((name for name in same if name != "-"), "-")
        return Row(row.cuda, "member", served, f"{enum} {ours.number}")
    if row.cuda != enum:
        return Row(row.cuda, "typedef", row.hip, enum)
    theirs = _members(hip[row.hip].cursor)
    shared = any(
        cuda[each.cuda].number in theirs.values() and cuda[each.cuda].number != theirs.get(each.hip)
        for each in members
    )
    folded = [f"{name}={to}" for name, to in FOLDED_STATUSES.items() if name in theirs]
    overlap = "overlapping" if shared else "distinct"
    return Row(row.cuda, "enum", row.hip, " ".join([overlap, *folded]))


def _members(type_: Cursor) -> dict[str, int]:
    children = type_.type.get_canonical().get_declaration().get_children()
    return {each.spelling: each.enum_value for each in children if each.kind.is_declaration()}
