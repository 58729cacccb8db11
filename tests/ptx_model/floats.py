"""Floating-point arithmetic, comparisons and conversions. Floats come and go as their bits."""

import math

from ptx_model import integers
from ptx_model.instruction import signed, width
from ptx_model.reals import FORMATS, Near, fused, layout, product, quotient, root, unpack

WHOLE = {"rni": round, "rzi": math.trunc, "rmi": math.floor, "rpi": math.ceil}


def read(i, type_name, bits, may_flush=True):
    flush = may_flush and "ftz" in i
    return [layout(type_name)[0].flush(x) if flush else x for x in unpack(type_name, bits)]


def write(i, type_name, results, may_flush=True):
    form, _ = layout(type_name)
    if any(isinstance(result, Near) for result in results):
        return tuple(results)
    packed = 0
    for index, result in enumerate(results):
        value = form.decode(form.encode(result, i.rounding, "satfinite" in i))
        if may_flush and "ftz" in i:
            value = form.flush(value)
        if "sat" in i:
            value = min(value, 1.0) if value > 0 else 0.0
        if "relu" in i and value <= 0:
            value = 0.0
        packed |= form.encode(value) << form.width * index
    return packed


def elementwise(function):
    def model(i, *sources):
        columns = [read(i, i.types[0], source) for source in sources]
        return write(i, i.types[0], [function(i, *row) for row in zip(*columns, strict=True)])

    return model


def near(i, value, absolute=0.0, relative=0.0):
    """Allow the manual's error, and what the format's spacing or `.ftz` adds near zero."""
    form, _ = layout(i.types[0])
    if abs(rounded := form.decode(form.encode(value))) == math.inf:
        value = rounded
    least = 2.0 ** (form.least_exponent - (0 if "ftz" in i else form.mantissa))
    return Near(float(value), max(absolute, least), relative)


def divide(i, a, b):
    if "approx" in i and not 2.0**-126 <= abs(b) <= 2.0**126:
        return Near(0, math.inf) if abs(b) < 1 or b != b else Near(a * 0)
    exact = quotient(a, b)
    return near(i, exact, relative=2**-22) if "approx" in i or "full" in i else exact


def rcp(i, a):
    exact = quotient(1.0, a)
    return near(i, exact, relative=2**-23 if i.width == 32 else 2**-20) if "approx" in i else exact


def rsqrt(i, a):
    size = root(a)
    exact = quotient(1.0, size) if isinstance(size, float) else 1 / size
    return near(i, exact, relative=2**-22.9 if i.width == 32 else 2**-20)


def periodic(i, a):
    if not math.isfinite(a):
        return Near(math.nan)
    error = 2**-20.5 if abs(a) <= 2 * math.pi else 2**-14.7 if abs(a) <= 100 * math.pi else math.inf
    return Near(getattr(math, i.opcode)(a), error)


def lg2(i, a):
    exact = math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan
    return Near(exact, absolute=2**-22) if 0.5 < a < 2 else Near(exact, relative=2**-22)


def ex2(i, a):
    error = {"f32": 2**-22, "f16": 2**-9.9, "bf16": 2**-7}[i.types[0].removesuffix("x2")]
    return near(i, math.inf if a > 200 else 2.0**a, relative=error)


def tanh(i, a):
    if i.types[0] == "f32":
        return near(i, math.tanh(a), relative=2**-11)
    return Near(math.tanh(a), 2**-8 if i.types[0][0] == "b" else 2**-10.987)


def extreme(i, a, b):
    numbers = [abs(x) if "abs" in i else x for x in (a, b) if x == x]
    if not numbers or ("NaN" in i and len(numbers) < 2):
        return math.nan
    result = (min if i.opcode == "min" else max)(numbers, key=lambda x: (x, math.copysign(1, x)))
    return result * math.copysign(1, a) * math.copysign(1, b) if "xorsign" in i else result


def testp(i, bits):
    (a,) = unpack(i.types[0], bits)
    subnormal = FORMATS[i.types[0]].flush(a) == 0 != a
    return {
        "finite": math.isfinite(a),
        "infinite": math.isinf(a),
        "number": a == a,
        "notanumber": a != a,
        "normal": math.isfinite(a) and not subnormal,
        "subnormal": subnormal,
    }[i.modifiers[0]]


def compare(i, a, b):
    """Return the outcome for each element."""
    name, type_name = i.modifiers[0], i.types[-1]
    if layout(type_name)[0] is None:
        return [integers.COMPARISONS[name](a, b)]
    return [
        name == "nan" or name.endswith("u")
        if x != x or y != y
        else name == "num" or (name != "nan" and integers.COMPARISONS[name[:2]](x, y))
        for x, y in zip(read(i, type_name, a), read(i, type_name, b), strict=True)
    ]


def combine(i, outcomes, c):
    logic = i.choice(integers.LOGIC)
    return [integers.LOGIC[logic](int(t), c) if logic else int(t) for t in outcomes]


def setp(i, a, b, c=0):
    outcomes = compare(i, a, b)
    return combine(i, [*outcomes, not outcomes[0]][:2], c)


def set_(i, a, b, c=0):
    outcomes = combine(i, compare(i, a, b), c)
    if layout(i.types[0])[0]:
        return write(i, i.types[0], list(map(float, outcomes)))
    return -outcomes[0] if len(outcomes) == 1 else 0xFFFF * outcomes[0] - (outcomes[1] << 16)


def slct(i, a, b, c):
    return a if (c if i.types[1] == "s32" else read(i, "f32", c)[0]) >= 0 else b


def cvt(i, *sources):
    to, source = i.types[:2]
    if "pack" in i:
        a, b = (integers.clamp(x, i.width, i.is_signed) % 2**i.width for x in sources[:2])
        return sum(sources[2:]) << 2 * i.width | a << i.width | b
    if layout(source)[0]:
        values = [x for bits in sources[::-1] for x in read(i, source, bits, source == "f32")]
    else:
        values = sources
    if (mode := i.choice(WHOLE)) and math.isfinite(values[0]):
        values = [math.copysign(WHOLE[mode](values[0]), values[0])]
    if layout(to)[0]:
        return write(i, to, values, to == "f32")
    if values[0] != values[0]:
        return 1 << i.width - 1 if 64 in (i.width, width(source)) else 0
    saturates = "sat" in i or layout(source)[0]
    return int(integers.clamp(values[0], i.width, signed(to))) if saturates else values[0]


# For instructions whose first type is a float.
ARITHMETIC = {
    name: elementwise(function)
    for name, function in {
        "add": lambda i, a, b: fused(a, 1.0, b, i.rounding),
        "sub": lambda i, a, b: fused(a, 1.0, -b, i.rounding),
        "mul": lambda i, a, b: product(a, b),
        "fma": lambda i, a, b, c: fused(a, b, c, i.rounding),
        "mad": lambda i, a, b, c: fused(a, b, c, i.rounding),
        "div": divide,
        "abs": lambda i, a: abs(a),
        "neg": lambda i, a: -a,
        "min": extreme,
        "max": extreme,
        "copysign": lambda i, a, b: math.copysign(b, a),
        "rcp": rcp,
        "sqrt": lambda i, a: near(i, root(a), relative=2**-23) if "approx" in i else root(a),
        "rsqrt": rsqrt,
        "sin": periodic,
        "cos": periodic,
        "lg2": lg2,
        "ex2": ex2,
        "tanh": tanh,
    }.items()
}
MODELS = {"testp": testp, "setp": setp, "set": set_, "slct": slct, "cvt": cvt}
