"""Integer, bit and video instructions. A model takes the instruction, then its sources."""

import operator

from ptx_model.instruction import signed, wrap

COMPARISONS = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "lo": operator.lt,
    "ls": operator.le,
    "hi": operator.gt,
    "hs": operator.ge,
}
LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
# From the manual's table of prmt's modes: the source of bytes 3 to 0, for each selector.
PERMUTATIONS = {
    "f4e": ("3210", "4321", "5432", "6543"),
    "b4e": ("5670", "6701", "7012", "0123"),
    "rc8": ("0000", "1111", "2222", "3333"),
    "ecl": ("3210", "3211", "3222", "3333"),
    "ecr": ("0000", "1110", "2210", "3210"),
    "rc16": ("1010", "3232", "1010", "3232"),
}


def clamp(value, width, is_signed):
    return max(-is_signed << width - 1, min(value, (1 << width - is_signed) - 1))


def add(i, a, b, carry=0):
    if "sat" in i:
        return clamp(a + b, 32, True)
    if i.uses_carry:
        total = a % 2**i.width + b % 2**i.width + (carry if i.opcode.endswith("c") else 0)
        return [total, total >> i.width if "cc" in i else carry]
    return a + b


def sub(i, a, b, borrow=0):
    if "sat" in i:
        return clamp(a - b, 32, True)
    if i.uses_carry:
        total = a % 2**i.width - b % 2**i.width - (borrow if i.opcode == "subc" else 0)
        return [total, total < 0 if "cc" in i else borrow]
    return a - b


def mul(i, a, b):
    return a * b >> i.width * ("hi" in i)


def mul24(i, a, b):
    whole = wrap(a, 24, i.is_signed) * wrap(b, 24, i.is_signed)
    return wrap(whole >> 16 * ("hi" in i), 32, i.is_signed)


def div(i, a, b):
    return None if b == 0 else abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def dot(i, a, b, c):
    count = 4 if i.opcode == "dp4a" else 2
    width, first = 32 // count, 2 * ("hi" in i)
    return c + sum(
        wrap(a >> width * n, width, signed(i.types[0]))
        * wrap(b >> 8 * (first + n), 8, signed(i.types[1]))
        for n in range(count)
    )


def bits(function, width):
    return sum(bool(function(n)) << n for n in range(width))


def limit(i, count):
    return min(count, 32) if "clamp" in i else count & 31


def shf(i, a, b, c):
    n = limit(i, c)
    return b << n | a >> 32 - n if "l" in i else b << 32 - n | a >> n


def bfind(i, a):
    position = (~a if a < 0 else a).bit_length() - 1
    return i.width - 1 - position if "shiftamt" in i and position >= 0 else position


def fns(i, mask, base, offset):
    if offset == 0:
        return base if mask >> base & 1 else -1
    positions = range(base, 32) if offset > 0 else range(base, -1, -1)
    found = [position for position in positions if mask >> position & 1]
    return found[abs(offset) - 1] if abs(offset) <= len(found) else -1


def bfe(i, a, b, c):
    start, length, last = b & 0xFF, c & 0xFF, i.width - 1
    fill = i.is_signed and length and a >> min(start + length - 1, last) & 1
    return bits(lambda n: a >> start + n & 1 if n < length and start + n <= last else fill, i.width)


def bfi(i, a, b, c, d):
    start, length = c & 0xFF, d & 0xFF
    return bits(lambda n: (a >> n - start if start <= n < start + length else b >> n) & 1, i.width)


def prmt(i, a, b, c):
    mode = i.choice(PERMUTATIONS)
    result = 0
    for digit in PERMUTATIONS[mode][c & 3] if mode else f"{c & 0xFFFF:04x}":
        byte = (b << 32 | a) >> 8 * (int(digit, 16) & 7) & 0xFF
        result = result << 8 | (0xFF * (byte >> 7) if int(digit, 16) & 8 else byte)
    return result


def mov(i, *values):
    if i.lengths[0] == i.lengths[1]:
        return list(values)
    part = i.width // max(i.lengths)
    if i.lengths[0]:
        return [values[0] >> part * n for n in range(i.lengths[0])]
    return sum(value << part * n for n, value in enumerate(values))


VIDEO = {
    "vadd": lambda i, a, b: a + b,
    "vsub": lambda i, a, b: a - b,
    "vabsdiff": lambda i, a, b: abs(a - b),
    "vmin": lambda i, a, b: min(a, b),
    "vmax": lambda i, a, b: max(a, b),
    "vavrg": lambda i, a, b: (a + b + 1) >> 1 if a + b >= 0 else (a + b) >> 1,
    "vshl": lambda i, a, b: a << limit(i, b),
    "vshr": lambda i, a, b: a >> limit(i, b),
    "vset": lambda i, a, b: int(COMPARISONS[i.choice(COMPARISONS)](a, b)),
}


