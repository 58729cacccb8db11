"""Write the components' name tables from NVIDIA's headers and those of the installed ROCm.

CONTRIBUTING.md says how to unpack the headers. What needs a human's judgement is printed.
"""

from __future__ import annotations

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hipbuild.components.names import OLDEST_VERSION, Row, path, version_number

from . import entry_points, legacy_blas
from .headers import Declaration, Declarations, declarations
from .rules import FAMILIES, NOT_API, VERSION_PARTS, Family
from .table import Matcher

PACKAGE = Path(__file__).resolve().parents[2] / "hipbuild"
_NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')

Known = dict[str, dict[str, Declaration]]


@cache
def hand_written() -> set[str]:
    """The headers in api/ call HIP's functions, so they define each of CUDA's that they spell."""
    paths = PACKAGE.glob("**/include/hipbuild/api/*.h")
    return set(re.findall(r"\w+", _NOT_CODE.sub("", "\n".join(p.read_text() for p in paths))))


def read(toolkit: Path, known: Known, families: list[Family]) -> None:
    """Add a release's names to each family. Those that it no longer has are kept."""
    folders = sorted(toolkit.glob("nvidia/*/include"))

    def declared(headers: tuple[str, ...]) -> Declarations:
        present = [name for name in headers if any((each / name).exists() for each in folders)]
        return declarations(present, folders) if present else {}

    def update(table: str, found: dict[str, Declaration]) -> None:
        known[table] = found | {name: d for name, d in known[table].items() if name not in found}

    claimed: set[str] = set()
    for family in families:
        found = {
            name: each
            for name, each in declared(family.cuda_headers).items()
            if (re.match(family.names, name) or re.fullmatch(family.files, each.file))
            and name not in claimed
            and not (each.is_macro and NOT_API.fullmatch(name))
            and name not in VERSION_PARTS
        }
        update(family.table, found)
        claimed.update(known[family.table])
        if family.table == "cublas":
            legacy = declared(("cublas.h",)).items()
            update(
                "cublas_legacy",
                {n: d for n, d in legacy if n.startswith("cublas") and d.file == "cublas.h"},
            )
        if family.table == "driver":
            typedefs = declared(("cudaTypedefs.h", "cudaProfilerTypedefs.h")).items()
            # Older releases name types that are gone.
            known["driver_typedefs"] = {n: d for n, d in typedefs if n.startswith("PFN_")}


@cache
def rocm_declarations(headers: tuple[str, ...], prefix: Path) -> Declarations:
    return declarations(headers, [prefix / "include"], ["__HIP_PLATFORM_AMD__"]) if headers else {}


def tables(
    known: Known, families: list[Family], rocm: Path, matcher: Matcher
) -> Iterator[tuple[str, list[Row]]]:
    for family in families:
        hip = rocm_declarations(family.hip_headers, rocm)
        # Names that ROCm has too need nothing.
        cuda = {name: each for name, each in known[family.table].items() if name not in hip}
        rows = matcher.rows(family, cuda, hip)
        if family.table == "cublas":
            legacy = known["cublas_legacy"]
            yield "cublas_legacy", legacy_blas.rows(legacy, hip, hand_written())
            yield "cublas_v2", [row for row in rows if row.cuda in legacy]
            rows = [row for row in rows if row.cuda not in legacy]
        if family.table == "driver":
            yield "driver_typedefs", entry_points.rows(known["driver_typedefs"], cuda)
        yield family.table, rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="generate_names", description=__doc__)
    parser.add_argument("toolkits", nargs="+", type=Path, help="folders with names such as 12.9")
    parser.add_argument("--rocm", type=Path, default=Path("/usr"), help="ROCm's prefix")
    parser.add_argument("--only", nargs="+", help="the tables to write; the runtime's always is")
    options = parser.parse_args()
    families = [
        family
        for family in FAMILIES
        if not options.only or family.table in ("runtime", "complex", *options.only)
    ]
    known: Known = defaultdict(dict)
    history: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    doubts: dict[str, None] = {}
    for toolkit in sorted(options.toolkits, key=lambda folder: version_number(folder.name)):
        read(toolkit, known, families)
        if version_number(toolkit.name) < OLDEST_VERSION:
            continue
        since = "-" if not history else toolkit.name
        matcher = Matcher(hand_written())
        for table, rows in tables(known, families, options.rocm, matcher):
            for row in rows:
                earlier = history[table][row.cuda]
                if not earlier or earlier[-1][:-1] != row[:-1]:
                    earlier.append(row._replace(since=since))
        doubts |= dict.fromkeys(matcher.doubts)
    for table, by_name in history.items():
        rows = [row for name in sorted(by_name) for row in by_name[name]]
        path(table).write_text("".join("\t".join(row) + "\n" for row in rows))
    print(*doubts, sep="\n")


main()
