"""Compares a CUDA struct with its HIP namesake."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from clang.cindex import Cursor

from . import signatures
from .signatures import Renamed
from .spelling import fields

_FILLER = re.compile(r"_*(reserved|pad|internal)", re.I)


class _Member(NamedTuple):
    offset: int
    size: int
    shape: tuple


def can_stand_for(cuda: Cursor, hip: Cursor, renamed: Renamed) -> bool:
    """Whether code that names the members, or lists them in braces, means the same by either."""
    ours, theirs = dict(_members(cuda, renamed)), dict(_members(hip))
    if any(name not in theirs or each.shape != theirs[name].shape for name, each in ours.items()):
        return False
    return all(
        theirs[first].offset <= theirs[second].offset
        for first, second in combinations(ours, 2)
        if ours[first].offset < ours[second].offset
        and first.rpartition(".")[0] == second.rpartition(".")[0]
    )


def has_same_bits(cuda: Cursor, hip: Cursor, alike: Renamed) -> bool:
    """Whether HIP finds each of its members in CUDA's struct, which may have more."""
    ours, theirs = dict(_members(cuda, alike)), dict(_members(hip))
    places = {each[:2] for each in ours.values()}
    return cuda.type.get_size() >= hip.type.get_size() and all(
        ours[name][:2] == each[:2] and signatures.same_bits(ours[name].shape, each.shape)
        if name in ours
        else each[:2] in places
        for name, each in theirs.items()
    )


def unread(cuda: Cursor, hip: Cursor) -> list[str]:
    """The members that only CUDA's has."""
    return sorted(dict(_members(cuda)).keys() - dict(_members(hip)).keys())


def _members(
    record: Cursor, renamed: Renamed | None = None, path: str = "", start: int = 0
) -> Iterator[tuple[str, _Member]]:
    record = record.type.get_canonical().get_declaration()
    for field, inner in fields(record):
        name, offset = field.spelling, start + field.get_field_offsetof()
        if _FILLER.match(name):
            continue
        if inner:
            inside = f"{path}{name}." if name.isidentifier() else path
            yield from _members(inner, renamed, inside, offset)
        else:
            shape = signatures.shape(field.type, renamed)
            yield path + name, _Member(offset, field.type.get_size(), shape)
