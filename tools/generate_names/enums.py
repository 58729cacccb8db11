"""Finds the enums that ROCm numbers otherwise. hipbuild/toolkit/enums.py uses their rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from clang.cindex import Cursor, CursorKind

from hipbuild.components.names import Row

from .headers import Declaration
from .rules import FOLDED_STATUSES, UNCONVERTED_ENUMS

Declarations = Mapping[str, Declaration]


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
        and ours.cursor.enum_value != theirs.cursor.enum_value
    } - UNCONVERTED_ENUMS


def with_enums(
    rows: list[Row], enums: set[str], cuda: Declarations, hip: Declarations
) -> Iterator[Row]:
    for row in rows:
        ours = cuda[row.cuda]
        enum = named_by(ours)
        if enum not in enums or row.treatment == "missing":
            yield row
        elif ours.enumeration:
            spare = f" {row.detail}" if row.detail.startswith("(") else ""
            yield Row(row.cuda, "member", row.hip, f"{enum} {ours.cursor.enum_value}{spare}")
        elif row.cuda != enum:
            yield Row(row.cuda, "typedef", row.hip, enum)
        else:
            theirs = _members(hip[row.hip].cursor)
            numbers = set(theirs.values())
            shared = any(
                cuda[each.cuda].cursor.enum_value in numbers
                and cuda[each.cuda].cursor.enum_value != theirs.get(each.hip)
                for each in rows
                if cuda[each.cuda].enumeration and named_by(cuda[each.cuda]) == enum
            )
            folded = [f"{name}={to}" for name, to in FOLDED_STATUSES.items() if name in theirs]
            overlap = "overlapping" if shared else "distinct"
            yield Row(row.cuda, "enum", row.hip, " ".join([overlap, *folded]))


def _members(type_: Cursor) -> dict[str, int]:
    children = type_.type.get_canonical().get_declaration().get_children()
    return {each.spelling: each.enum_value for each in children if each.kind.is_declaration()}
