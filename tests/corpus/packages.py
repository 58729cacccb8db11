"""The list of packages, and how each is built."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpus import TESTS

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


@dataclass(frozen=True)
class Package:
    """An entry of tests/corpus.toml."""

    name: str
    version: str
    group: str
    #: What its build puts to the test.
    tests: str = ""
    env: dict[str, str] = field(default_factory=dict)
    pip: list[str] = field(default_factory=list)
    kernels: bool = True

    @property
    def requirement(self) -> str:
        return f"{self.name}=={self.version}"


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*")
    parser.add_argument("--group", nargs="+", default=["nvcc", "cmake", "torch"])
    parser.add_argument("--list", type=Path, default=TESTS / "corpus.toml")


def named(path: Path, names: Sequence[str]) -> list[Package]:
    listed = read_toml(path)
    if unknown := [name for name in names if name not in listed]:
        sys.exit(f"{path} has no {unknown[0]}; it has {', '.join(listed)}")
    return [Package(name, **listed[name]) for name in names]


def chosen(options: argparse.Namespace) -> list[Package]:
    listed = read_toml(options.list)
    in_groups = [name for name, entry in listed.items() if entry["group"] in options.group]
    return named(options.list, options.names or in_groups)
