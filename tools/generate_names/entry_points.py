"""The types of cudaTypedefs.h, which tell what form a function has in each version of CUDA."""

from __future__ import annotations

import re

from clang.cindex import Type

from hipbuild.components.names import Row

from . import spelling
from .headers import Declarations
from .namesakes import stem_of


def rows(typedefs: Declarations, driver: Declarations) -> list[Row]:
    functions: dict[tuple[str, str], str] = {}
    # The last wins, so that is a real function, not a macro for one, and its newest version.
    for each in sorted(driver.values(), key=lambda each: (not each.is_synonym, each.name)):
        if each.kind == "function":
            functions[stem_of(each.name), _plain(each.cursor.type)] = each.name
    found = []
    for name, each in sorted(typedefs.items()):
        versioned = re.fullmatch(r"PFN_(\w+?)_v\d+(_pt\w+)?", name)
        if each.kind == "type" and versioned:
            pointee = each.cursor.underlying_typedef_type.get_pointee()
            if function := functions.get((stem_of(versioned[1]), _plain(pointee))):
                found.append(Row(name, "entry", "-", function))
                continue
        found.append(Row(name, "declare", "-", spelling.declaration(each)))
    return found


def _plain(function: Type) -> str:
    return function.get_canonical().spelling
