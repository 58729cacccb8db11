"""Seeded operands: a column has one value, as bits, for each thread."""

import functools
import math
import random

from ptx_model import reals
from ptx_model.instruction import width

THREADS = 128
_EDGES = 8  # The first threads take every pair of this many edge values.


def _integers(bits, rng):
    top = 1 << bits - 1
    edges = [0, 1, -1, top, top - 1, 31, 32, 8]
    more = [rng.getrandbits(bits) for _ in range(24)] + [rng.randrange(70) for _ in range(12)]
    # Conversions to floats meet their ties, and the values beside them.
    ties = [
        (2**digits + 1 << rng.randrange(max(bits - digits - 1, 1))) for digits in (8, 11, 24, 53)
    ]
    return edges, [
        *more,
        *ties,
        *(tie + 1 for tie in ties),
        *(-tie for tie in ties),
        255,
        264,
        -129,
    ]


def _floats(form, rng):
    tiny = form.decode(3 << form.padding)
    huge = form.decode(form.largest << form.padding)
    edges = [0.0, -0.0, 1.0, -1.5, math.inf, math.nan, -tiny, huge]
    more = [rng.uniform(-4, 4) for _ in range(20)]
    more += [rng.uniform(-1, 1) * 2.0 ** rng.randrange(-30, 70) for _ in range(12)]
    more += [0.5, 2.5, -127.5, 255.5, 65520.0, 464.0, 2.0**31, -(2.0**63), -math.inf, -huge, tiny]
    more += [1 + 2.0**-digits for digits in (3, 4, 8, 11, 24)] + [2.0**-25, 3 * 2.0**-25, -130.0]
    finite = not form.has_infinity
    signalling = [] if finite else [form.largest + 2 << form.padding]
    return [form.encode(x, satfinite=finite) for x in edges], signalling + [
        form.encode(x, satfinite=finite) for x in more
    ]


@functools.cache
def column(type_name, position):
    """Return awkward values for the source at `position`."""
    rng = random.Random(f"{type_name} {position}")
    form, count = reals.layout(type_name)
    if count == 2:
        low, high = (column(type_name[:-2], position + n) for n in (0, 1))
        return tuple(a | b << form.width for a, b in zip(low, high[::-1], strict=True))
    edges, more = _floats(form, rng) if form else _integers(width(type_name), rng)
    if position < 2:
        values = [edges[n // _EDGES**position % _EDGES] for n in range(_EDGES**2)]
    else:
        values = rng.choices(edges + more, k=_EDGES**2)
    values += rng.sample(more + edges + more, THREADS - len(values))
    return tuple(value % 2 ** width(type_name) for value in values)


@functools.cache
def among(choices, seed, run=1):
    """Return some of `choices`, each for `run` threads in a row."""
    picks = random.Random(seed).choices(choices, k=THREADS)
    return tuple(picks[thread // run] for thread in range(THREADS))


@functools.cache
def small_numbers(type_name, seed):
    """Return registers full of numbers whose products add up exactly, in any order."""
    rng = random.Random(f"{type_name} {seed}")
    form, _ = reals.layout(type_name)
    if form is None:
        return tuple(rng.getrandbits(32) for _ in range(THREADS))
    return tuple(
        sum(form.encode(rng.randrange(-4, 5) / 2) << start for start in range(0, 32, form.width))
        | rng.getrandbits(form.padding)
        for _ in range(THREADS)
    )
