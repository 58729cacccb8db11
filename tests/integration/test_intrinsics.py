"""Integer, SIMD and rounding intrinsics against models written from CUDA's documentation."""

import itertools
import math
import operator
from functools import partial

import pytest
from number_models import (
    DOUBLE,
    FLOAT,
    INTEGERS,
    MODES,
    Answers,
    Check,
    integer_samples,
    program,
    saturated,
    signed,
    tuples,
)
from ptx_model.reals import fused, product, quotient, root
from support import ARCHS, build, simulate

BYTES = (0, 1, 2, 0x7E, 0x7F, 0x80, 0x81, 0xFE, 0xFF)
WORDS = [int.from_bytes(bytes(four), "little") for four in tuples(BYTES, 4, 60)]
TRIPLES = tuples(WORDS + integer_samples(32), 3, 120) + [(x, x, x) for x in WORDS[:8]]


def lanes(word, count, sign):
    width = 32 // count
    values = [word >> shift & 2**width - 1 for shift in range(0, 32, width)]
    return [signed(value, width) for value in values] if sign == "s" else values


def lane_wise(expression, count, sign, function, clamps=False, type_="unsigned"):
    width = 32 // count
    low = -(2 ** (width - 1)) if sign == "s" else 0

    def model(*words):
        results = map(function, *(lanes(word, count, sign) for word in words))
        kept = (max(low, min(x, low + 2**width - 1)) if clamps else x for x in results)
        return sum(x % 2**width << width * place for place, x in enumerate(kept))

    size = 3 if ", c" in expression else 2 if ", b" in expression else 1
    return Check(expression, type_, [row[:size] for row in TRIPLES], model)


