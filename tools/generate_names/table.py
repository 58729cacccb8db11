"""Decides what becomes of each CUDA name. hipbuild/components/names.py explains the treatments."""

from __future__ import annotations

import re

from clang.cindex import CursorKind, Type

from hipbuild.components.names import Row

from . import enums, layouts, namesakes, signatures, spelling
from .headers import Declaration, Declarations
from .helpers import ADJUSTED, BRIDGED
from .rules import (
    ALWAYS_OWN,
    ALWAYS_ROCMS,
    INTEGER_HANDLES,
    OTHER_RANDOM_NUMBERS,
    UNCONVERTED_ENUMS,
    WITH_TWO_SIGNATURES,
    WRITTEN_TYPES,
    Family,
)

_ORDER = "type", "value", "function", "template"


class Matcher:
    """Matches the families one after another, because later ones use the types of earlier ones."""

    def __init__(self, hand_written: set[str]) -> None:
        self._spelled = hand_written
        self._symbols: dict[str, str] = {}  # The versioned names of hand-written functions.
        self._renamed: dict[str, Type] = {}
        self._own: set[str] = set()  # The types that are defined as NVIDIA defines them,
        self._alike: dict[str, Type] = {}  # and with the renamed ones, those that HIP can read.
        self._renumbered: set[str] = set()  # The names of enums, with their typedefs.
        self.doubts: list[str] = []

    def rows(self, family: Family, cuda: Declarations, hip: Declarations) -> list[Row]:
        similar = namesakes.by_spelling(hip)
        self._symbols = {name: cuda[name].cursor.spelling for name in cuda.keys() & self._spelled}
        rows = []
        for each in sorted(cuda.values(), key=lambda each: _ORDER.index(each.kind)):
            candidates = list(namesakes.candidates(each, family, hip, similar))
            if each.kind == "type":
                rows.append(self._type(each, candidates, family))
            elif each.kind == "value":
                rows.append(self._value(each, candidates))
            else:
                rows.append(self._function(each, candidates, family))
        rows = list(enums.with_enums(rows, enums.renumbered(rows, cuda, hip), cuda, hip))
        self._renumbered |= {r.cuda for r in rows if r.treatment in ("enum", "typedef", "handle")}
        return sorted(self._converting(row, cuda[row.cuda]) for row in rows)

    def _type(self, cuda: Declaration, candidates: list[Declaration], family: Family) -> Row:
        name, hip = cuda.name, candidates[0] if candidates else None
        row = Row(name, "declare", hip.name if hip else "-", spelling.declaration(cuda))
        if hip and name in INTEGER_HANDLES:
            self._renamed[name] = self._alike[name] = hip.cursor.type
            return Row(name, "handle", hip.name)
        if name in self._spelled and WRITTEN_TYPES.fullmatch(name):
            if hip and name.endswith(("Complex", "Generator_t", "PointerAttributes", "Error")):
                self._renamed[name] = self._alike[name] = hip.cursor.type
            return row._replace(treatment="adapt")
        is_library = family.table not in ("runtime", "driver")
        if hip and is_library and signatures.is_untyped_for(cuda.cursor.type, hip.cursor.type):
            return row._replace(treatment="mirror")
        if hip and not ALWAYS_OWN.fullmatch(name) and self._can_rename(cuda, hip):
            self._renamed[name] = self._alike[name] = hip.cursor.type
            is_tag = cuda.is_opaque and not is_library
            return row._replace(treatment="tag" if is_tag else "rename")
        if not cuda.is_opaque:
            self._own.add(name)
        if hip and signatures.is_handle_for(cuda.cursor.type, hip.cursor.type):
            self._alike[name] = hip.cursor.type
        if not hip or not cuda.is_tag or cuda.is_synonym or enums.named_by(cuda):
            return row
        if layouts.has_same_bits(cuda.cursor, hip.cursor, self._alike.get):
            self._alike[name] = hip.cursor.type
            if unread := layouts.unread(cuda.cursor, hip.cursor):
                self.doubts.append(f"{hip.name} ignores {name}'s {', '.join(unread)}")
        is_mirrored = family.table == "runtime" and not ALWAYS_OWN.fullmatch(name)
        return row._replace(treatment="mirror") if is_mirrored else row

    def _can_rename(self, cuda: Declaration, hip: Declaration) -> bool:
        if cuda.is_opaque or ALWAYS_ROCMS.fullmatch(cuda.name):
            return True
        if cuda.is_synonym:
            return cuda.cursor.spelling in self._renamed
        ours = signatures.shape(cuda.cursor.type, self._renamed.get)
        theirs = signatures.shape(hip.cursor.type)
        if cuda.is_tag:
            return ours[0] == theirs[0] and (
                ours[0] == "enum"
                or layouts.can_stand_for(cuda.cursor, hip.cursor, self._renamed.get)
            )
        if not self._own.isdisjoint(re.findall(r"\w+", spelling.declaration(cuda))):
            return False
        if ours[0] == "pointer" and ours[1][0] == "function":
            return ours == theirs
        return ours[0] == theirs[0]

    def _value(self, cuda: Declaration, candidates: list[Declaration]) -> Row:
        enum = cuda.enumeration.spelling if cuda.enumeration else ""
        target = self._renamed.get(enum)
        # HIP has look-alike enums for the runtime and the driver. Members follow their type.
        definition = target and target.get_canonical().get_declaration()
        fitting = (
            c for c in candidates if not (target and c.enumeration) or c.enumeration == definition
        )
        hip = next(fitting, None)
        detail = spelling.declaration(cuda)
        row = Row(cuda.name, "declare" if "@" in detail else "constant", "-", detail)
        if cuda.name in self._spelled and WRITTEN_TYPES.fullmatch(cuda.name):
            return row._replace(treatment="adapt", hip=hip.name if hip else "-")
        if not hip or (enums.is_count(cuda) and cuda.number != hip.number):
            return row
        if cuda.number != hip.number and (not target or enum in UNCONVERTED_ENUMS):
            self.doubts.append(f"{cuda.name} is {cuda.number}, and {hip.name} is {hip.number}")
        if enum and not (target and hip.enumeration):
            return row._replace(hip=hip.name)
        if row.treatment == "constant":
            detail = f"{definition.spelling} {hip.number}"
        return Row(cuda.name, "rename", hip.name, detail)

    def _function(self, cuda: Declaration, candidates: list[Declaration], family: Family) -> Row:
        name, nearest = cuda.name, candidates[0].name if candidates else "-"
        is_inline = cuda.kind == "template" or cuda.cursor.is_definition()
        detail = "inline" if is_inline else spelling.prototype(cuda.cursor)
        if name in self._spelled:
            return Row(name, "adapt", nearest, detail)
        if self._symbols.get(namesakes.stem_of(name)) == name:
            return Row(name, "declare", nearest, f"#define @ {namesakes.stem_of(name)}")
        if is_inline:  # These are C++, whose compiler checks each call.
            return Row(name, "rename", nearest, detail) if candidates else Row(name, "refuse")
        for pattern, helper, callee in BRIDGED:
            if re.fullmatch(rf"(?:{pattern})(\(.*)?", name + detail.partition("@")[2]):
                callee = nearest if callee == "=" else callee
                return Row(name, "adjust", callee, f"{helper} {detail}")
        for hip in candidates:
            if hip.kind == "template":
                return Row(name, "rename", hip.name, detail)
            treatment = signatures.compare(
                cuda.cursor, hip.cursor, self._renamed.get, self._alike.get
            )
            if treatment == "rename" and name in WITH_TWO_SIGNATURES:
                treatment = "convert"
            if (
                treatment
                and cuda.is_overloaded
                and (treatment != "rename" or not hip.is_overloaded)
            ):
                self.doubts.append(f"{name} loses its overloads")
            if treatment:
                return Row(name, treatment, hip.name, detail)
        for hip in candidates:
            theirs = hip.cursor.type.spelling
            self.doubts.append(f"{name} is unsupported: {detail}, but {hip.name} is {theirs}")
        return Row(name, "unsupported", "-", detail)

    def _converting(self, row: Row, cuda: Declaration) -> Row:
        if OTHER_RANDOM_NUMBERS.fullmatch(row.cuda) and row.hip != "-":
            return row._replace(treatment="differs")
        if cuda.cursor.kind != CursorKind.FUNCTION_DECL:
            return row
        if row.treatment in ("rename", "convert", "bind"):
            for names, helper in ADJUSTED.items():
                if re.fullmatch(names, row.cuda):
                    return row._replace(treatment="adjust", detail=f"{helper} {row.detail}")
        used = self._renumbered.intersection(re.findall(r"\w+", row.detail))
        if used and row.treatment == "rename":
            return row._replace(treatment="convert")
        # A header that spells an enum converts it itself.
        if row.treatment == "adapt" and used - self._spelled:
            return row._replace(treatment="enclose")
        return row
