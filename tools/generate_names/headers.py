"""What a set of headers declares, as libclang sees it."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Index, TranslationUnit

_KINDS = {
    CursorKind.FUNCTION_DECL: "function",
    CursorKind.FUNCTION_TEMPLATE: "template",
    CursorKind.TYPEDEF_DECL: "type",
    CursorKind.ENUM_DECL: "type",
    CursorKind.STRUCT_DECL: "type",
    CursorKind.UNION_DECL: "type",
    CursorKind.ENUM_CONSTANT_DECL: "value",
    CursorKind.MACRO_DEFINITION: "value",
}
# The body of `#define cuMemAlloc cuMemAlloc_v2`, with or without a per-thread-stream wrapper.
_SYNONYM = re.compile(r"(?:__\w+\()?([A-Za-z]\w*)\)?")


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str  # function, template, type or value
    cursor: Cursor

    @property
    def enumeration(self) -> Cursor | None:
        """The enum that this value belongs to."""
        enumerator = self.cursor.kind == CursorKind.ENUM_CONSTANT_DECL
        return self.cursor.semantic_parent if enumerator else None

    @property
    def is_tag(self) -> bool:
        """Whether the name can follow `struct`, `union` or `enum`."""
        return self.kind == "type" and self.cursor.kind != CursorKind.TYPEDEF_DECL


def declarations(
    headers: Sequence[str], folders: Sequence[Path], defines: Sequence[str] = ()
) -> dict[str, Declaration]:
    """Everything that the headers declare at file scope. Of overloads, the first."""
    builtin = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    unit = Index.create().parse(
        "all.cpp",
        ["-std=c++17", "-ferror-limit=0", "-isystem", builtin, *(f"-D{name}" for name in defines)]
        + [f"-I{folder}" for folder in folders],
        [("all.cpp", "".join(f"#include <{header}>\n" for header in headers))],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    for problem in unit.diagnostics:
        if problem.severity == problem.Fatal:
            raise SystemExit(f"error: {problem}")
    found: dict[str, Declaration] = {}
    macros = []
    for cursor in _file_scope(unit.cursor):
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            macros.append(cursor)
        elif cursor.spelling.isidentifier():
            found.setdefault(
                cursor.spelling, Declaration(cursor.spelling, _KINDS[cursor.kind], cursor)
            )
    for macro in macros:
        name = macro.spelling
        if name.startswith("_") or name in found:
            continue
        if body := macro_body(macro):
            synonym = _SYNONYM.fullmatch(body)
            original = found.get(synonym[1]) if synonym else None
            found[name] = (
                replace(original, name=name) if original else Declaration(name, "value", macro)
            )
    return found


def macro_body(macro: Cursor) -> str:
    return "".join(token.spelling for token in list(macro.get_tokens())[1:])


def _file_scope(parent: Cursor) -> Iterator[Cursor]:
    for cursor in parent.get_children():
        if cursor.kind in _KINDS:
            yield cursor
        if cursor.kind in (CursorKind.LINKAGE_SPEC, CursorKind.ENUM_DECL):
            yield from _file_scope(cursor)
