"""PTX operands as C++ expressions."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Sequence

from hipbuild.translate.ptx import syntax
from hipbuild.translate.ptx.forms import TYPES, Parameter
from hipbuild.translate.ptx.registers import Register, Scopes
from hipbuild.translate.ptx.syntax import Operand, Untranslatable
from hipbuild.translate.ptx.table import SPECIAL_REGISTERS

Tokens = tuple[str, ...]

_LARGEST_FLOAT32 = float.fromhex("0x1.ffffffp127")  # what still rounds to a finite value
# What a video operand may end with: as a source, and as a destination.
_SELECTORS = {
    "part": (r"\.(b[0-3]|h[01])", r"\.(b[0-3]|h[01])"),
    "signed": (r"\.(b[0-3]|h[01])", ""),
    "h": (r"\.h[0-3]{2}", r"\.h(10?|0)"),
    "b": (r"\.b[0-7]{4}", r"\.b(?=.)3?2?1?0?"),
}


def fits(parameter: Parameter, operand: Operand) -> bool:
    """Tell whether the operand has the shape that the parameter wants."""
    if parameter.type == "address":
        return operand.bracket == "[" and len(operand.parts) == 1
    return operand.bracket != "[" and len(operand.parts) == max(parameter.length, 1)


class Operands:
    """Resolves names: `%0` is `arguments[0]`, and the rest are in `scopes`."""

    def __init__(self, arguments: Sequence[str], scopes: Scopes) -> None:
        self.arguments = {f"%{index}": name for index, name in enumerate(arguments)}
        self.scopes = scopes

    def spread(self, operand: Operand) -> Operand:
        """Write a vector register as the list of its components."""
        name, *rest = operand.parts[0]
        register = None if rest or operand.bracket else self.scopes.find(name)
        if register is None or len(register.places) == 1:
            return operand
        return Operand("{", tuple((name, f".{axis}") for axis in "xyzw"[: len(register.places)]))

    def place(self, tokens: Tokens) -> str:
        """Return the lvalue of a destination; empty for the sink `_`."""
        return "" if tokens == ("_",) else self._register(tokens).places[0]

    def source(self, parameter: Parameter, operand: Operand) -> str:
        tokens = operand.parts[0]
        if parameter.type == "address":
            return self.read("u64", tokens)
        if parameter.type == "mask":
            return f"hipbuild::ptx::member_mask({self._value(tokens)})"
        if parameter.type == "filled":
            # cp.async takes either the number of bytes to read, or a predicate to read none.
            register = self.scopes.find(tokens[-1])
            return self.read("pred" if register and register.type == "pred" else "u32", tokens)
        if parameter.selector:
            negated = parameter.selector == "signed" and tokens[0] == "-"
            tokens, selector = split_selector(parameter, tokens[negated:], is_destination=False)
            value = self.read(parameter.type, tokens)
            return f"{{{value}, {selector}, {'true' if negated else 'false'}}}"
        if parameter.length:
            values = ", ".join(self.read(parameter.type, part) for part in operand.parts)
            return f"hipbuild::ptx::vector_operand({values})"
        return self.read(parameter.type, tokens)

    def read(self, type_name: str, tokens: Tokens) -> str:
        """Return the value of a register, literal or constant expression, as `type_name`."""
        is_float = type_name in ("f32", "f64")
        match tokens:
            case [number] | ["-" | "+", number] if syntax.is_float(number) or (
                is_float and syntax.integer(number) is not None
            ):
                value = _float_bits(type_name, number, negated=tokens[0] == "-")
            case _ if is_float and not _is_one_name(tokens):
                raise Untranslatable(f"the floating-point expression {' '.join(tokens)} is not PTX")
            case _:
                value = self._value(tokens)
        return f"hipbuild::ptx::get_register<{TYPES[type_name].cxx}>({value})"

    def _value(self, tokens: Tokens) -> str:
        if _is_one_name(tokens):
            return self._named(tokens)
        syntax.check_expression(tokens)
        pieces = []
        for token, following in zip(tokens, (*tokens[1:], ""), strict=True):
            if syntax.is_name(token):
                name = self._named(
                    (token, following) if syntax.is_selector(following) else (token,)
                )
                pieces.append(f"hipbuild::ptx::get_register<long long>({name})")
            elif (number := syntax.integer(token)) is not None:
                unsigned = token.endswith("U") or number >= 1 << 63
                pieces.append(f"{number:#x}{'ULL' if unsigned else 'LL'}")
            elif not syntax.is_selector(token):
                pieces.append(token)
        return " ".join(pieces)

    def _named(self, tokens: Tokens) -> str:
        if (name := "".join(tokens)) in SPECIAL_REGISTERS:
            return f"hipbuild::ptx::special_{name.lstrip('%').replace('.', '_').lower()}()"
        return self._register(tokens).places[0]

    def _register(self, tokens: Tokens) -> Register:
        text = "".join(tokens)
        if text in self.arguments:
            return Register("", (self.arguments[text],))
        register = self.scopes.find(tokens[0]) if _is_one_name(tokens) else None
        if register and len(tokens) == 2:
            register = register.component(tokens[1])
        if register and len(register.places) == 1:
            return register
        if re.fullmatch(r"%[0-9]+", text):
            raise Untranslatable(f"the asm statement has no operand {text}")
        if text in ("%smid", "%nsmid"):
            raise Untranslatable(
                f"the PTX register {text} has no AMD equivalent: compute units are numbered"
                " with gaps, so it cannot index an array",
                "If any unique number will do, call __smid() under #ifdef USE_ROCM.",
            )
        raise Untranslatable(
            f"the PTX operand {text} is neither a supported special register"
            " nor one that this file declares before it",
            "Pass variables and their addresses as operands of the asm statement.",
        )


def split_selector(
    parameter: Parameter, tokens: Tokens, is_destination: bool
) -> tuple[Tokens, str]:
    """Part a video operand from its `.b0` or `.h10`, which becomes a C++ string."""
    if len(tokens) < 2 or not syntax.is_selector(tokens[-1]):
        return tokens, '""'
    if not re.fullmatch(_SELECTORS[parameter.selector][is_destination], tokens[-1]):
        raise Untranslatable(f"the PTX selector {tokens[-1]} is not valid here")
    return tokens[:-1], f'"{tokens[-1][1:]}"'


def _is_one_name(tokens: Tokens) -> bool:
    match tokens:
        case [name]:
            return syntax.is_name(name)
        case [name, selector]:
            return syntax.is_name(name) and syntax.is_selector(selector)
    return False


def _float_bits(type_name: str, literal: str, negated: bool) -> str:
    width = TYPES[type_name].bits
    if width not in (32, 64) or type_name.endswith("x2"):
        raise Untranslatable(f"the PTX literal {literal} cannot have the type .{type_name}")
    exact_width = {"0f": 32, "0d": 64}.get(literal[:2].lower())
    if exact_width == width:
        bits = int(literal[2:], 16)
    else:
        if exact_width:
            (value,) = struct.unpack(
                ">f" if exact_width == 32 else ">d", bytes.fromhex(literal[2:])
            )
        else:
            value = float(literal if syntax.is_float(literal) else syntax.integer(literal) or 0)
        if width == 32 and abs(value) >= _LARGEST_FLOAT32:
            value = math.copysign(math.inf, value)
        bits = int.from_bytes(struct.pack(">f" if width == 32 else ">d", value), "big")
    return f"{bits ^ negated << width - 1:#x}ULL"
