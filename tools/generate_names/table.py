"""Decides what becomes of each CUDA name. hipbuild/translate/names.py explains the treatments."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count

from clang.cindex import Cursor, CursorKind, Type

from hipbuild.components.names import Row

from . import enums, signatures
from .headers import Declaration
from .rules import (
    ADJUSTED,
    EXCEPTIONS,
    INTEGER_HANDLES,
    KEPT_VALUES,
    OTHER_RANDOM_NUMBERS,
    Family,
)

Declarations = Mapping[str, Declaration]

_SUFFIX = re.compile(r"(_(t|st|enum|v\d))+(?=(_64)?$)")


def _loosely(name: str) -> str:
    return _SUFFIX.sub("", name).replace("_", "").lower()


def _is_driver_status(declaration: Declaration) -> bool:
    return declaration.enumeration is not None and (
        declaration.enumeration.spelling == "cudaError_enum"
    )


class Matcher:
    """Matches the families one after another, because later ones use the types of earlier ones."""

    def __init__(self, hand_written: set[str]) -> None:
        self._hand_written = hand_written
        self._types: dict[str, Type] = {}
        self._symbols: dict[str, str] = {}  # The versioned names of hand-written functions.
        self._missing: set[str] = set()
        self._renumbered: set[str] = set()  # The names of enums, with their typedefs.
        self.doubts: list[str] = []

    def rows(self, family: Family, cuda: Declarations, hip: Declarations) -> list[Row]:
        similar = defaultdict(list)
        for declaration in hip.values():
            similar[_loosely(declaration.name)].append(declaration)
        self._symbols = {
            name: cuda[name].cursor.spelling for name in cuda.keys() & self._hand_written
        }
        rows = []
        for declaration in sorted(cuda.values(), key=lambda each: each.kind != "type"):
            candidates = list(_candidates(declaration, family, hip, similar))
            rows.append(self._row(declaration, candidates))
        self._compare_values(rows, cuda, hip)
        renumbered = enums.renumbered(rows, cuda, hip)
        rows = list(
            enums.with_enums(list(_with_kept_values(rows, cuda, hip)), renumbered, cuda, hip)
        )
        self._renumbered |= {
            row.cuda for row in rows if row.treatment in ("enum", "typedef", "handle")
        }
        return sorted(self._converting(row, cuda[row.cuda]) for row in rows)

    def _converting(self, row: Row, cuda: Declaration) -> Row:
        if OTHER_RANDOM_NUMBERS.fullmatch(row.cuda) and row.hip != "-":
            detail = "type" if cuda.kind == "type" else row.detail
            return Row(row.cuda, "differs", row.hip, detail)
        if cuda.kind == "function" and row.treatment in ("rename", "bind"):
            for names, macro in ADJUSTED.items():
                if re.fullmatch(names, row.cuda):
                    detail = f"{macro} {signatures.prototype(cuda.cursor)}"
                    return Row(row.cuda, "adjust", row.hip, detail)
        if cuda.kind != "function" or row.treatment not in ("rename", "adapt"):
            return row
        prototype = signatures.prototype(cuda.cursor)
        used = self._renumbered.intersection(re.findall(r"\w+", prototype))
        if used and row.treatment == "rename":
            return Row(row.cuda, "convert", row.hip, prototype)
        # A header that spells an enum converts it itself.
        return row._replace(detail=prototype) if used - self._hand_written else row

    def _row(self, cuda: Declaration, candidates: list[Declaration]) -> Row:
        name = cuda.name
        candidates = [each for each in candidates if self._same_enum(cuda, each)]
        nearest = candidates[0].name if candidates else "-"
        if _is_driver_status(cuda):
            value = cuda.cursor.enum_value
            if candidates and candidates[0].cursor.enum_value != value:
                self.doubts.append(f"{name} is {value}, unlike {nearest}")
            return Row(name, "status", nearest, str(value))
        if name in INTEGER_HANDLES:
            self._types[name] = candidates[0].cursor.type
            return Row(name, "handle", nearest)
        # The headers use the libraries' enums, and define only names for the errors' types.
        is_only_used = not (enums.named_by(cuda) or "cudaError").startswith("cudaError")
        if name in self._hand_written and not (is_only_used and candidates):
            if cuda.kind == "type" and candidates and name.endswith(("Complex", "Generator_t")):
                self._types[name] = candidates[0].cursor.type
            return Row(name, "adapt", nearest)
        stem = _SUFFIX.sub("", name)
        if cuda.kind == "function" and self._symbols.get(stem) == name:
            return Row(name, "define", nearest, stem)
        if cuda.kind in ("function", "template"):
            return self._function(cuda, candidates)
        if not candidates:
            self._missing.add(name)
            return Row(name, "missing")
        if cuda.kind == "type":
            self._types[name] = candidates[0].cursor.type
            self._compare_members(cuda, candidates[0])
            if _is_opaque(cuda) and name.startswith("CU"):
                return Row(name, "tag", nearest)
            if cuda.is_tag:
                keyword = cuda.cursor.kind.name.removesuffix("_DECL").lower()
                return Row(name, "rename", nearest, keyword)
        return Row(name, "rename", nearest, cuda.kind)

    def _same_enum(self, cuda: Declaration, hip: Declaration) -> bool:
        """HIP has look-alike enums for the runtime and the driver. Members follow their type."""
        target = self._types.get(cuda.enumeration.spelling) if cuda.enumeration else None
        if not target or not hip.enumeration:
            return True
        return target.get_canonical().get_declaration() == hip.enumeration

    def _function(self, cuda: Declaration, candidates: list[Declaration]) -> Row:
        for hip in candidates:
            # Overloads and inline functions are C++, whose compiler checks each call.
            if "template" in (cuda.kind, hip.kind) or cuda.cursor.is_definition():
                return Row(cuda.name, "rename", hip.name, "inline")
            match signatures.compare(cuda.cursor, hip.cursor, self._types.get):
                case "rename":
                    return Row(cuda.name, "rename", hip.name, "function")
                case "bind":
                    prototype = signatures.prototype(cuda.cursor)
                    if self._missing.isdisjoint(re.findall(r"\w+", prototype)):
                        return Row(cuda.name, "bind", hip.name, prototype)
        for hip in candidates:
            ours, theirs = cuda.cursor.type.spelling, hip.cursor.type.spelling
            self.doubts.append(f"{cuda.name} is refused: {ours}, but {hip.name} is {theirs}")
        return Row(cuda.name, "refuse")

    def _compare_members(self, cuda: Declaration, hip: Declaration) -> None:
        ours, theirs = _members(cuda.cursor), _members(hip.cursor)
        if not cuda.is_tag or not ours:
            return
        if absent := [member for member in ours if member not in theirs]:
            self.doubts.append(f"{hip.name} lacks {cuda.name}'s {', '.join(absent)}")
        elif ours != theirs[: len(ours)]:
            self.doubts.append(f"{hip.name} has {cuda.name}'s members in another order")

    def _compare_values(self, rows: list[Row], cuda: Declarations, hip: Declarations) -> None:
        """Doubt the enums that would be numbered differently, or give duplicate `case` labels."""
        values = defaultdict(set)
        for row in rows:
            ours, theirs = cuda[row.cuda], hip.get(row.hip)
            if row.treatment == "rename" and ours.enumeration and theirs.enumeration:
                pair = ours.cursor.enum_value, theirs.cursor.enum_value
                values[ours.enumeration.spelling].add(pair)
        for enum, pairs in values.items():
            if len({theirs for _, theirs in pairs}) < len({ours for ours, _ in pairs}):
                self.doubts.append(f"members of {enum} become equal")
            elif any(ours != theirs for ours, theirs in pairs):
                self.doubts.append(f"{enum} is numbered differently")


def _with_kept_values(rows: list[Row], cuda: Declarations, hip: Declarations) -> Iterator[Row]:
    """Give each member of the enums in KEPT_VALUES a value, for a ROCm that lacks the name."""
    targets: dict[str, Cursor] = {}
    for row in rows:
        ours = cuda[row.cuda].enumeration
        if ours and row.treatment == "rename" and (theirs := hip[row.hip].enumeration):
            targets.setdefault(ours.get_usr(), theirs)
    used = {key: _values(enum) for key, enum in targets.items()}
    for row in rows:
        enum = cuda[row.cuda].enumeration
        if not enum or not KEPT_VALUES.fullmatch(enum.spelling):
            yield row
            continue
        key, value = enum.get_usr(), cuda[row.cuda].cursor.enum_value
        if row.treatment == "rename" and hip[row.hip].enumeration:
            yield row._replace(detail=_constant(hip[row.hip].cursor.enum_value, targets[key]))
        elif row.treatment != "missing":
            yield row
        elif key not in targets:
            yield Row(row.cuda, "define", "-", f"({value})")
        else:
            # Its own value if that fits, else a spare one that does, else any.
            room = _room(targets[key])
            choices = chain([value] if value in room else [], reversed(room), count(len(room)))
            value = next(choice for choice in choices if choice not in used[key])
            used[key].add(value)
            yield Row(row.cuda, "define", "-", _constant(value, targets[key]))


def _values(enum: Cursor) -> set[int]:
    return {member.enum_value for member in enum.get_children() if member.kind.is_declaration()}


def _room(enum: Cursor) -> range:
    """The values that a constant expression can cast to the enum."""
    return range(1 << max(_values(enum)).bit_length())


def _constant(value: int, enum: Cursor) -> str:
    if value not in _room(enum):
        return f"({value})"
    keyword = "enum " if "@E@" in enum.get_usr() else ""  # Unless it is known only by a typedef.
    return f"(({keyword}{enum.spelling}){value})"


def _candidates(
    cuda: Declaration,
    family: Family,
    hip: Declarations,
    similar: Mapping[str, list[Declaration]],
) -> Iterator[Declaration]:
    stem = cuda.name if _is_opaque(cuda) else _SUFFIX.sub("", cuda.name)
    if exception := EXCEPTIONS.get(cuda.name) or EXCEPTIONS.get(stem):
        if exception != "-":
            yield hip[exception]
        return
    kinds = ("function", "template") if cuda.kind in ("function", "template") else (cuda.kind,)
    seen = set()
    for pattern, replacement in family.spellings:
        spelling, changed = re.subn(pattern, replacement, cuda.name, count=1)
        if not changed:
            continue
        ranked = sorted(
            similar.get(_loosely(spelling), ()),
            # A tag must stay one, to follow `struct`. Otherwise the plainest spelling is best.
            key=lambda each: (
                cuda.is_tag > each.is_tag,
                each.name != spelling,
                each.name.lower() != spelling.lower(),
                each.is_tag,
                len(each.name),
            ),
        )
        for candidate in ranked:
            # An opaque tag is used through pointers, so a handle of the same name will not do.
            pointer = [_is_pointer(each) for each in (cuda, candidate)]
            alike = pointer[0] == pointer[1] or not (cuda.is_tag or candidate.is_tag)
            if candidate.kind in kinds and alike and candidate.name not in seen:
                seen.add(candidate.name)
                yield candidate


def _is_opaque(declaration: Declaration) -> bool:
    return declaration.is_tag and declaration.cursor.get_definition() is None


def _is_pointer(declaration: Declaration) -> bool:
    return declaration.kind == "type" and signatures.shape(declaration.cursor.type)[0] == "pointer"


def _members(cursor: Cursor) -> list[str]:
    record = cursor.type.get_canonical().get_declaration()
    fields = [
        each.spelling for each in record.walk_preorder() if each.kind == CursorKind.FIELD_DECL
    ]
    return [name for name in fields if not re.match("_*(reserved|pad)", name)]


def legacy_blas_rows(legacy: Declarations, hip: Declarations, hand_written: set[str]) -> list[Row]:
    """The handle-free API of cublas.h, whose names are those of cublas_v2.h."""
    rows = []
    for name, declaration in sorted(legacy.items()):
        namesake = hip.get(name.replace("cu", "hip", 1))
        if name in hand_written or declaration.kind != "function":
            rows.append(Row(name, "adapt"))
        elif namesake and (
            text := signatures.with_implicit_handle(declaration.cursor, namesake.cursor)
        ):
            rows.append(Row(name, "wrap", namesake.name, text))
        else:
            rows.append(Row(name, "refuse"))
    return rows