def video(n):
    def total_distance(sign, a, b, _):
        return sum(abs(x - y) for x, y in zip(lanes(a, n, sign), lanes(b, n, sign), strict=True))

    for name in ("neg", "abs"):
        yield lane_wise(f"__v{name}{n}(a)", n, "s", getattr(operator, name))
        yield lane_wise(f"__v{name}ss{n}(a)", n, "s", getattr(operator, name), clamps=True)
    for name, sign in itertools.product(("add", "sub"), ("", "s", "u")):
        call = f"__v{name}{sign and sign + 's'}{n}(a, b)"
        yield lane_wise(call, n, sign, getattr(operator, name), clamps=bool(sign))
    yield lane_wise(f"__vhaddu{n}(a, b)", n, "u", lambda a, b: (a + b) // 2)
    functions = {"max": max, "min": min, "absdiff": lambda a, b: abs(a - b)}
    functions["avg"] = lambda a, b: int((a + b + math.copysign(1, a + b)) / 2)
    for sign in "su":
        yield Check(f"__vsad{sign}{n}(a, b)", "unsigned", TRIPLES, partial(total_distance, sign))
        for name, function in functions.items():
            yield lane_wise(f"__v{name}{sign}{n}(a, b)", n, sign, function)
    for name in ("eq", "ne", *map("".join, itertools.product(("lt", "le", "gt", "ge"), "su"))):
        holds = getattr(operator, name[:2])
        yield lane_wise(f"__vset{name}{n}(a, b)", n, name[2:], holds)
        yield lane_wise(f"__vcmp{name}{n}(a, b)", n, name[2:], lambda a, b, f=holds: -f(a, b))


def dpx(choose, sign, count):
    name, kind = choose.__name__, sign + ("32" if count == 1 else "16x2")
    check = partial(lane_wise, count=count, sign=sign, type_="int" if kind == "s32" else "unsigned")

    def added(a, b, c):
        return choose(lanes(a + b, count, sign)[0], c)

    yield check(f"__vi{name}3_{kind}(a, b, c)", function=choose)
    yield check(f"__viadd{name}_{kind}(a, b, c)", function=added)
    if sign == "s":
        yield check(f"__vi{name}_{kind}_relu(a, b)", function=lambda *x: max(choose(x), 0))
        yield check(f"__vi{name}3_{kind}_relu(a, b, c)", function=lambda *x: max(choose(x), 0))
        yield check(f"__viadd{name}_{kind}_relu(a, b, c)", function=lambda *x: max(added(*x), 0))
    call = f"bool h = 0, l; T r = __vib{name}_{kind}(a, b, {'&h, ' * (count - 1)}&l);"
    yield check(f"[&] {{ {call} return r; }}()", function=choose)
    yield check(f"[&] {{ {call} return h << 16 | l; }}()", function=lambda a, b: choose(a, b) == a)


def integers():
    def dot(sign, count, start, a, b, c):
        return c + sum(map(operator.mul, lanes(a, count, sign), lanes(b, 4, sign)[start:]))

    def permute(a, b, c):
        pool = lanes(a, 4, "u") + lanes(b, 4, "u")
        return sum(pool[c >> 4 * place & 7] << 8 * place for place in range(4))

    table = [
        ("__byte_perm(a, b, c)", "unsigned", permute),
        ("__popc(a) - 16 < 0", "unsigned", lambda a, *_: a.bit_count() < 16),
        ("__ffs(a) - 1 < 0", "unsigned", lambda a, *_: a == 0),
        ("__ffsll(a)", "unsigned long", lambda a, *_: (a & -a).bit_length()),
        (
            "int(__umul24(a, b) / 2)",
            "unsigned",
            lambda a, b, _: a % 2**24 * (b % 2**24) % 2**32 // 2,
        ),
        ("__hadd(a, b)", "int", lambda a, b, _: (signed(a, 32) + signed(b, 32)) // 2),
        ("__rhadd(a, b)", "int", lambda a, b, _: (signed(a, 32) + signed(b, 32) + 1) // 2),
        ("__uhadd(a, b)", "unsigned", lambda a, b, _: (a + b) // 2),
        ("__urhadd(a, b)", "unsigned", lambda a, b, _: (a + b + 1) // 2),
        ("__funnelshift_l(a, b, c)", "unsigned", lambda a, b, c: (b << 32 | a) << c % 32 >> 32),
        ("__funnelshift_rc(a, b, c)", "unsigned", lambda a, b, c: (b << 32 | a) >> min(c, 32)),
        (
            "__funnelshift_lc(a, b, c)",
            "unsigned",
            lambda a, b, c: (b << 32 | a) << min(c, 32) >> 32,
        ),
        ("__funnelshift_r(a, b, c)", "unsigned", lambda a, b, c: (b << 32 | a) >> c % 32),
        ("__clz(a)", "int", lambda a, *_: 32 - a.bit_length()),
        ("__clzll(a)", "unsigned", lambda a, *_: 64 - a.bit_length()),
        ("__brev(a)", "unsigned", lambda a, *_: int(f"{a:032b}"[::-1], 2)),
        ("__mul24(a, b)", "int", lambda a, b, _: signed(a % 2**24, 24) * signed(b % 2**24, 24)),
        ("__mulhi(a, b)", "int", lambda a, b, _: signed(a, 32) * signed(b, 32) >> 32),
        ("__umulhi(a, b)", "unsigned", lambda a, b, _: a * b >> 32),
        ("__sad(a, b, c)", "int", lambda a, b, c: abs(signed(a, 32) - signed(b, 32)) + c),
        ("__usad(a, b, c)", "unsigned", lambda a, b, c: abs(a - b) + c),
        ("umin(a, b)", "int", lambda a, b, _: min(a, b)),
        ("max(a, int(b))", "unsigned", lambda a, b, _: max(a, b)),
    ]
    for sign, type_ in (("s", "int"), ("u", "unsigned")):
        for name, *shape in (("__dp4a", 4, 0), ("__dp2a_lo", 2, 0), ("__dp2a_hi", 2, 2)):
            table.append((f"{name}(a, b, c)", type_, partial(dot, sign, *shape)))
    return [Check(call, type_, TRIPLES, model, lambda x: x % 2**32) for call, type_, model in table]


def directed(wide, mode):
    def model(function, *bits):
        return wide.encode(function(*map(wide.decode, bits)), mode)

    def to_integer(width, is_signed, bits):
        nan = 2 ** (width - 1) if 64 in (width, wide.width) else 0
        return saturated(wide.decode(bits), mode, width, is_signed, nan)

    letter, samples = wide.name[0], wide.samples(200)
    for name, size, function in (
        (f"{letter}add", 2, lambda a, b: fused(a, 1.0, b, mode)),
        (f"{letter}sub", 2, lambda a, b: fused(a, 1.0, -b, mode)),
        (f"{letter}mul", 2, product),
        (f"{letter}div", 2, quotient),
        (f"{letter}rcp", 1, partial(quotient, 1.0)),
        (f"{letter}sqrt", 1, root),
        ("fmaf" if wide is FLOAT else "fma", 3, partial(fused, mode=mode)),
    ):
        rows = tuples(wide.samples(0), size, 150) + tuples(samples, size, 100)
        call = f"__{name}_{mode}({', '.join('abc'[:size])})"
        yield Check(call, wide.name, rows, partial(model, function), wide.normal)
    limits = [wide.encode(s * 2**p) + d for s in (1, -1) for p in (31, 32, 63, 64) for d in (-1, 0)]
    for name in ("int", "uint", "ll", "ull"):
        rows = [(x,) for x in samples[:100] + limits]
        yield Check(
            f"__{wide.name}2{name}_{mode}(a)",
            wide.name,
            rows,
            partial(to_integer, *INTEGERS[name][1:]),
        )


def floats():
    def twice_rounded(*bits):
        a, b, c = map(FLOAT.decode, bits)
        return FLOAT.encode(fused(FLOAT.decode(FLOAT.encode(product(a, b))), 1.0, c))

    def saturate(bits):
        return FLOAT.encode(min(FLOAT.decode(bits), 1) if FLOAT.decode(bits) > 0 else 0)

    values = [(x,) for x in FLOAT.samples(100)]
    triples = tuples([FLOAT.encode(x / 7) for x in range(-20, 20)], 3, 100)
    positive = [(x,) for (x,) in values if 0 < FLOAT.decode(x) < math.inf]
    return [
        *(c for wide in (FLOAT, DOUBLE) for mode in MODES for c in directed(wide, mode)),
        Check("__fadd_rn(__fmul_rn(a, b), c)", "float", triples, twice_rounded),
        # The next operation is back in the usual mode.
        Check(
            "__fmul_ru(a, 1.0f) * b",
            "float",
            triples,
            lambda a, b, _: FLOAT.encode(product(FLOAT.decode(a), FLOAT.decode(b))),
        ),
        Check("__saturatef(a)", "float", values, saturate),
        Check(
            "__frsqrt_rn(a)", "float", positive, lambda a: FLOAT.encode(1 / root(FLOAT.decode(a)))
        ),
        Check("__float2int_rn(1e20f)", "float", [(0,)], lambda _: 2**31 - 1),
    ]


def verify(checks, folder, *flags):
    answers, app = Answers(checks, folder), build(program(checks, on_host=False), folder, *flags)
    for arch in ARCHS:
        assert answers.mistakes(simulate(arch, app, answers.path, "device")) == {}, arch


def test_intrinsics(tmp_path):
    families = itertools.starmap(dpx, itertools.product((min, max), "su", (1, 2)))
    verify([*video(2), *video(4), *itertools.chain(*families), *integers(), *floats()], tmp_path)


@pytest.mark.slow
def test_named_rounding_survives_fast_maths(tmp_path):
    rows = tuples([FLOAT.encode(x / 7) for x in range(1, 400)], 2, 500)
    checks = [
        check._replace(operands=[row[: len(check.operands[0])] for row in rows])
        for check in directed(FLOAT, "rn")
        if "fma" not in check.expression
    ]
    verify(checks, tmp_path, "--use_fast_math")
