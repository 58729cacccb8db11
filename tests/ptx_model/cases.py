"""An asm statement for each way to write a row of the table, with the answer that it must give."""

import functools
import random
from collections.abc import Callable
from typing import NamedTuple

from hipbuild.translate.ptx import forms
from ptx_model import floats, inputs, integers, reals, warps
from ptx_model.inputs import THREADS
from ptx_model.instruction import Instruction, signed, width, wrap

ACCESSES = ("ld", "ldu", "st", "atom", "red")
MODELLED = {*integers.MODELS, *floats.ARITHMETIC, *floats.MODELS, *warps.MODELS, *ACCESSES}
CELL_BYTES = 32
_MASKS = (0xFFFFFFFF, 0x0000FFFF, 0x55555555, 0x80000001)
_BOUNDS = (0x1F, 0, 0x101F, 0x1800, 0x181F, 0x1C1F, 0x0A)


class Case(NamedTuple):
    """`expected(thread)` lists the outputs, and then what the thread's cell of memory holds."""

    text: str
    sources: list[tuple[str, tuple[int, ...]]]
    outputs: list[str]
    expected: Callable
    space: str | None = None
    cell_type: str | None = None


def mnemonics(form, thorough):
    """Yield spellings that use every choice of each slot; if `thorough`, many more mixtures."""
    slots = [[*slot.choices, *[""] * slot.optional] for slot in form.slots]
    rng = random.Random(form.syntax)
    count = max(map(len, slots), default=1) * (6 if thorough else 1)
    shuffled = [
        [choice for _ in range(count) for choice in rng.sample(slot, len(slot))] for slot in slots
    ]
    yield from dict.fromkeys(
        ".".join(filter(None, (form.opcode, *(slot[n] for slot in shuffled)))) for n in range(count)
    )


def cases_of(form, thorough=False):
    for mnemonic in mnemonics(form, thorough):
        row = forms.match(form, tuple(mnemonic.split(".")[1:]))
        yield _Statement(mnemonic, row).case()
        if form.opcode in ("lop3", "prmt", "bfe") and row.callee.count(",") == 0:
            for seed in range(16 if form.opcode == "prmt" else 6):
                yield _Statement(mnemonic, row, constants=seed).case()


