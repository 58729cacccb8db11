"""Exact models of floating-point formats, and a program that evaluates expressions against them."""

import math
import random
import struct
from collections.abc import Callable
from typing import NamedTuple

from ptx_model import reals

MODES = ("rn", "rz", "rd", "ru")
INTEGERS = {
    "short": ("short", 16, True),
    "ushort": ("unsigned short", 16, False),
    "int": ("int", 32, True),
    "uint": ("unsigned", 32, False),
    "ll": ("long long", 64, True),
    "ull": ("unsigned long long", 64, False),
}


class Format(NamedTuple):
    """An IEEE 754 binary format. Its values are Python floats, and exact results are fractions."""

    name: str
    exponent: int
    digits: int

    @property
    def width(self):
        return 1 + self.exponent + self.digits

    @property
    def bias(self):
        return 2 ** (self.exponent - 1) - 1

    @property
    def infinity(self):
        return 2**self.exponent - 1 << self.digits

    def decode(self, bits):
        return reals.Format(self.exponent, self.digits).decode(bits % 2**self.width)

    def encode(self, value, mode="rn"):
        return self.normal(reals.Format(self.exponent, self.digits).encode(value, mode))

    def normal(self, bits):
        """Make all NaNs equal."""
        return self.infinity + 1 if math.isnan(self.decode(bits)) else bits

    def samples(self, count):
        """Return edge cases, then numbers that are near each other or have few digits."""
        one, least = self.bias << self.digits, 1 << self.digits
        edges = [0, 1, least - 1, least, one - 1, one, one + 1, one + least // 2, one - least]
        edges += [self.infinity - 1, self.infinity, self.infinity + least // 2]
        found = [bits | sign << self.width - 1 for bits in edges for sign in (0, 1)]
        generator = random.Random(self.width)
        while len(found) < count:
            spread = min(generator.choice((3, 20, 70, self.bias)), self.bias)
            stored = self.bias + generator.randint(-spread, spread)
            cut = generator.randrange(self.digits)
            fraction = generator.getrandbits(self.digits) >> cut << cut
            found.append(generator.getrandbits(1) << self.width - 1 | stored * least + fraction)
        return found


HALF = Format("__half", 5, 10)
BFLOAT16 = Format("__nv_bfloat16", 8, 7)
FLOAT = Format("float", 8, 23)
DOUBLE = Format("double", 11, 52)


def rounded(value, mode):
    return {"rn": round, "rz": math.trunc, "rd": math.floor, "ru": math.ceil}[mode](value)


def signed(bits, width):
    return (bits + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)


def saturated(value, mode, width, is_signed, nan=0):
    """Convert a float to the bits of an integer."""
    if math.isnan(value):
        return nan
    low = -(2 ** (width - 1)) if is_signed else 0
    return rounded(max(low, min(value, low + 2**width - 1)), mode) % 2**width


def integer_samples(width):
    generator = random.Random(width)
    found = [2**power + step for power in range(0, width, 3) for step in (-1, 0, 1)]
    # Ties of half, bfloat16 and float, and their neighbours.
    found += [
        2**width // 4 + (2**width >> gap) + step for gap in (10, 13, 26) for step in (-1, 0, 1)
    ]
    found += [generator.getrandbits(generator.randint(1, width)) for _ in range(20)]
    return [sign * value % 2**width for value in [*found, 2 ** (width - 1)] for sign in (1, -1)]


def tuples(samples, size, count):
    generator = random.Random(size)
    return [tuple(generator.choices(samples, k=size)) for _ in range(count)]


class Check(NamedTuple):
    """`expression` has operands a, b and c of `type`. `model` maps their bits to its bits."""

    expression: str
    type: str
    operands: list[tuple[int, ...]]
    model: Callable[..., int]
    normal: Callable[[int], int] = int


_PROGRAM = """
#include <cstdio>
#include <cstring>
#include <vector>
#include <cuda_runtime.h>
#include <cuda_fp8.h>
typedef unsigned long long Word;
struct Row { Word check, a, b, c; };
template <class To, class From> __host__ __device__ To as(From from) {
  To to{};
  __builtin_memcpy((void*)&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}
SIDE Word evaluate(Row row) {
  switch (row.check) {
CASES
  }
  return 0;
}
#ifdef __CUDACC__
__global__ void kernel(Row* rows) {
  Row& row = rows[blockIdx.x * 64 + threadIdx.x];
  row.check = evaluate(row);
}
#endif
int main(int, char** argv) {
  std::vector<Row> rows;
  FILE* file = fopen(argv[1], "rb");
  for (Row row; fread(&row, sizeof row, 1, file);) rows.push_back(row);
  const size_t count = rows.size();
  if (!strcmp(argv[2], "host")) {
    ON_HOST
  } else {
#ifdef __CUDACC__
    rows.resize(count + 63);
    Row* copy;
    cudaMalloc(&copy, rows.size() * sizeof(Row));
    cudaMemcpy(copy, rows.data(), rows.size() * sizeof(Row), cudaMemcpyHostToDevice);
    kernel<<<rows.size() / 64, 64>>>(copy);
    cudaMemcpy(rows.data(), copy, rows.size() * sizeof(Row), cudaMemcpyDeviceToHost);
#endif
  }
  for (size_t i = 0; i < count; i++) printf("%llu\\n", rows[i].check);
}
"""


def program(checks, on_host):
    """Return a program that takes a file of operands, then `host` or `device`."""
    cases = "\n".join(
        f"case {number}: {{ typedef {check.type} T; T a = as<T>(row.a), b = as<T>(row.b), "
        f"c = as<T>(row.c); return as<Word>({check.expression}); }}"
        for number, check in enumerate(checks)
    )
    loop = "for (Row& row : rows) row.check = evaluate(row);" if on_host else "return 1;"
    text = _PROGRAM.replace("SIDE", "__host__ __device__" if on_host else "__device__")
    return text.replace("ON_HOST", loop).replace("CASES", cases)


class Answers:
    """The operands of some checks in a file, and what the models make of them."""

    def __init__(self, checks, folder):
        self.path = folder / "operands"
        rows = [(n, operands) for n, check in enumerate(checks) for operands in check.operands]
        self.path.write_bytes(b"".join(struct.pack("4Q", *(n, *x, 0, 0)[:4]) for n, x in rows))
        self._rows = [(checks[n], x, checks[n].normal(checks[n].model(*x))) for n, x in rows]

    def mistakes(self, output):
        """Return the first wrong result of each expression."""
        wrong = {}
        for (check, operands, wanted), line in zip(self._rows, output.split(), strict=True):
            if check.normal(int(line)) != wanted:
                detail = f"{[hex(x) for x in operands]} gave {int(line):#x}, not {wanted:#x}"
                wrong.setdefault(f"{check.expression} on {check.type}", detail)
        return wrong
