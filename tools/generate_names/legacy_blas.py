"""The handle-free API of cublas.h, whose names are those of cublas_v2.h."""

from __future__ import annotations

import re
from collections.abc import Container

from clang.cindex import Cursor, TypeKind

from hipbuild.components.names import Row

from . import spelling
from .headers import Declarations
from .signatures import shape
from .spelling import spell


def rows(legacy: Declarations, hip: Declarations, hand_written: Container[str]) -> list[Row]:
    found = []
    for name, declaration in sorted(legacy.items()):
        namesake = hip.get(name.replace("cu", "hip", 1))
        detail = spelling.declaration(declaration)
        if name in hand_written or declaration.kind != "function":
            found.append(Row(name, "adapt", "-", detail))
        elif namesake and (text := _with_implicit_handle(declaration.cursor, namesake.cursor)):
            found.append(Row(name, "wrap", namesake.name, text))
        else:
            found.append(Row(name, "unsupported", "-", detail))
    return found


def _with_implicit_handle(legacy: Cursor, hip: Cursor) -> str | None:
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
