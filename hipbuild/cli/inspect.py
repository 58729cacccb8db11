"""`hipbuild inspect`."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hipbuild import codeobjects, terminal
from hipbuild.build import wheel_record
from hipbuild.build.wheel_record import WheelRecord
from hipbuild.codeobjects import DeviceCode, Kernel
from hipbuild.errors import HipBuildError, diagnostic, say

# Raised when a field is removed or changes its meaning, and not when one is added.
_JSON_VERSION = 1
_COLUMNS = ("wave", "vgprs", "sgprs", "shared", "scratch", "spills")
_LEAST_FOR_NAME = 20
# What a name gives up, in this order: its result, its parameters and its namespaces.
_OMISSIONS = (
    (r"^void ", ""),
    (r"(?<=[\w>\]])\((?:[^()]|\((?:[^()]|\([^()]*\))*\))+\)$", "(...)"),
    (r"(?:\b\w+|\(anonymous namespace\))::", ""),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a library, a program, an object or a wheel")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    parser.epilog = "The exit status is 1 if the file has no AMD kernel and calls no GPU library."


def execute(options: argparse.Namespace) -> int:
    found, targets, calls, _ = codeobjects.survey(options.file)
    record = _record_of(options.file)
    mangled = {k.name for code in found.values() for kernels in code.values() for k in kernels}
    readable = _demangle(sorted(mangled))
    if options.json:
        about = {"wheel": record._asdict()} if record else {}
        print(json.dumps(_as_json(found, readable) | {"calls": calls} | about, indent=2))
        return 0 if targets or calls else 1
    if record:
        _print_record(record)
    if calls:
        print(f"{options.file} {codeobjects.ONLY_CALLS}", *calls, sep="\n  ")
    elif found:
        _print_tables(found, readable)
    else:
        print(f"{options.file} holds no AMD GPU code")
    return 0 if targets or calls else 1


def _record_of(file: Path) -> WheelRecord | None:
    try:
        return wheel_record.read(file) if file.suffix == ".whl" else None
    except HipBuildError as error:
        say(diagnostic(error.place, "warning", error.cause, error.remedy))
        return None


def _print_record(record: WheelRecord) -> None:
    print(f"targets: {', '.join(record.targets) or 'any'}")
    print(f"ROCm:    {record.rocm}")
    print(f"route:   {record.route or 'none'}")
    print(f"torch:   {record.torch or 'not used'}\n")


def _as_json(found: dict[str, DeviceCode], readable: dict[str, str]) -> dict[str, object]:
    return {
        "version": _JSON_VERSION,
        "targets": sorted({target for code in found.values() for target in code}),
        "kernels": [
            {"file": name, "target": target, **kernel._asdict()}
            | {"name": readable[kernel.name], "symbol": kernel.name}
            for name, code in found.items()
            for target, kernels in code.items()
            for kernel in kernels
        ],
    }


def _print_tables(found: dict[str, DeviceCode], readable: dict[str, str]) -> None:
    for name, code in found.items():
        for target, kernels in code.items():
            count = f"{len(kernels)} kernel{'' if len(kernels) == 1 else 's'}"
            print(terminal.printable(f"{name}: {target}, {count}"))
            if kernels:
                _print_table(kernels, readable)


def _print_table(kernels: Sequence[Kernel], readable: dict[str, str]) -> None:
    rows: list[tuple[str, Sequence[str]]] = [("kernel", _COLUMNS)]
    for symbol, *numbers, vector_spills, scalar_spills in kernels:
        cells = map(str, (*numbers, vector_spills + scalar_spills))
        rows.append((terminal.printable(readable[symbol]), tuple(cells)))
    widths = [1 + max(map(len, column)) for column in zip(*(row[1] for row in rows), strict=True)]
    whole = terminal.columns(sys.stdout) if sys.stdout.isatty() else sys.maxsize
    room = whole - sum(widths) - 2
    for name, row in rows:
        figures = "".join(map(str.rjust, row, widths))
        if room >= _LEAST_FOR_NAME:
            print(f"{figures}  {_shortened(name, room)}")
        else:
            print(_shortened(name, whole), figures, sep="\n")


def _shortened(name: str, room: int) -> str:
    for pattern, rest in _OMISSIONS:
        if terminal.width(name) > room:
            name = re.sub(pattern, rest, name)
    return terminal.shortened(name, room)


def _demangle(names: list[str]) -> dict[str, str]:
    readable = dict(zip(names, names, strict=True))
    if names and (program := shutil.which("c++filt")):
        result = subprocess.run([program], input="\n".join(names), capture_output=True, text=True)
        readable.update(zip(names, result.stdout.splitlines(), strict=False))
    return readable
