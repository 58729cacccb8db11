"""`hipbuild inspect`."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
from pathlib import Path

from hipbuild import codeobjects
from hipbuild.codeobjects import DeviceCode

# Raised when a field is removed or changes its meaning, and not when one is added.
_JSON_VERSION = 1
_COLUMNS = ("wave", "vgprs", "sgprs", "shared", "scratch", "spills")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a library, a program, an object or a wheel")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    parser.epilog = "The exit status is 1 if the file has no AMD kernel and calls no GPU library."


def execute(options: argparse.Namespace) -> int:
    found, targets, calls = codeobjects.survey(options.file)
    mangled = {k.name for code in found.values() for kernels in code.values() for k in kernels}
    readable = _demangle(sorted(mangled))
    if options.json:
        print(json.dumps(_as_json(found, readable) | {"calls": calls}, indent=2))
    elif calls:
        print(f"{options.file} {codeobjects.ONLY_CALLS}", *calls, sep="\n  ")
    elif found:
        _print_tables(found, readable)
    else:
        print(f"{options.file} holds no AMD GPU code")
    return 0 if targets or calls else 1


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
            print(f"{name}: {target}, {len(kernels)} kernel{'' if len(kernels) == 1 else 's'}")
            if kernels:
                print(*(f"{column:>8}" for column in _COLUMNS), "  kernel", sep="")
            for symbol, *numbers, vector_spills, scalar_spills in kernels:
                cells = (f"{number:>8}" for number in (*numbers, vector_spills + scalar_spills))
                print(*cells, f"  {readable[symbol]}", sep="")


def _demangle(names: list[str]) -> dict[str, str]:
    readable = dict(zip(names, names, strict=True))
    if names and (program := shutil.which("c++filt")):
        result = subprocess.run([program], input="\n".join(names), capture_output=True, text=True)
        readable.update(zip(names, result.stdout.splitlines(), strict=False))
    return readable
