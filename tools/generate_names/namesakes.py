"""Finds the names of ROCm's that a CUDA name may correspond to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from . import signatures
from .headers import Declaration, Declarations
from .rules import EXCEPTIONS, Family

_SUFFIX = re.compile(r"(_(t|st|enum|v\d))+(?=(_64)?$)")


def stem_of(name: str) -> str:
    return _SUFFIX.sub("", name)


def _loosely(name: str) -> str:
    return stem_of(name).replace("_", "").lower()


def by_spelling(hip: Declarations) -> dict[str, list[Declaration]]:
    similar = defaultdict(list)
    for declaration in hip.values():
        similar[_loosely(declaration.name)].append(declaration)
    return similar


def candidates(
    cuda: Declaration, family: Family, hip: Declarations, similar: Mapping[str, list[Declaration]]
) -> Iterator[Declaration]:
    for found in _by_name(cuda, family, hip, similar):
        if cuda.is_tag and not found.is_tag:  # It must stay a tag, to follow `struct`.
            tag = found.cursor.type.get_canonical().get_declaration().spelling
            if tag in hip and "hip" not in tag.lower():
                continue
            found = hip.get(tag, found)
        yield found


def _by_name(
    cuda: Declaration,
    family: Family,
    hip: Declarations,
    similar: Mapping[str, list[Declaration]],
) -> Iterator[Declaration]:
    stem = cuda.name if cuda.is_opaque else stem_of(cuda.name)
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
            # After a tag for a tag, the plainest spelling is best.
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


def _is_pointer(declaration: Declaration) -> bool:
    return declaration.kind == "type" and signatures.shape(declaration.cursor.type)[0] == "pointer"
