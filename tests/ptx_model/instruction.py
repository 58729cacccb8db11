"""What a model is told about the instruction that it stands for."""

import re

from ptx_model import reals

_TYPE = re.compile(r"pred|[bsu]\d+|(b?f16|e\dm\d)(x2)?|t?f32|f64")


def width(type_name):
    form, count = reals.layout(type_name)
    return form.width * count if form else 1 if type_name == "pred" else int(type_name[1:])


def signed(type_name):
    return type_name[0] == "s"


def wrap(value, bits, is_signed):
    value %= 1 << bits
    return value - (1 << bits) if is_signed and value >> bits - 1 else value


class Instruction:
    """`lengths` and `selectors` have an entry for each operand, the destination first."""

    def __init__(self, mnemonic, lengths=(), selectors=()):
        self.mnemonic = mnemonic
        self.opcode, *self.modifiers = mnemonic.split(".")
        self.types = [word for word in self.modifiers if _TYPE.fullmatch(word)]
        self.lengths = lengths
        self.selectors = selectors
        self.width = width(self.types[0]) if self.types else 32
        self.is_signed = bool(self.types) and signed(self.types[0])
        self.uses_carry = "cc" in self or self.opcode in ("addc", "subc", "madc")
        self.rounding = self.choice(("rn", "rz", "rm", "rp", "rna")) or "rn"

    def __contains__(self, modifier):
        return modifier in self.modifiers

    def choice(self, options):
        return next((word for word in self.modifiers if word in options), None)
