"""Shifts and conversions that C++ leaves undefined out of range, and NVIDIA's GPUs clamp.

This works on unoptimised code, before the optimiser has drawn conclusions from their being
undefined. It then removes the clamp wherever it knows the range.
"""

from __future__ import annotations

import re

from hipbuild.ir import text as ir

_SHIFT = re.compile(r"^  (%\S+) = (shl|lshr|ashr) i(32|64) (\S+), ([^,\s]+)(.*)", re.MULTILINE)
# clang makes these of casts with -fno-strict-float-cast-overflow.
_CAST = re.compile(
    r"^  (%\S+) = call i(8|16|32|64) @llvm\.fpto([su])i\.sat\.i\d+\.(\w+)\((\w+) (\S+)\)(.*)",
    re.MULTILINE,
)
_WORD_CAST = re.compile(
    r"^  (%\S+) = .*call .*@llvm\.fpto([su])i\.sat\.i32\.f(?:32|64)\((\w+) .*?(%[^ )]+)\).*",
    re.MULTILINE,
)


def clamp(text: str) -> str:
    declarations: set[str] = set()

    def cast(match: re.Match[str]) -> str:
        result, size, sign, suffix, source, value, rest = match.groups()
        # There is no conversion to fewer than 32 bits: nvcc keeps the low bits of that one.
        bits, step = max(int(size), 32), f"%cast.{result[1:]}"
        function = f"i{bits} @llvm.fpto{sign}i.sat.i{bits}.{suffix}"
        declarations.add(f"declare {function}({source})")
        lines = [f"{step} = call {function}({source} {value}){rest}"]
        # NaN gives 0, unless either type has 64 bits.
        if bits == 64 or source == "double":
            lines.append(f"{step}.nan = fcmp uno {source} {value}, {value}")
            least = f"i{bits} {-(2 ** (bits - 1))}"
            lines.append(f"{step}.ptx = select i1 {step}.nan, {least}, i{bits} {step}")
            step += ".ptx"
        narrowing = "bitcast" if bits == int(size) else "trunc"
        lines.append(f"{result} = {narrowing} i{bits} {step} to i{size}")
        return "\n".join(f"  {line}" for line in lines)

    changes = []
    for function in ir.definitions(text):
        if not function.is_from_rocm:
            body = (
                _CAST.sub(cast, function.body) if "@llvm.fpto" in function.body else function.body
            )
            changes.append((function, f"{function.head}{_SHIFT.sub(_shift, body)}\n}}"))
    return ir.declaring(ir.replaced(text, changes), *sorted(declarations))


def use_hardware_clamps(text: str) -> str:
    """Convert to 32 bits with the one instruction, which saturates, once the optimiser is done."""
    return _WORD_CAST.sub(
        lambda match: (
            f"  %word.{match.start()} = fpto{match[2]}i {match[3]} {match[4]} to i32\n"
            f"  {match[1]} = freeze i32 %word.{match.start()}"
        ),
        text,
    )


def _shift(match: re.Match[str]) -> str:
    result, operation, size, value, count, rest = match.groups()
    if count.isdigit() and int(count) < int(size):
        return match[0]
    kind, step = f"i{size}", f"%shift.{result[1:]}"
    test = f"  {step}.0 = icmp ult {kind} {count}, {size}\n"
    if operation == "ashr":
        return (
            f"{test}  {step}.1 = select i1 {step}.0, {kind} {count}, {kind} {int(size) - 1}\n"
            f"  {result} = ashr {kind} {value}, {step}.1{rest}"
        )
    return (
        f"{test}  {step}.1 = {operation} {kind} {value}, {count}{rest}\n"
        f"  {result} = select i1 {step}.0, {kind} {step}.1, {kind} 0"
    )
