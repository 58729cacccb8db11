"""What a set of headers declares, as libclang sees it."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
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
_COMMENT_OR_BREAK = re.compile(r"/\*.*?\*/|//[^\n]*|\\\r?\n", re.DOTALL)


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str  # function, template, type or value
    cursor: Cursor
    file: str  # Without its folder.
    is_overloaded: bool = False

    @property
    def enumeration(self) -> Cursor | None:
        """The enum that this value belongs to."""
        enumerator = self.cursor.kind == CursorKind.ENUM_CONSTANT_DECL
        return self.cursor.semantic_parent if enumerator else None

    @property
    def is_tag(self) -> bool:
        """Whether the name can follow `struct`, `union` or `enum`."""
        return self.kind == "type" and self.cursor.kind != CursorKind.TYPEDEF_DECL

    @property
    def is_macro(self) -> bool:
        return self.cursor.kind == CursorKind.MACRO_DEFINITION

    @property
    def is_opaque(self) -> bool:
        return self.is_tag and self.cursor.get_definition() is None

    @property
    def is_synonym(self) -> bool:
        """Whether it is a macro for the name of something else, which `cursor` then is."""
        return self.cursor.spelling != self.name

    @property
    def number(self) -> int | None:
        """The value of an enumerator, or of a macro that is a plain integer."""
        if self.enumeration:
            return self.cursor.enum_value
        plain = re.fullmatch(r" \(?(-?(?:0x[\da-f]+|\d+))[ul]*\)?", macro_text(self.cursor), re.I)
        return int(plain[1], 16 if "x" in plain[1].lower() else 10) if plain else None


Declarations = Mapping[str, Declaration]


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
        name, kind = cursor.spelling, _KINDS[cursor.kind]
        if not name.isidentifier() or name.startswith("__") or not cursor.location.file:
            continue
        new = Declaration(name, kind, cursor, Path(cursor.location.file.name).name)
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            macros.append(new)
        elif name not in found:
            found[name] = new
        elif kind in ("function", "template") and cursor.canonical != found[name].cursor.canonical:
            found[name] = replace(found[name], is_overloaded=True)
    for macro in macros:
        if macro.name[0] == "_" or macro.name in found or not (text := macro_text(macro.cursor)):
            continue
        synonym = _SYNONYM.fullmatch(text[1:]) if text[0] == " " else None
        original = found.get(synonym[1]) if synonym else None
        found[macro.name] = replace(original, name=macro.name) if original else macro
    return found


def macro_text(macro: Cursor) -> str:
    """What follows a macro's name: its parameters or a space, and its body."""
    start, end = macro.extent.start, macro.extent.end
    text = source(start.file.name)[start.offset + len(macro.spelling) : end.offset]
    return re.sub(r"\s+", " ", _COMMENT_OR_BREAK.sub(" ", text.decode())).rstrip()


@cache
def source(path: str) -> bytes:
    return Path(path).read_bytes()


def _file_scope(parent: Cursor) -> Iterator[Cursor]:
    for cursor in parent.get_children():
        kind = cursor.kind
        if kind in _KINDS:
            yield cursor
        if kind in (CursorKind.LINKAGE_SPEC, CursorKind.ENUM_DECL):
            yield from _file_scope(cursor)
