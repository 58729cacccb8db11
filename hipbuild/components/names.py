"""CUDA's API names and what becomes of each. tools/generate_names writes the tables.

A row is a CUDA name, its treatment, the nearest HIP name or "-", and a detail:

    rename   The HIP name does the same. The detail is what the name is: a function, an inline
             function or template, a value, a type, or the tag of a struct, union or enum.
             For a status, it is the constant to use with a ROCm that lacks the name.
    tag      Likewise, for a struct that projects declare themselves to avoid an #include.
    enum     An enum that ROCm numbers otherwise. The detail says whether the two sets of numbers
             are distinct or overlapping, and what the statuses that only ROCm has become.
    typedef  Another name for the enum in the detail.
    member   A member of one: the enum, CUDA's number, and for a status the constant as above.
    handle   An integer where ROCm has a pointer, converted like an enum but by code in api/.
    convert  A function with such an enum or handle in its prototype (the detail, "@" for its name).
    adjust   A function whose HIP namesake needs other arguments, or more calls. The detail is a
             helper in api/ and the prototype. It is given the namesake and converted arguments.
    adapt    Written in the component's include/hipbuild/api/. With a prototype as its detail,
             it was written for ROCm's enums, and is wrapped to convert them.
    differs  A function or type whose HIP namesake gives other results.
    bind     Declared with CUDA's types (the detail) for HIP's symbol; enums are converted.
    wrap     Defined by the detail.
    define   A macro for the detail, such as the number of a status that ROCm never returns.
    status   A member of CUresult, with its value.
    refuse   A function with no counterpart.
    missing  A type or value with no counterpart.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hipbuild import components
from hipbuild.components.model import Component, Table

#: Each table with its component, by a name such as `cublas` or `cublas_v2`.
TABLES: dict[str, tuple[Component, Table]] = {
    f"{one.name}_{table.suffix}".rstrip("_"): (one, table)
    for one in components.ALL
    for table in one.tables
}


class Row(NamedTuple):
    cuda: str
    treatment: str
    hip: str = "-"
    detail: str = "-"


def path(table: str) -> Path:
    one, described = TABLES[table]
    return one.folder / (f"names_{described.suffix}".rstrip("_") + ".tsv")


def rows(table: str) -> Iterator[tuple[bytes, ...]]:
    cells = iter(path(table).read_bytes().replace(b"\n", b"\t").split(b"\t"))
    return zip(cells, cells, cells, cells, strict=False)


@cache
def build_names() -> Mapping[bytes, bytes]:
    """The renames of a build, which leaves every other name to the toolkit's headers."""
    names = {
        cuda: hip
        for table in TABLES
        for cuda, treatment, hip, _ in rows(table)
        if treatment in (b"rename", b"tag")
    }
    return names | {old: new for one in components.ALL for old, new in one.renames.items()}


@cache
def export_names() -> Mapping[bytes, bytes]:
    """The nearest HIP name for each that has one, for source that is to do without the toolkit."""
    names = {cuda: hip for table in TABLES for cuda, _, hip, _ in rows(table) if hip != b"-"}
    others = (pair for one in components.ALL for pair in one.exported_names.items())
    return names | {cuda.encode(): hip.encode() for cuda, hip in others}


@cache
def export_headers() -> Mapping[bytes, bytes]:
    """The ROCm header for each of CUDA's."""
    groups = (pair for one in components.ALL for pair in one.exported_headers.items())
    return {cuda.encode(): hip.encode() for hip, names in groups for cuda in names.split()}


@cache
def unsupported_names() -> Mapping[bytes, str]:
    """The API names that have no counterpart, and the library of each."""
    return {
        cuda: one.title
        for table, (one, _) in TABLES.items()
        for cuda, treatment, _, _ in rows(table)
        if treatment in (b"refuse", b"missing")
    }