@functools.cache
def cell(type_name):
    """Return the columns of a cell's elements."""
    return [inputs.column(type_name, 1 + n % 3) for n in range(CELL_BYTES * 8 // width(type_name))]


class _Statement:
    """Writes `%oN` for outputs and `%iN` for inputs, and moves what C++ cannot hold via `.reg`."""

    def __init__(self, mnemonic, row, constants=None):
        self.i = Instruction(mnemonic)
        self.rng = random.Random(f"{mnemonic} {constants}")
        self.constants = constants is not None
        self.before, self.after, self.sources, self.outputs, self.values = [], [], [], [], []
        self.destination = row.destination
        self.merges = self.rng.random() < 0.5 and not self.i.choice(("add", "min", "max"))
        self.parameters = [p for p in row.sources if not p.optional or self._wants(p)]
        everything = [row.destination] * bool(row.destination) + self.parameters
        self.i.lengths = [parameter.length for parameter in everything]
        self.i.selectors = [self._selector(p, n) for n, p in enumerate(everything)]

    def _wants(self, parameter):
        if parameter.type == "pred":
            return self.i.choice(integers.LOGIC)
        if parameter.type == "b64":
            return "L2::cache_hint" in self.i
        return self.merges or self.i.choice(("add", "min", "max"))

    def _selector(self, parameter, position):
        parts = ("b0", "b1", "b2", "b3", "h0", "h1")
        match parameter.selector, position:
            case "part", 0:
                return self.rng.choice(parts) if self.merges else ""
            case "part", _:
                return self.rng.choice(("", "", *parts))
            case "signed", _:
                may_negate = "po" not in self.i and position == 1 + len(self.i.mnemonic) % 4
                return "-" * may_negate + self.rng.choice(("", *parts) if position < 3 else ("",))
            case "h", 0:
                return self.rng.choice(("", "h0", "h1", "h10"))
            case "b", 0:
                return self.rng.choice(("", "b0", "b21", "b310", "b3210"))
            case "h" | "b" as unit, _:
                count = 2 if unit == "h" else 4
                picks = "".join(str(self.rng.randrange(2 * count)) for _ in range(count))
                return self.rng.choice(("", unit + picks))
        return ""

    def _input(self, type_name, values):
        self.sources.append((type_name, values))
        return f"%i{len(self.sources) - 1}"

    def _output(self, type_name):
        self.outputs.append("b32" if type_name == "mask" else type_name)
        name, temporary = f"%o{len(self.outputs) - 1}", f"d{len(self.outputs)}"
        if type_name == "pred":
            self.after.append(f"selp.u32 {name}, 1, 0, {temporary};")
        elif type_name == "b8" and self.i.opcode == "mov":
            self.after.append(f"cvt.u32.u8 {name}, {temporary};")
        else:
            return name
        self.before.append(f".reg .{type_name} {temporary};")
        return temporary

    def _column(self, type_name, position):
        opcode, number = self.i.opcode, len(self.values)
        if type_name == "mask":
            # Each lane names the group that it is in, so that all take part.
            masks = inputs.among(_MASKS, opcode, 32) if opcode != "shfl" else (_MASKS[0],) * THREADS
            return tuple(m if m >> t % 32 & 1 else ~m % 2**32 for t, m in enumerate(masks))
        if opcode == "mma" and (position < 2 or type_name != "s32"):
            return inputs.small_numbers(self.i.types[1 + position], number)
        if opcode in ("vote", "match"):
            top = 1 << width(type_name) - 1
            mixed = inputs.among((0, 1, top), 0)
            return (0,) * 32 + (top,) * 32 + mixed[64:]
        choices = {
            ("shfl", 2): _BOUNDS,
            ("fns", 1): tuple(range(32)),
            ("fns", 2): tuple(n % 2**32 for n in range(-6, 7)),
        }.get((opcode, position))
        return inputs.among(choices, opcode) if choices else inputs.column(type_name, number)

    def _source(self, type_name, position):
        opcode = self.i.opcode
        if type_name == "address":
            return "[%a+0]"
        if (
            type_name == "b64"
            and "L2::cache_hint" in self.i
            and position == len(self.parameters) - 1
        ):
            return self._input("b64", (0,) * THREADS)
        last = position == len(self.parameters) - 1
        if (opcode == "lop3" and last) or (self.constants and opcode == "prmt" and last):
            constant = self.rng.getrandbits(8 if opcode == "lop3" else 16)
            constant |= self.rng.choice((0, 0x1111, 0x4444)) if opcode == "prmt" else 0
            constant &= self.rng.choice((0xFFFF, 0xBBBB))
        elif self.constants and opcode == "bfe" and position:
            constant = self.rng.choice((0, 1, 4, 8, 16, 28, 31, 32, 60, 200))
        else:
            constant = None
        if constant is not None:
            self.values.append((constant,) * THREADS)
            return hex(constant)

        values = self._column(type_name, position)
        type_name = "b32" if type_name == "mask" else type_name
        self.values.append(_numbers(type_name, values))
        name, temporary = self._input(type_name, values), f"s{len(self.sources)}"
        if type_name == "pred":
            self.before.append(f".reg .pred {temporary}; setp.ne.u32 {temporary}, {name}, 0;")
        elif type_name == "b8" and opcode == "mov":
            self.before.append(f".reg .b8 {temporary}; cvt.u8.u32 {temporary}, {name};")
        else:
            return name
        return temporary

    def _vector(self, names, parameter):
        braces = len(names) > 1 or self.i.opcode == "mma"
        return f"{{{', '.join(names)}}}" if parameter.length and braces else names[0]

    def case(self):
        i, operands = self.i, []
        if to := self.destination:
            names = [self._output(to.type) for _ in range(to.length or 1)]
            second = f"|{self._output('pred')}" if to.with_predicate else ""
            operands.append(self._vector(names, to) + second)
        for position, parameter in enumerate(self.parameters):
            names = [self._source(parameter.type, position) for _ in range(parameter.length or 1)]
            operands.append(self._vector(names, parameter))
        for index, selector in enumerate(i.selectors):
            minus, part = "-" * selector.startswith("-"), selector.lstrip("-")
            operands[index] = minus + operands[index] + f".{part}" * bool(part)
        if i.uses_carry:
            self._surround_with_carry()
        body = " ".join((*self.before, f"{i.mnemonic} {', '.join(operands)};", *self.after))
        case = functools.partial(Case, f"{{ {body} }}", self.sources, self.outputs)
        if i.opcode in ACCESSES:
            space = i.choice(("global", "shared", "local", "const")) or "generic"
            return case(self._access, space, i.types[0])
        return case(self._warp if i.opcode in warps.MODELS else self._scalar)

    def _surround_with_carry(self):
        self.values.append(inputs.column("pred", 5))
        flag, out = self._input("pred", self.values[-1]), self._output("u32")
        if self.i.opcode.startswith("sub"):
            self.before.append(f".reg .u32 t; sub.cc.u32 t, 0, {flag};")
            self.after.append(f"subc.u32 t, 0, 0; neg.s32 {out}, t;")
        else:
            self.before.append(f".reg .u32 t; add.cc.u32 t, {flag}, -1;")
            self.after.append(f"addc.u32 {out}, 0, 0;")

    def _scalar(self, thread):
        opcode = self.i.opcode
        is_float = reals.layout(self.i.types[0])[0] and opcode in floats.ARITHMETIC
        model = floats.ARITHMETIC[opcode] if is_float else floats.MODELS.get(opcode)
        return (model or integers.MODELS[opcode])(self.i, *(v[thread] for v in self.values))

    def _warp(self, thread):
        first = thread - thread % 32
        lanes = [values[first : first + 32] for values in self.values]
        return warps.MODELS[self.i.opcode](self.i, thread % 32, *lanes)

    def _access(self, thread):
        i, given = self.i, [values[thread] for values in self.values]
        old = list(_numbers(i.types[0], [values[thread] for values in cell(i.types[0])]))
        if "cas" in i:
            given = [warps.atomic(i, old[0], *given)]
        elif i.opcode != "st":
            # The manual: a sum of floats in global memory flushes a subnormal operand.
            if i.types[0] == "f32" and "add" in i and "shared" not in i:
                given = [b if b & 0x7F800000 else b & 0x80000000 for b in given]
            given = [warps.atomic(i, a, b) for a, b in zip(old, given, strict=False)]
        return old[: len(self.outputs)] + given + old[len(given) :]


def _numbers(type_name, values):
    return tuple(wrap(v, width(type_name), True) for v in values) if signed(type_name) else values
