"""CUDA's names and what becomes of each. `tools/generate_names` writes the tables."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache

_TABLES = os.path.join(os.path.dirname(__file__), "tables")


def rows(table: str) -> Iterator[tuple[bytes, ...]]:
    with open(os.path.join(_TABLES, f"{table}.tsv"), "rb") as file:
        cells = iter(file.read().replace(b"\n", b"\t").split(b"\t"))
    return zip(*[cells] * 5, strict=False)


@cache
def build_names() -> Mapping[bytes, bytes]:
    return {row[0]: row[2] for row in rows("runtime")}


def export_names() -> Mapping[bytes, bytes]:
    return build_names()


def export_headers() -> Mapping[bytes, bytes]:
    return {b"cuda_runtime.h": b"hip/hip_runtime.h"}


def unsupported_names() -> Mapping[bytes, str]:
    return {}
