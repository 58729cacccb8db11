"""Instructions of a whole warp. A model takes each source as a list of 32 lanes' values."""

import functools
import operator
import re

from ptx_model import floats, integers, reals
from ptx_model.instruction import Instruction, signed, width, wrap

LANES = range(32)


def lanes_of(mask):
    return [lane for lane in LANES if mask >> lane & 1]


def shfl(i, lane, a, b, c, mask=None):
    offset, clamp, segment = b[lane] & 31, c[lane] & 31, c[lane] >> 8 & 31
    last = (lane & segment) | (clamp & ~segment)
    source = {
        "up": lane - offset,
        "down": lane + offset,
        "bfly": lane ^ offset,
        "idx": (lane & segment) | (offset & ~segment),
    }[i.modifiers[-2]]
    valid = source >= last if "up" in i else source <= last
    return [a[source if valid else lane], valid]


def vote(i, lane, a, mask=(-1,) * 32):
    members = lanes_of(mask[lane])
    if "ballot" in i:
        return sum(a[other] << other for other in members)
    votes = {a[other] for other in members}
    return len(votes) == 1 if "uni" in i else all(votes) if "all" in i else any(votes)


def match(i, lane, a, mask):
    same = sum(1 << other for other in lanes_of(mask[lane]) if a[other] == a[lane])
    return same if "any" in i else [same * (same == mask[lane]), same == mask[lane]]


def redux(i, lane, a, mask):
    operation = {**integers.LOGIC, "add": operator.add, "min": min, "max": max}[i.modifiers[1]]
    return functools.reduce(operation, (a[other] for other in lanes_of(mask[lane])))


def movmatrix(i, lane, a):
    def element(row, column):
        return a[4 * row + column // 2] >> 16 * (column % 2) & 0xFFFF

    return element(lane % 4 * 2, lane // 4) | element(lane % 4 * 2 + 1, lane // 4) << 16


def elements(type_name, registers, lane):
    """Return the numbers that one lane holds of a matrix."""
    size, form = width(type_name), reals.layout(type_name)[0]
    fields = [
        register[lane] >> start & 2**size - 1
        for register in registers
        for start in range(0, 32, size)
    ]
    return [form.decode(x) if form else wrap(x, size, signed(type_name)) for x in fields]


def mma(i, lane, *registers):
    """The manual's fragments: a lane has runs of `run` elements, from row or column lane / 4."""
    m, _, k = map(int, re.findall(r"\d+", i.modifiers[2]))
    result_type, a_type, b_type, _ = i.types
    run = max(32 // width(a_type), 1)
    a_end, b_end = i.lengths[1], i.lengths[1] + i.lengths[2]
    a, b = {}, {}
    group, thread = divmod(lane, 4)
    for other in range(4):
        for index, x in enumerate(elements(a_type, registers[:a_end], 4 * group + other)):
            block, lower = divmod(index // run, m // 8)
            a[lower, 4 * run * block + run * other + index % run] = x
        for column in (0, 1):
            holder = 4 * (2 * thread + column) + other
            for index, x in enumerate(elements(b_type, registers[a_end:b_end], holder)):
                b[4 * run * (index // run) + run * other + index % run, column] = x
    multiply = operator.xor if "xor" in i else operator.mul
    sums = [
        c + sum(multiply(a[index // 2, n], b[n, index % 2]) for n in range(k))
        for index, c in enumerate(elements(result_type, registers[b_end:], lane))
    ]
    if result_type == "s32":
        return [integers.clamp(x, 32, True) if "satfinite" in i else x for x in sums]
    if result_type == "f16":
        return [floats.write(i, "f16x2", sums[n : n + 2]) for n in (0, 2)]
    return [floats.write(i, result_type, [x]) for x in sums]


def atomic(i, old, b, c=None):
    """Return what `atom` or `red` leaves in one element."""
    name = i.choice(("and", "or", "xor", "add", "inc", "dec", "min", "max", "exch", "cas"))
    if reals.layout(i.types[0])[0]:
        return floats.ARITHMETIC[name](Instruction(f"{name}.{i.types[0]}"), old, b)
    if name in integers.MODELS:
        return integers.MODELS[name](Instruction(f"{name}.{i.types[0]}"), old, b)
    return {
        "inc": 0 if old >= b else old + 1,
        "dec": b if old == 0 or old > b else old - 1,
        "exch": b,
        "cas": c if old == b else old,
    }[name]


MODELS = {
    "shfl": shfl,
    "vote": vote,
    "match": match,
    "redux": redux,
    "activemask": lambda i, lane: -1,
    "elect": lambda i, lane, mask: [lanes_of(mask[lane])[0], lanes_of(mask[lane])[0] == lane],
    "movmatrix": movmatrix,
    "mma": mma,
}