def part(value, selector, type_name):
    selector = selector.lstrip("-")
    width = {"b": 8, "h": 16, "": 32}[selector[:1]]
    return wrap(value >> width * int(selector[1:] or 0), width, signed(type_name))


def video(i, a, b, c=0):
    result_type, a_type, b_type = ["u32", *i.types][-3:]
    to, from_a, from_b = i.selectors[:3]
    result = VIDEO[i.opcode](i, part(a, from_a, a_type), part(b, from_b, b_type))
    width = {"b": 8, "h": 16, "": 32}[to[:1]]
    if "sat" in i:
        result = clamp(result, width, signed(result_type))
    if second := i.choice(("add", "min", "max")):
        return {"add": operator.add, "min": min, "max": max}[second](result, c)
    shift = width * int(to[1:] or 0)
    return c & ~(2**width - 1 << shift) | result % 2**width << shift


def vmad(i, a, b, c):
    minus_a, minus_b, minus_c = (selector.startswith("-") for selector in i.selectors[1:])
    is_signed = signed(i.types[1]) or signed(i.types[2]) or minus_a != minus_b or minus_c
    total = part(a, i.selectors[1], i.types[1]) * part(b, i.selectors[2], i.types[2])
    if minus_a != minus_b:
        total = ~total
    elif minus_c:
        c = ~c
    total += wrap(c, 32, is_signed) + ("po" in i or minus_a != minus_b or minus_c)
    total >>= 7 * ("shr7" in i) + 15 * ("shr15" in i)
    return clamp(total, 32, is_signed) if "sat" in i else total


def simd(i, a, b, c):
    count = int(i.opcode[-1])
    width = 32 // count
    result_type, *types = ["u32", *i.types][-3:]
    defaults = ("h10", "h10", "h32") if count == 2 else ("b3210", "b3210", "b7654")
    mask, *picks = (given or usual for given, usual in zip(i.selectors, defaults, strict=False))
    both = b % 2**32 << 32 | a % 2**32
    for lane in map(int, mask[1:]):
        x, y = (
            wrap(both >> width * int(pick[-1 - lane]), width, signed(type_name))
            for pick, type_name in zip(picks, types, strict=True)
        )
        result = VIDEO[i.opcode[:-1]](i, x, y)
        if "sat" in i:
            result = clamp(result, width, signed(result_type))
        if "add" in i:
            c += result
        else:
            c = c & ~(2**width - 1 << width * lane) | result % 2**width << width * lane
    return c


MODELS = {
    "add": add,
    "addc": add,
    "sub": sub,
    "subc": sub,
    "mul": mul,
    **dict.fromkeys(("mad", "madc"), lambda i, a, b, *rest: add(i, mul(i, a, b), *rest)),
    "mul24": mul24,
    "mad24": lambda i, a, b, c: add(i, mul24(i, a, b), c),
    "sad": lambda i, a, b, c: c + abs(a - b),
    "div": div,
    "rem": lambda i, a, b: None if b == 0 else a - div(i, a, b) * b,
    "abs": lambda i, a: abs(a),
    "neg": lambda i, a: -a,
    "min": lambda i, a, b: max(min(a, b), 0) if "relu" in i else min(a, b),
    "max": lambda i, a, b: max(a, b, 0) if "relu" in i else max(a, b),
    "dp4a": dot,
    "dp2a": dot,
    **dict.fromkeys(LOGIC, lambda i, a, b: LOGIC[i.opcode](a, b)),
    "not": lambda i, a: ~a,
    "cnot": lambda i, a: a == 0,
    "lop3": lambda i, a, b, c, table: bits(
        lambda n: table >> (4 * (a >> n & 1) + 2 * (b >> n & 1) + (c >> n & 1)) & 1, 32
    ),
    "shl": lambda i, a, b: a << min(b, i.width),
    "shr": lambda i, a, b: a >> min(b, i.width),
    "shf": shf,
    "popc": lambda i, a: a.bit_count(),
    "clz": lambda i, a: i.width - a.bit_length(),
    "bfind": bfind,
    "fns": fns,
    "brev": lambda i, a: bits(lambda n: a >> i.width - 1 - n & 1, i.width),
    "bfe": bfe,
    "bfi": bfi,
    "szext": lambda i, a, b: wrap(a, limit(i, b), i.is_signed) if limit(i, b) else 0,
    "bmsk": lambda i, a, b: bits(lambda n: 0 <= n - limit(i, a) < limit(i, b), 32),
    "prmt": prmt,
    "mov": mov,
    "selp": lambda i, a, b, c: a if c else b,
    **{name: video for name in VIDEO if name != "vavrg"},
    **{name + count: simd for name in VIDEO if "sh" not in name for count in "24"},
    "vmad": vmad,
}
