"""Writes one of NVIDIA's declarations as a line of C, with `@` where its name goes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from .headers import Declaration, macro_text, source

_DEFAULT = re.compile(rb"\w+\s*(?:__dv\(|__dparm\(|=)\s*(\w+)")
ARRAYS = {TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY}
_KEYWORDS = {
    CursorKind.STRUCT_DECL: "struct",
    CursorKind.UNION_DECL: "union",
    CursorKind.ENUM_DECL: "enum",
}


def declaration(declared: Declaration) -> str:
    """For an enumerator, its enum and number. An enum's members have rows of their own."""
    cursor = declared.cursor
    if declared.kind == "function":
        return prototype(cursor)
    if declared.is_synonym:
        return f"#define @ {cursor.spelling}"
    if declared.is_macro:
        # The headers are read as C++, and the tables serve C too.
        return "#define @" + re.sub(r"\w+_cast<(\w+)>", r"(\1)", macro_text(cursor))
    if enum := declared.enumeration:
        if not enum.spelling.isidentifier():
            return f"enum {{ @ = {cursor.enum_value} }}"
        return f"{enum.spelling} {cursor.enum_value}"
    if cursor.kind == CursorKind.TYPEDEF_DECL:
        return f"typedef {_declarator(cursor.underlying_typedef_type, '@')}"
    if cursor.kind == CursorKind.ENUM_DECL or declared.is_opaque:
        return f"{_KEYWORDS[cursor.kind]} @"
    return _record(cursor.get_definition(), "@ ")


def prototype(function: Cursor) -> str:
    parameters = [
        spell(argument.type)
        + (f" HIPBUILD_DEFAULT({value})" if (value := default(argument)) else "")
        for argument in function.get_arguments()
    ]
    return f"{spell(function.result_type)} @({', '.join(parameters) or 'void'})"


def default(parameter: Cursor) -> str | None:
    """The default argument as written, which both vendors do through a macro."""
    place = parameter.location
    found = _DEFAULT.match(source(place.file.name), place.offset)
    return found and found[1].decode()


def spell(type_: Type) -> str:
    """The type of a parameter, in a form that its name can follow."""
    if type_.kind in ARRAYS:
        return spell(type_.element_type) + "*"
    text = type_.spelling.replace(" *", "*")
    return f"__typeof__({text})" if "(" in text else text


def fields(record: Cursor) -> Iterator[tuple[Cursor, Cursor | None]]:
    """Each member, with the struct or union that is defined in its declaration."""
    for field in record.type.get_fields():
        element = field.type
        while element.kind in ARRAYS:
            element = element.element_type
        inner = element.get_declaration()
        is_nested = inner.kind in _KEYWORDS and inner.lexical_parent == record
        yield field, inner if is_nested and inner.is_definition() else None


def _record(record: Cursor, name: str = "") -> str:
    if record.kind == CursorKind.ENUM_DECL:
        members = (f"{each.spelling} = {each.enum_value}" for each in record.get_children())
        return f"enum {name}{{ {', '.join(members)} }}"
    members, natural = [], 1
    for field, inner in fields(record):
        own = field.spelling if field.spelling.isidentifier() else ""
        if inner:
            tag = f"{inner.spelling} " if inner.spelling.isidentifier() else ""
            sizes = "".join(re.findall(r"\[\d+\]", field.type.spelling.rpartition(")")[2]))
            text = f"{_record(inner, tag)} {own}{sizes}".rstrip()
        else:
            text = _declarator(field.type, own)
        members.append(text + (f" : {field.get_bitfield_width()};" if field.is_bitfield() else ";"))
        natural = max(natural, field.type.get_align())
    alignment = record.type.get_align()
    aligned = f" __attribute__((aligned({alignment})))" if alignment > natural else ""
    return f"{_KEYWORDS[record.kind]} {name}{{ {' '.join(members)} }}{aligned}"


def _declarator(type_: Type, name: str) -> str:
    text = type_.spelling.replace(" *", "*")
    if "(*)" in text:
        return text.replace("(*)", f"(*{name})", 1)
    return re.sub(r" ?(?=[\[(]|$)", f" {name}", text, count=1)
