"""Compares the types of a CUDA function with those of its HIP namesake."""

from __future__ import annotations

import re
from collections.abc import Callable

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from .spelling import ARRAYS, default

# Gives the HIP type that a CUDA type's name stands for here, if it is renamed.
Renamed = Callable[[str], Type | None]

_FLOATING = {TypeKind.FLOAT, TypeKind.DOUBLE}


def shape(type_: Type, renamed: Renamed | None = None) -> tuple:
    """Reduce a type to what decides compatibility, after the renames if it is CUDA's."""
    const = type_.get_canonical().is_const_qualified()
    if type_.kind == TypeKind.POINTER:
        return "pointer", shape(type_.get_pointee(), renamed), const
    if type_.kind in ARRAYS:
        return "pointer", shape(type_.element_type, renamed), False
    declaration = type_.get_declaration()
    name = declaration.spelling
    if renamed and (hip := renamed(name)):
        category, identity, hip_const = shape(hip)
        return category, identity, const or hip_const
    if re.fullmatch(r"float2|double2|dim3", name):
        return "record", name, const
    if declaration.kind == CursorKind.TYPEDEF_DECL:
        return *shape(declaration.underlying_typedef_type, renamed)[:2], const
    canonical = type_.get_canonical()
    if canonical.kind == TypeKind.ENUM:
        return "enum", canonical.get_declaration().get_usr(), const
    if canonical.kind == TypeKind.RECORD:
        return "record", name, const
    if canonical.kind == TypeKind.FUNCTIONPROTO:
        return "function", tuple(shape(t, renamed)[:2] for t in canonical.argument_types()), False
    if canonical.kind == TypeKind.VOID:
        return "void", None, const
    category = "floating" if canonical.kind in _FLOATING else "integer"
    return category, (canonical.get_size(), canonical.kind.name), const


def _converts(cuda: tuple, hip: tuple) -> bool:
    """Whether an argument of the first type is accepted for the second, unchanged in meaning."""
    if cuda[:2] == hip[:2]:
        return True
    if cuda[0] == hip[0] == "pointer":
        source, target = cuda[1], hip[1]
        return (source[:2] == target[:2] or target[0] == "void") and source[2] <= target[2]
    return cuda[0] == hip[0] and cuda[0] in ("integer", "floating")


def same_bits(cuda: tuple, hip: tuple) -> bool:
    """Whether the two types are passed alike and mean the same."""
    if cuda[:2] == hip[:2]:
        return True
    if cuda[0] == hip[0] == "pointer":
        return "void" in (cuda[1][0], hip[1][0]) or same_bits(cuda[1], hip[1])
    if cuda[0] == hip[0] == "function":
        return len(cuda[1]) == len(hip[1]) and all(map(same_bits, cuda[1], hip[1]))
    if cuda[0] == "enum" and hip[0] == "enum":
        return cuda[1].endswith("@cudaError_enum") and hip[1].endswith("@hipError_t")
    return _integer_size(cuda) is not None and _integer_size(cuda) == _integer_size(hip)


def is_handle_for(cuda: Type, hip: Type) -> bool:
    """Whether CUDA has an integer for what HIP has a pointer to a struct for."""
    ours, theirs = shape(cuda), shape(hip)
    return _integer_size(ours) == 8 and theirs[0] == "pointer" and theirs[1][0] == "record"


def is_untyped_for(cuda: Type, hip: Type) -> bool:
    """Whether CUDA has a pointer to a struct for what HIP has `void*` for."""
    ours, theirs = shape(cuda), shape(hip)
    return ours[0] == theirs[0] == "pointer" and (ours[1][0], theirs[1][0]) == ("record", "void")


def _integer_size(type_: tuple) -> int | None:
    category, identity = type_[:2]
    if category == "pointer" and identity[0] == "void":  # CUdeviceptr is void* in HIP.
        return 8
    if identity == "__half":  # hipBLAS passes halves as uint16_t.
        return 2
    return identity[0] if category == "integer" else None


def compare(cuda: Cursor, hip: Cursor, renamed: Renamed, alike: Renamed) -> str | None:
    """Return the treatment by which HIP's function can serve. `alike` adds our own types."""
    ours, theirs = _shapes(cuda, renamed), _shapes(hip)
    if len(ours) != len(theirs):
        return None
    defaults_kept = all(
        default(a) is None or default(b) is not None
        for a, b in zip(cuda.get_arguments(), hip.get_arguments(), strict=True)
    )
    if defaults_kept and [each[:2] for each in ours] == [each[:2] for each in theirs]:
        return "rename"
    takes_the_call = all(map(_converts, ours[1:], theirs[1:]))
    if takes_the_call and _converts(theirs[0], ours[0]):
        return "convert"
    if all(map(same_bits, _shapes(cuda, alike), theirs)):
        return "bind"
    return "convert" if takes_the_call and same_bits(ours[0], theirs[0]) else None


def _shapes(function: Cursor, renamed: Renamed | None = None) -> list[tuple]:
    types = function.result_type, *(argument.type for argument in function.get_arguments())
    return [shape(each, renamed) for each in types]
