"""Write the components' name tables from NVIDIA's headers and those of the installed ROCm.

CONTRIBUTING.md lists the wheels to unpack. What needs a human's judgement is printed.
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from hipbuild.components.names import Row, path

from .headers import Declaration, declarations
from .rules import FAMILIES, Family
from .table import Matcher, legacy_blas_rows

PACKAGE = Path(__file__).resolve().parents[2] / "hipbuild"
_NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')


def hand_written() -> set[str]:
    """The headers in api/ use HIP's names, so a CUDA name in them is one that they define."""
    paths = PACKAGE.glob("**/include/hipbuild/api/*.h")
    return set(re.findall(r"\w+", _NOT_CODE.sub("", "\n".join(p.read_text() for p in paths))))


def cuda_declarations(family: Family, toolkits: list[list[Path]]) -> dict[str, Declaration]:
    """Where toolkits declare the same name, the first one's declaration."""
    found: dict[str, Declaration] = {}
    for folders in toolkits:
        if any((folder / family.cuda_headers[0]).exists() for folder in folders):
            present = [h for h in family.cuda_headers if any((f / h).exists() for f in folders)]
            found = declarations(present, folders + toolkits[0]) | found
    return {name: each for name, each in found.items() if re.match(family.names, name)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="generate_names", description=__doc__)
    parser.add_argument(
        "toolkits", nargs="+", type=Path, help="folders of unpacked wheels, newest CUDA first"
    )
    parser.add_argument("--rocm", type=Path, default=Path("/usr"), help="ROCm's prefix")
    options = parser.parse_args()
    toolkits = [sorted(folder.glob("nvidia/*/include")) for folder in options.toolkits]
    adapted = hand_written()
    matcher = Matcher(adapted)
    tables: dict[str, list[Row]] = {}
    claimed: set[str] = set()
    for family in FAMILIES:
        cuda = cuda_declarations(family, toolkits)
        cuda = {name: each for name, each in cuda.items() if name not in claimed}
        claimed.update(cuda)
        hip = declarations(family.hip_headers, [options.rocm / "include"], ["__HIP_PLATFORM_AMD__"])
        rows = matcher.rows(family, cuda, hip)
        if family.table == "cublas":
            legacy = {
                name: each
                for name, each in declarations(["cublas.h"], toolkits[0]).items()
                if name.startswith("cublas") and each.cursor.location.file.name.endswith("cublas.h")
            }
            tables["cublas_legacy"] = legacy_blas_rows(legacy, hip, adapted)
            shared = [row for row in rows if row.cuda in legacy]
            rows = [row for row in rows if row.cuda not in legacy]
            tables["cublas_v2"] = matcher.rows(family, {r.cuda: cuda[r.cuda] for r in shared}, hip)
        tables[family.table] = [row for row in rows if row.cuda != row.hip]
    for name, rows in tables.items():
        text = "".join("\t".join(row) + "\n" for row in rows)
        path(name).write_text(text)
    print(*matcher.doubts, sep="\n")


main()
