"""Declares the types, constants and macros of a name table that ROCm does not supply."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from hipbuild.components.names import Row

_TAG = re.compile(r"(struct|union|enum) @")


def unless_defined(name: str, text: str) -> str:
    """A project's own ROCm port may have made the name a macro already."""
    return f"#ifndef {name}\n{text}\n#endif"


def of(table_name: str, table: list[Row], declared: Container[str]) -> Iterator[str]:
    """`declared` has the names in the installed ROCm's headers."""
    needed = {
        row.cuda: row
        for row in table
        if row.treatment in ("declare", "mirror", "constant")
        or (row.is_renamed and row.hip not in declared and not row.is_function)
    }
    members = defaultdict(list)
    for row in needed.values():
        if "@" not in row.detail:
            members[row.detail.split()[0]].append(row)
    for row in _in_order_of_use(needed):
        name = row.hip if row.is_renamed else row.cuda
        own = members.pop(row.cuda, []) if row.detail == "enum @" and not row.is_renamed else []
        text = _declaration(row, name, own)
        if row.treatment == "mirror" and row.hip in declared:
            is_port = f"HIPBUILD_ROCM_ENUMS_{table_name}"
            text = f"#if {is_port}\n#define {name} {row.hip}\n#else\n{text}\n#endif"
        yield _guarded(row, text)
    for enum, rows in members.items():
        for row in rows:
            name = row.hip if row.is_renamed else row.cuda
            yield _guarded(row, f"HIPBUILD_MEMBER({enum}, {name}, {row.detail.split()[1]});")


def _in_order_of_use(rows: dict[str, Row]) -> Iterator[Row]:
    pending = {name: row for name, row in rows.items() if "@" in row.detail}

    def visit(name: str) -> Iterator[Row]:
        if row := pending.pop(name, None):
            for word in re.findall(r"\w+", row.detail):
                yield from visit(word)
            yield row

    for name in rows:
        yield from visit(name)


def _declaration(row: Row, name: str, members: list[Row]) -> str:
    text = row.detail.replace("@", name)
    if text.startswith("#"):
        return text
    if row.detail == "enum @":
        listed = (unless_defined(m.cuda, f"{m.cuda} = {m.detail.split()[1]},") for m in members)
        # One that stands in for ROCm's gets its members one by one, so it has room for any.
        body = "\n".join(listed) or f"hipbuild_last_{name} = 0x7fffffff"
        # A port may have made macros of them all.
        spare = f"#ifdef {members[0].cuda}\nhipbuild_last_{name}\n#endif\n" if members else ""
        text += f" {{\n{body}\n{spare}}}"
    # The tables have one row for a tag and a typedef of the same name.
    is_definition = _TAG.match(row.detail) and "{" in text
    return f"typedef {text} {name};" if is_definition else f"{text};"


def _guarded(row: Row, text: str) -> str:
    if not row.is_renamed:
        return unless_defined(row.cuda, text)
    # Several of CUDA's names may stand for the same one of ROCm's.
    mark = f"HIPBUILD_HAS_{row.hip}"
    return f"#if !defined({row.hip}) && !defined({mark})\n#define {mark}\n{text}\n#endif"
