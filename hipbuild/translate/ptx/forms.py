"""The notation of the instruction table, and how a mnemonic is matched against a row."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple


class Type(NamedTuple):
    bits: int
    cxx: str


TYPES = {
    "pred": Type(1, "bool"),
    **{
        f"{kind}{bits}": Type(bits, f"{'signed' if kind == 's' else 'unsigned'} {name}")
        for bits, name in ((8, "char"), (16, "short"), (32, "int"), (64, "long long"))
        for kind in "bsu"
    },
    "f32": Type(32, "float"),
    "f64": Type(64, "double"),
    "f16": Type(16, "_Float16"),
    **{
        name: Type(bits, f"hipbuild::ptx::{cxx}")
        for name, bits, cxx in (
            ("f16x2", 32, "Float16x2"),
            ("bf16", 16, "Bfloat16"),
            ("bf16x2", 32, "Bfloat16x2"),
            ("tf32", 32, "Tensor32"),
            ("e4m3", 8, "Float8e4m3"),
            ("e5m2", 8, "Float8e5m2"),
            ("e4m3x2", 16, "Float8e4m3x2"),
            ("e5m2x2", 16, "Float8e5m2x2"),
            ("s4", 4, "Signed4"),
            ("u4", 4, "Unsigned4"),
            ("s2", 2, "Signed2"),
            ("u2", 2, "Unsigned2"),
            ("b1", 1, "Unsigned1"),
        )
    },
}

# A word in capitals stands for one of these in a row.
CLASSES = {
    "INT": "s16|u16|s32|u32|s64|u64",
    "I32": "s32|u32",
    "BITS": "b16|b32|b64",
    "HALF": "f16|f16x2",
    "BFLOAT": "bf16|bf16x2",
    "FLOAT": "f16|bf16|f32|f64",
    "ANY": "b16|b32|b64|s16|u16|s32|u32|s64|u64|f32|f64",
    "DATA": "b8|b16|b32|b64|s8|u8|s16|u16|s32|u32|s64|u64|f32|f64",
    "RND": "rn|rz|rm|rp",
    "IRND": "rni|rzi|rmi|rpi",
    "CMP": "eq|ne|lt|le|gt|ge",
    "UCMP": "lo|ls|hi|hs",
    "FCMP": "equ|neu|ltu|leu|gtu|geu|num|nan",
    "BOOL": "and|or|xor",
    "SPACE": "global|shared|local|const",
    "ORDER": "relaxed|acquire|release|acq_rel",
    "SCOPE": "cta|gpu|sys",
    "KEEP1": "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate",
    "KEEP2": "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last",
    "FETCH": "L2::64B|L2::128B|L2::256B",
}

_SLOT = re.compile(r"(\{?)\.([^.{}]+)")
_PARAMETER = re.compile(r"(\w+)(?:\[(\w+)\])?(?:/(\w+))?(\|pred)?(\??)")
# Modifiers that the C++ functions are not told: hints, and what the operands already show.
_SILENT = re.compile(
    r"L[12](::.*)?|m\d+n\d+(k\d+)?|sync|aligned|uni|async|warp|row|col|to|noftz|fractional|pack"
    r"|popc|arrive|red|ca|cs|lu|wb|nc|weak|full|commit_group|wait_group|wait_all|launch_dependents|wait"
    r"|range|cvt|mbarrier|init|inval|arrive_drop|noComplete|test_wait|try_wait|parity|pending_count"
)


class Slot(NamedTuple):
    choices: tuple[str, ...]
    optional: bool

    @property
    def is_type(self) -> bool:
        return self.choices[0] in TYPES


class Parameter(NamedTuple):
    """One operand of a matched instruction. `length` is 0 unless it is a vector."""

    type: str
    length: int
    selector: str
    with_predicate: bool
    optional: bool


class Form(NamedTuple):
    """One row of the table.

    `syntax` is as in the PTX manual: braces hold what is optional, and `|` parts choices.

    `operands` gives the types as `destination = sources`. `T`, `U`, `V` and `X` are the types in
    the mnemonic, `W` is `T` at twice the width, and `mask` has a bit for each lane. `[4]` makes a
    vector, and `[n]` one whose length is in a modifier. `/b` names the kind of selector that a
    video operand takes. `|pred` is a second destination, and `?` marks what may be left out.

    `function` follows `op_` in the name of the C++ function, if that is not the opcode.
    """

    syntax: str
    operands: str = ""
    function: str = ""

    @property
    def opcode(self) -> str:
        return re.split(r"[.{]", self.syntax)[0]

    @property
    def slots(self) -> tuple[Slot, ...]:
        return _slots(self.syntax)


@cache
def _slots(syntax: str) -> tuple[Slot, ...]:
    slots = []
    for brace, words in _SLOT.findall(syntax):
        choices = "|".join(CLASSES.get(word, word) for word in words.split("|"))
        slots.append(Slot(tuple(choices.split("|")), bool(brace)))
    return tuple(slots)


class Match(NamedTuple):
    """A row with its choices made."""

    form: Form
    callee: str
    destination: Parameter | None
    sources: tuple[Parameter, ...]


def match(form: Form, modifiers: tuple[str, ...]) -> Match | None:
    """Types must be in the row's order; as for ptxas, other modifiers may come in any."""
    words = [word.replace("shared::cta", "shared") for word in modifiers]
    types = [word for word in words if word in TYPES]
    others = [word for word in words if word not in TYPES]
    slots = form.slots
    type_slots = [slot for slot in slots if slot.is_type]
    if len(types) != len(type_slots):
        return None
    if any(word not in slot.choices for word, slot in zip(types, type_slots, strict=True)):
        return None
    free = [slot for slot in slots if not slot.is_type]
    for word in others:
        if (slot := next((slot for slot in free if word in slot.choices), None)) is None:
            return None
        free.remove(slot)
    if not all(slot.optional for slot in free):
        return None

    destination, _, sources = form.operands.rpartition("=")
    return Match(
        form,
        _callee(form, types, others),
        _parameter(destination.strip(), types, others) if destination else None,
        tuple(_parameter(source, types, others) for source in sources.split()),
    )


def _callee(form: Form, types: list[str], modifiers: list[str]) -> str:
    name = f"hipbuild::ptx::op_{form.function or form.opcode}"
    arguments = [TYPES[word].cxx for word in types] + [
        "hipbuild::ptx::k" + "".join(part.capitalize() for part in word.split("_"))
        for word in modifiers
        if not _SILENT.fullmatch(word)
    ]
    return f"{name}<{', '.join(arguments)}>" if arguments else name


def _parameter(notation: str, types: list[str], modifiers: list[str]) -> Parameter:
    parts = _PARAMETER.fullmatch(notation)
    assert parts is not None, notation
    name, length, selector, with_predicate, optional = parts.groups("")
    if name == "W":
        name = f"{types[0][0]}{2 * TYPES[types[0]].bits}"
    name = dict(zip("TUVX", types, strict=False)).get(name, name)
    if length == "n":
        length = next((word[1:] for word in modifiers if re.fullmatch(r"[vx]\d", word)), "1")
    return Parameter(name, int(length or 0), selector, bool(with_predicate), bool(optional))
