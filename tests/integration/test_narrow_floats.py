"""half, bfloat16 and fp8 against exact models, on the device and on the host."""

import itertools
import math
import operator
from functools import partial

import pytest
from number_models import (
    BFLOAT16,
    DOUBLE,
    FLOAT,
    HALF,
    INTEGERS,
    MODES,
    Answers,
    Check,
    Format,
    integer_samples,
    program,
    rounded,
    saturated,
    signed,
    tuples,
)
from ptx_model.reals import fused, product, quotient
from support import ARCHS, build, nvcc, run, simulate, write

RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
SYMBOLS = {"eq": "==", "neu": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def operands(narrow, size):
    edges = list(itertools.product(narrow.samples(0)[:: 1 if size < 3 else 5], repeat=size))
    return edges[:: 1 if size == 1 else 5] + tuples(narrow.samples(300), size, 80)


def near_ties(narrow, wide):
    """Return wide numbers on and beside the midpoints between narrow ones."""
    middles = [
        wide.encode((narrow.decode(bits) + narrow.decode(bits + 1)) / 2)
        for bits in narrow.samples(40)
    ]
    return [(bits,) for bits in wide.samples(60) + [m + s for m in middles for s in (-1, 0, 1)]]


def on_pairs(expression, narrow, rows, model, normal=None):
    """Check a function of pairs against the model of one half."""
    normal = normal or narrow.normal
    packed = [
        tuple(x | y << 16 for x, y in zip(*two, strict=True)) for two in itertools.pairwise(rows)
    ]
    return Check(
        expression,
        narrow.name + "2",
        packed,
        lambda *x: model(*(v & 0xFFFF for v in x)) | model(*(v >> 16 for v in x)) << 16,
        lambda bits: normal(bits & 0xFFFF) | normal(bits >> 16) << 16,
    )


def lifted(narrow, function):
    return lambda *bits: narrow.encode(function(*map(narrow.decode, bits)))


def conversions(narrow, word):
    def from_float(wide, mode, bits):
        return narrow.encode(wide.decode(bits), mode)

    def from_integer(width, is_signed, mode, bits):
        return narrow.encode(signed(bits, width) if is_signed else bits, mode)

    def to_integer(width, is_signed, mode, bits):
        return saturated(narrow.decode(bits), mode, width, is_signed, (width == 64) << 63)

    values = [(bits,) for bits in narrow.samples(120)]
    for mode in MODES:
        model = partial(from_float, FLOAT, mode)
        yield Check(
            f"__float2{word}_{mode}(a)", "float", near_ties(narrow, FLOAT), model, narrow.normal
        )
        for name, (type_, *shape) in INTEGERS.items():
            integers = [(x,) for x in integer_samples(shape[0])]
            to, back = partial(to_integer, *shape, mode), partial(from_integer, *shape, mode)
            yield Check(f"__{word}2{name}_{mode}(a)", narrow.name, values, to)
            yield Check(f"__{name}2{word}_{mode}(a)", type_, integers, back)
            if mode == "rz":
                yield Check(f"({type_})a", narrow.name, values, to)
            if mode == "rn":
                yield Check(f"{narrow.name}(a)", type_, integers, back)
    for wide in (FLOAT, DOUBLE):
        model = partial(from_float, wide, "rn")
        for function in (narrow.name, f"__{wide.name}2{word}"):
            yield Check(f"{function}(a)", wide.name, near_ties(narrow, wide), model, narrow.normal)
    yield Check(
        "float(a)", narrow.name, values, lambda a: FLOAT.encode(narrow.decode(a)), FLOAT.normal
    )
    yield Check("bool(a)", narrow.name, values, lambda a: narrow.decode(a) != 0)
    yield Check(f"__{word}2char_rz(a)", narrow.name, values, partial(to_integer, 8, True, "rz"))
    yield Check(f"__{word}2uchar_rz(a)", narrow.name, values, partial(to_integer, 8, False, "rz"))


def extreme(choose, keeps_nan, a, b):
    numbers = [x for x in (a, b) if not math.isnan(x)]
    if len(numbers) <= keeps_nan:
        return math.nan
    return choose(numbers, key=lambda x: (x, math.copysign(1, x)))


def clamped(function, *x):
    value = function(*x)
    return min(value, 1) if value > 0 else 0


def arithmetic(narrow):
    basic = {
        "add": ("+", lambda a, b: fused(a, 1.0, b)),
        "sub": ("-", lambda a, b: fused(a, 1.0, -b)),
        "mul": ("*", product),
    }
    table = [("__h{}div(a, b)", 2, quotient), ("a / b", 2, quotient)]
    table += [("__hneg{}(a)", 1, operator.neg), ("-a", 1, operator.neg), ("__habs{}(a)", 1, abs)]
    table += [("++a", 1, lambda a: fused(a, 1.0, 1.0)), ("a--", 1, float)]
    for name, (symbol, function) in basic.items():
        forms = f"__h{name}{{}}(a, b)", f"__h{name}{{}}_rn(a, b)", f"a {symbol} b", f"a {symbol}= b"
        table += [(form, 2, function) for form in forms]
        table += [(f"__h{name}{{}}_sat(a, b)", 2, partial(clamped, function))]
    for choose, nan in itertools.product((min, max), ("", "_nan")):
        table += [(f"__h{choose.__name__}{{}}{nan}(a, b)", 2, partial(extreme, choose, bool(nan)))]
    for form, size, function in table:
        rows, model = operands(narrow, size), lifted(narrow, function)
        yield Check(form.format(""), narrow.name, rows, model, narrow.normal)
        yield on_pairs(form.format("2"), narrow, rows, model)
    yield Check(
        "__hisinf(a)",
        narrow.name,
        operands(narrow, 1),
        lambda a: {math.inf: 1, -math.inf: 2**32 - 1}.get(narrow.decode(a), 0),
    )


def comparisons(narrow):
    def holds(relation, unordered, *bits):
        a, b = map(narrow.decode, bits)
        return unordered if math.isnan(a) or math.isnan(b) else relation(a, b)

    def scaled(true, model):
        return lambda a, b: true * model(a, b)

    rows = operands(narrow, 2) + [(x, x) for x in narrow.samples(0)]
    for (base, relation), u in itertools.product(RELATIONS.items(), ("", "u")):
        name, model = base + u, partial(holds, relation, bool(u))
        mask = on_pairs(f"__h{name}2_mask(a, b)", narrow, rows, scaled(0xFFFF, model), int)
        yield mask
        yield on_pairs(f"__h{name}2(a, b)", narrow, rows, scaled(narrow.encode(1), model))
        symbolic = [f"a {SYMBOLS[name]} b"] if name in SYMBOLS else []
        for form in (f"__h{name}(a, b)", *symbolic):
            yield Check(form, narrow.name, rows, model)
        for form in (f"__hb{name}2(a, b)", *symbolic):
            yield mask._replace(expression=form, model=lambda *x, m=mask: m.model(*x) == 2**32 - 1)


def multiply_adds(narrow):
    # The product is a tie, which only the tiny addend breaks.
    tie = narrow.encode(1.5 * 2**10), narrow.encode(1) + 3
    rows = operands(narrow, 3) + [(*tie, c) for c in (0, 1, 0x8001) for _ in range(8)]
    for suffix, function in {
        "": fused,
        "_sat": partial(clamped, fused),
        "_relu": lambda *x: 0 if fused(*x) <= 0 else fused(*x),
    }.items():
        model = lifted(narrow, function)
        yield Check(f"__hfma{suffix}(a, b, c)", narrow.name, rows, model, narrow.normal)
        yield on_pairs(f"__hfma2{suffix}(a, b, c)", narrow, rows, model)


def maths(narrow):
    def whole(mode, x):
        return math.copysign(rounded(x, mode), x) if math.isfinite(x) else x

    for name, mode in zip(("rint", "trunc", "floor", "ceil"), MODES, strict=True):
        yield on_pairs(
            f"h2{name}(a)", narrow, operands(narrow, 1), lifted(narrow, partial(whole, mode))
        )
    names = "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tanh"
    functions = {name: getattr(math, name) for name in names}
    functions |= {"rcp": lambda x: 1 / x, "rsqrt": lambda x: x**-0.5}
    functions |= {"exp2": partial(pow, 2), "exp10": partial(pow, 10)}
    rows = [(narrow.encode(x / 7),) for x in range(1, 30)]
    for name, function in functions.items():
        yield on_pairs(f"h2{name}(a)", narrow, rows, lifted(narrow, function))


def fp8(kind, shape, largest):
    """`largest` is the code of the largest number; E4M3 goes on past IEEE 754's."""
    grid = Format(kind, 11, shape.digits)
    scale = 2.0 ** (shape.bias - grid.bias)

    def decode(bits):
        if bits & 0x7F > largest:
            return shape.decode(bits) if kind == "e5m2" else math.nan
        return math.copysign(grid.decode(bits & 0x7F) / scale, -(bits >> 7 & 1) or 1)

    def encode(wide, saturate, bits):
        value = wide.decode(bits)
        if math.isnan(value):
            return 0x7F
        code = grid.encode(product(abs(value), scale))
        return min(code, largest + (not saturate)) | bits >> wide.width - 1 << 7

    def normal(bits):
        return 0x7F if math.isnan(decode(bits)) else bits

    middles = [(decode(code) + decode(code + 1)) / 2 for code in range(0, largest, 3)]
    middles += [1.5 * decode(largest) - decode(largest - 1) / 2, -decode(largest)]
    for wide, name in {
        FLOAT: "float",
        DOUBLE: "double",
        HALF: "halfraw",
        BFLOAT16: "bfloat16raw",
    }.items():
        rows = [
            (x,)
            for x in wide.samples(50) + [wide.encode(m) + s for m in middles for s in (-1, 0, 1)]
        ]
        call = f"__nv_cvt_{name}_to_fp8(a, __NV_NOSAT, __NV_{kind.upper()})"
        yield Check(call, wide.name, rows, partial(encode, wide, False), normal)
        yield Check(f"__nv_fp8_{kind}(a)", wide.name, rows, partial(encode, wide, True), normal)
    codes = [(code,) for code in range(256)]
    for wide in (FLOAT, HALF, BFLOAT16):
        model = partial(lambda wide, a: wide.encode(decode(a)), wide)
        yield Check(f"{wide.name}(a)", f"__nv_fp8_{kind}", codes, model, wide.normal)
    yield Check(
        "short(a)", f"__nv_fp8_{kind}", codes, lambda a: saturated(decode(a), "rz", 16, True)
    )
    words = [(x,) for x in range(0x01020304, 0x70717273, 0x05050505)]
    yield Check("T(float4(a))", f"__nv_fp8x4_{kind}", words, int)
    yield Check("T(__half2(a))", f"__nv_fp8x2_{kind}", words, lambda a: a & 0xFFFF)
    yield Check("float4(a).w", f"__nv_fp8x4_{kind}", words, lambda a: FLOAT.encode(decode(a >> 24)))


def anywhere():
    checks = [*fp8("e4m3", Format("", 4, 3), 0x7E), *fp8("e5m2", Format("", 5, 2), 0x7B)]
    for narrow, word in ((HALF, "half"), (BFLOAT16, "bfloat16")):
        checks += *conversions(narrow, word), *arithmetic(narrow), *comparisons(narrow)
        checks += multiply_adds(narrow)
    return checks


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    return Answers(anywhere(), tmp_path_factory.mktemp("operands"))


@pytest.mark.parametrize("arch", [ARCHS[0], pytest.param(ARCHS[1], marks=pytest.mark.slow)])
def test_both_sides_of_a_cu_file(arch, answers, tmp_path):
    app = build(program(anywhere(), on_host=True), tmp_path, archs=[arch])
    for side in ("device", "host"):
        assert answers.mistakes(simulate(arch, app, answers.path, side)) == {}, side


def test_host_compiler(answers, tmp_path):
    write(tmp_path, {"main.cpp": program(anywhere(), on_host=True)})
    nvcc("main.cpp", "-std=c++11", "-o", "app", cwd=tmp_path)
    assert answers.mistakes(run(tmp_path / "app", answers.path, "host").stdout) == {}


@pytest.mark.slow
def test_maths_functions(tmp_path):
    checks = [*maths(HALF), *maths(BFLOAT16)]
    answers, app = Answers(checks, tmp_path), build(program(checks, on_host=False), tmp_path)
    for arch in ARCHS:
        assert answers.mistakes(simulate(arch, app, answers.path, "device")) == {}, arch
