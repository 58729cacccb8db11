"""Compares a CUDA function with its HIP namesake, and writes what bridges the two."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Type, TypeKind

# Gives the HIP type that a CUDA type's name stands for here, if it is renamed.
Renamed = Callable[[str], Type | None]

_FLOATING = {TypeKind.FLOAT, TypeKind.DOUBLE}
_DEFAULT = re.compile(rb"\w+\s*(?:__dv\(|__dparm\(|=)\s*(\w+)")
_ARRAYS = {TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY}


def shape(type_: Type, renamed: Renamed | None = None) -> tuple:
    """Reduce a type to what decides compatibility, after the renames if it is CUDA's."""
    const = type_.get_canonical().is_const_qualified()
    if type_.kind == TypeKind.POINTER:
        return "pointer", shape(type_.get_pointee(), renamed), const
    if type_.kind in _ARRAYS:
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


def _same_bits(cuda: tuple, hip: tuple) -> bool:
    """Whether the two types are passed alike and mean the same."""
    if cuda[:2] == hip[:2]:
        return True
    if cuda[0] == hip[0] == "pointer":
        return "void" in (cuda[1][0], hip[1][0]) or _same_bits(cuda[1], hip[1])
    if cuda[0] == hip[0] == "function":
        return len(cuda[1]) == len(hip[1]) and all(map(_same_bits, cuda[1], hip[1]))
    if cuda[0] == "enum" and hip[0] == "enum":
        return cuda[1].endswith("@cudaError_enum") and hip[1].endswith("@hipError_t")
    return _integer_size(cuda) is not None and _integer_size(cuda) == _integer_size(hip)


def _integer_size(type_: tuple) -> int | None:
    category, identity = type_[:2]
    if category == "pointer" and identity[0] == "void":  # CUdeviceptr is void* in HIP.
        return 8
    if identity == "__half":  # hipBLAS passes halves as uint16_t.
        return 2
    return identity[0] if category == "integer" else None


def compare(cuda: Cursor, hip: Cursor, renamed: Renamed) -> str | None:
    """Return "rename" if every call carries over, "bind" if only the machine code does."""
    ours = [shape(argument.type, renamed) for argument in cuda.get_arguments()]
    theirs = [shape(argument.type) for argument in hip.get_arguments()]
    if len(ours) != len(theirs):
        return None
    results = shape(cuda.result_type, renamed), shape(hip.result_type)
    defaults_kept = all(
        default(a) is None or default(b) is not None
        for a, b in zip(cuda.get_arguments(), hip.get_arguments(), strict=True)
    )
    if defaults_kept and _converts(*reversed(results)) and all(map(_converts, ours, theirs)):
        return "rename"
    if _same_bits(*results) and all(map(_same_bits, ours, theirs)):
        return "bind"
    return None


def default(parameter: Cursor) -> str | None:
    """The default argument as written, which both vendors do through a macro."""
    place = parameter.location
    found = _DEFAULT.match(_source(place.file.name), place.offset)
    return found and found[1].decode()


@cache
def _source(path: str) -> bytes:
    return Path(path).read_bytes()


def spell(type_: Type) -> str:
    """The type as C and C++ both accept it."""
    if type_.kind in _ARRAYS:
        return spell(type_.element_type) + "*"
    return type_.spelling.replace(" *", "*")


def prototype(cuda: Cursor) -> str:
    """The function's type, with `@` where its name goes."""
    parameters = [
        spell(argument.type)
        + (f" HIPBUILD_DEFAULT({value})" if (value := default(argument)) else "")
        for argument in cuda.get_arguments()
    ]
    return f"{spell(cuda.result_type)} @({', '.join(parameters) or 'void'})"


def with_implicit_handle(legacy: Cursor, hip: Cursor) -> str | None:
    """Define a function of the handle-free cuBLAS API by its hipBLAS namesake.

    The old API takes letters for enums and scalars by value, and returns its result.
    """
    ours = list(legacy.get_arguments())
    theirs = list(hip.get_arguments())[1:]
    returns = legacy.result_type.kind != TypeKind.VOID
    names = [f"a{number}" for number in range(len(ours))]
    arguments = []
    for name, argument, target in zip(names, ours, theirs, strict=False):
        source, wanted = shape(argument.type), shape(target.type)
        if wanted[0] == "enum":
            letter = re.fullmatch(r"hipblas([A-Z][a-z]+)\w*", target.type.spelling)[1]
            arguments.append(f"hipbuild_blas_{letter.lower()}({name})")
        elif wanted[0] == "pointer" and source[0] != "pointer":
            arguments.append(f"&{name}")
        else:
            arguments.append(name)
    if returns:
        arguments.append("&result")
    elif legacy.spelling.endswith("trmm"):  # In place here, with a separate output there.
        arguments += arguments[-2:]
    if len(arguments) != len(theirs):
        return None
    parameters = ", ".join(f"{spell(a.type)} {name}" for a, name in zip(ours, names, strict=True))
    helper = "HIPBUILD_BLAS_LEGACY_NRM2, " if legacy.spelling.endswith("nrm2") else ""
    body = f"HIPBUILD_BLAS_CALL({helper}{hip.spelling}, {', '.join(arguments)});"
    result = spell(legacy.result_type)
    if returns:
        body = f"{result} result; memset(&result, 0, sizeof result); {body} return result;"
    return f"{result} @({parameters}) {{ {body} }}"
