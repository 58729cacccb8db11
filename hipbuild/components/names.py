"""CUDA's API names and what becomes of each. tools/generate_names writes the tables.

A row is a CUDA name, its treatment, the nearest HIP name or "-", a detail, and the CUDA version
from which the row holds, or "-". A name has a further row for each version that changed it.

The detail is NVIDIA's declaration, with "@" for the name, unless it says otherwise here. For a
member of an enum it is the enum and a number. For a template or inline function it is "inline".

    rename       The HIP name does the same. With a ROCm that lacks it, a type or value is declared
                 and a function is unsupported.
    tag          A struct that projects declare themselves to avoid an #include. In a port it stands
                 for HIP's, and elsewhere HIP's stands for it.
    declare      A type or macro that is declared as NVIDIA does.
    mirror       Likewise, but in a port it stands for HIP's type.
    constant     A member of a declared enum, or one that ROCm's enum lacks.
    enum         An enum that ROCm numbers otherwise. The detail says whether the two sets of
                 numbers are distinct or overlapping, and what ROCm's own statuses become.
    typedef      Another name for the enum in the detail.
    member       A member of one.
    handle       An integer where ROCm has a pointer, converted like an enum but by code in api/.
    convert      A function that calls HIP's, and converts such enums and handles.
    bind         Likewise, but it passes the same bits to HIP's symbol under CUDA's types.
    adjust       A function that calls a helper in api/, whose name starts the detail. That is given
                 the HIP function, if any, and the converted arguments.
    wrap         A function that the detail defines.
    adapt        Written in the component's include/hipbuild/api/.
    enclose      Likewise, but for ROCm's enums, so a function around it converts them.
    entry        A pointer to the function in the detail, as cuGetProcAddress returns.
    differs      A function or type whose HIP namesake gives other results.
    unsupported  A host function with no counterpart. It says so, and returns "not supported".
    refuse       A device function or template with no counterpart, which is an error to call.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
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


#: The tables begin with this version, and also have the names that it removed.
OLDEST_VERSION = 12000
NEWEST_VERSION = 99000
#: Is added to the number of a member that ROCm lacks, where that would mean something else to it.
ONLY_IN_CUDA = 0x10000


class Row(NamedTuple):
    cuda: str
    treatment: str
    hip: str = "-"
    detail: str = "-"
    since: str = "-"

    @property
    def is_renamed(self) -> bool:
        return self.treatment in ("rename", "tag")

    @property
    def is_function(self) -> bool:
        return self.treatment == "refuse" or self.detail == "inline" or bool(self.prototype)

    @property
    def is_type(self) -> bool:
        is_declared = self.detail.startswith(("struct @", "union @", "enum @", "typedef "))
        return is_declared or self.treatment in ("enum", "typedef", "handle", "entry")

    @property
    def prototype(self) -> str:
        """NVIDIA's, if this is a function that has one."""
        text = self.detail.split(maxsplit=1)[1] if self.treatment == "adjust" else self.detail
        is_function = " @(" in text and not text.startswith(("typedef ", "#"))
        return text.partition(" {")[0] if is_function else ""


def version_number(version: str) -> int:
    """Return 12090 for "12.9", as CUDA_VERSION would."""
    major, minor = version.split(".")
    return 1000 * int(major) + 10 * int(minor)


def path(table: str) -> Path:
    one, described = TABLES[table]
    return one.folder / (f"names_{described.suffix}".rstrip("_") + ".tsv")


def _cells(table: str) -> Iterator[tuple[bytes, ...]]:
    cells = iter(path(table).read_bytes().replace(b"\n", b"\t").split(b"\t"))
    return zip(cells, cells, cells, cells, cells, strict=False)


@cache
def _holds(since: bytes, version: int) -> bool:
    return since == b"-" or version_number(since.decode()) <= version


def _current(table: str, version: int) -> Iterable[tuple[bytes, ...]]:
    return {row[0]: row for row in _cells(table) if _holds(row[4], version)}.values()


def rows(table: str, version: int = NEWEST_VERSION) -> list[Row]:
    """The row of each name that a CUDA version has."""
    return [Row(*map(bytes.decode, row)) for row in _current(table, version)]


def history(table: str) -> list[Row]:
    """The rows of all versions."""
    return [Row(*map(bytes.decode, row)) for row in _cells(table)]


@cache
def build_names(version: int) -> Mapping[bytes, bytes]:
    """The renames of a build, which leaves every other name to the toolkit's headers."""
    names = {
        cuda: hip
        for table, (_, described) in TABLES.items()
        if described.has_renames
        for cuda, treatment, hip, _, _ in _current(table, version)
        if treatment == b"rename"
    }
    return names | {old: new for one in components.ALL for old, new in one.renames.items()}


@cache
def tags(version: int) -> Mapping[str, str]:
    """The name that each of HIP's opaque structs has on the CUDA route."""
    found = [
        (hip.decode(), cuda.decode())
        for table, (_, described) in TABLES.items()
        if described.has_renames
        for cuda, treatment, hip, _, _ in _current(table, version)
        if treatment == b"tag"
    ]
    # Where the driver and the runtime each have one, the runtime's sorts last.
    return dict(sorted(found))


@cache
def export_names() -> Mapping[bytes, bytes]:
    """The nearest HIP name for each that has one, for source that is to do without the toolkit."""
    names = {cuda: hip for table in TABLES for cuda, _, hip, _, _ in _cells(table) if hip != b"-"}
    others = (pair for one in components.ALL for pair in one.exported_names.items())
    return names | {cuda.encode(): hip.encode() for cuda, hip in others}


@cache
def export_headers() -> Mapping[bytes, bytes]:
    """The ROCm header for each of CUDA's."""
    groups = (pair for one in components.ALL for pair in one.exported_headers.items())
    return {cuda.encode(): hip.encode() for hip, names in groups for cuda in names.split()}


@cache
def unsupported_names() -> Mapping[bytes, str]:
    """The functions that have no counterpart, and the library of each."""
    return {
        cuda: one.title
        for table, (one, _) in TABLES.items()
        for cuda, treatment, _, _, _ in _current(table, NEWEST_VERSION)
        if treatment in (b"refuse", b"unsupported")
    }


@cache
def refused_names() -> frozenset[bytes]:
    """Those of them that are an error to call. The others fail when they run."""
    rows = (row for table in TABLES for row in _cells(table))
    return frozenset(row[0] for row in rows if row[1] == b"refuse")
