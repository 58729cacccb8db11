"""bin2c, with which builds embed the output of `nvcc -fatbin` in a program."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from hipbuild.toolkit.standin import Toolkit

_TYPES = {"char": 1, "short": 2, "int": 4, "longlong": 8}
_BYTES_IN_A_LINE = 16


def _bytes(text: str) -> bytes:
    return bytes(int(word, 16 if "x" in word.lower() else 10) for word in text.split(","))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bin2c", description="Print a file as a C array.")
    parser.add_argument("file", type=Path)
    parser.add_argument("-n", "--name", default="imageBytes")
    parser.add_argument("-t", "--type", choices=_TYPES, default="char")
    parser.add_argument("-p", "--padd", type=_bytes, action="append", default=[], metavar="BYTES")
    parser.add_argument("-a", "--alignment", type=int)
    parser.add_argument("-s", "--section")
    for short, long in (("c", "const"), ("st", "static"), ("l", "length"), ("stdint", "stdint")):
        parser.add_argument(f"-{short}", f"--{long}", action="store_true")
    return parser


def main(toolkit: Toolkit, arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    data, width = options.file.read_bytes() + b"".join(options.padd), _TYPES[options.type]
    longest = "uint64_t" if options.stdint else "unsigned long long"
    declaration = [
        *["static"] * options.static,
        *["const"] * options.const,
        longest if width == 8 else f"unsigned {options.type}",
        f"{options.name}[]",
        *([f"__attribute__((aligned({options.alignment})))"] if options.alignment else ()),
        *([f'__attribute__((section("{options.section}")))'] if options.section else ()),
    ]
    write = sys.stdout.write
    write("#include <stdint.h>\n" * (options.stdint or options.length))
    write(f'#ifdef __cplusplus\nextern "C" {{\n#endif\n\n{" ".join(declaration)} = {{\n')
    for start in range(0, len(data), _BYTES_IN_A_LINE):
        line = data[start : start + _BYTES_IN_A_LINE]
        items = (line[i : i + width].ljust(width, b"\0") for i in range(0, len(line), width))
        write("".join(f"0x{item[::-1].hex()}," for item in items) + "\n")
    write("};\n\n")
    if options.length:
        write(f"uint32_t {options.name}Length = {-(-len(data) // width)};\n\n")
    write("#ifdef __cplusplus\n}\n#endif\n")
    return 0
