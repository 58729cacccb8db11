"""Floating-point formats, with exact arithmetic and one rounding at the end."""

import math
from fractions import Fraction
from typing import NamedTuple

# The directed roundings, as PTX and as CUDA's intrinsics spell them.
DOWN, UP = ("rm", "rd"), ("rp", "ru")


class Format(NamedTuple):
    exponent: int
    mantissa: int
    padding: int = 0
    has_infinity: bool = True

    @property
    def sign(self):
        return 1 << self.exponent + self.mantissa

    @property
    def width(self):
        return 1 + self.exponent + self.mantissa + self.padding

    @property
    def least_exponent(self):
        return 2 - (1 << self.exponent - 1)

    @property
    def largest(self):
        return self.sign - (1 << self.mantissa) - 1 if self.has_infinity else self.sign - 2

    def decode(self, bits):
        bits >>= self.padding
        code = bits % self.sign
        if code > self.largest:
            size = math.inf if self.has_infinity and code == self.largest + 1 else math.nan
        else:
            binade = max((code >> self.mantissa) - 1, 0)
            digits = code - (binade << self.mantissa)
            size = math.ldexp(digits, binade + self.least_exponent - self.mantissa)
        return math.copysign(size, -1 if bits & self.sign else 1)

    def encode(self, value, mode="rn", satfinite=False):
        """Round a float or a Fraction."""
        if value != value:
            return (self.sign - 1) << self.padding
        negative = math.copysign(1, value) < 0 if isinstance(value, float) else value < 0
        outwards = mode in (DOWN if negative else UP)
        limit = self.largest + (not satfinite)
        if value == 0:
            code = 0
        elif abs(value) == math.inf:
            code = limit
        else:
            top, bottom = abs(value).as_integer_ratio()
            exponent = top.bit_length() - bottom.bit_length()
            exponent -= top << max(-exponent, 0) < bottom << max(exponent, 0)
            exponent = max(exponent, self.least_exponent)
            shift = self.mantissa - exponent
            bottom <<= max(-shift, 0)
            digits, rest = divmod(top << max(shift, 0), bottom)
            if mode in ("rn", "rna"):
                digits += 2 * rest > bottom or (
                    2 * rest == bottom and (mode == "rna" or digits & 1)
                )
            elif outwards:
                digits += rest > 0
            else:
                limit = self.largest
            code = min(((exponent - self.least_exponent) << self.mantissa) + digits, limit)
        return (negative * self.sign + code) << self.padding

    def flush(self, value):
        return math.copysign(0, value) if abs(value) < 2.0**self.least_exponent else value


FORMATS = {
    "f16": Format(5, 10),
    "bf16": Format(8, 7),
    "tf32": Format(8, 10, padding=13),
    "f32": Format(8, 23),
    "f64": Format(11, 52),
    "e4m3": Format(4, 3, has_infinity=False),
    "e5m2": Format(5, 2),
}


class Near(NamedTuple):
    """What an approximate instruction may give."""

    value: float
    absolute: float = 0
    relative: float = 0


def layout(type_name):
    """Return the format of a type's elements (None for integers), and how many there are."""
    return FORMATS.get(type_name.removesuffix("x2")), 2 if type_name.endswith("x2") else 1


def unpack(type_name, bits):
    form, count = layout(type_name)
    return [form.decode(bits >> form.width * i & (1 << form.width) - 1) for i in range(count)]


def fused(a, b, c, mode="rn"):
    """Return a * b + c exactly, with the sign that IEEE 754 gives a zero."""
    if not all(map(math.isfinite, (a, b, c))):
        return c if math.isfinite(a) and math.isfinite(b) else a * b + c
    if exact := Fraction(a) * Fraction(b) + Fraction(c):
        return exact
    if math.copysign(1, a) * math.copysign(1, b) == math.copysign(1, c):
        return c
    return -0.0 if mode in DOWN else 0.0


def product(a, b):
    return Fraction(a) * Fraction(b) if a and b and math.isfinite(a) and math.isfinite(b) else a * b


def quotient(a, b):
    if b == 0:
        return a * math.copysign(math.inf, b)
    return Fraction(a) / Fraction(b) if a and math.isfinite(a) and math.isfinite(b) else a / b


def root(a):
    """Return a number that every format rounds as it would the square root."""
    if a <= 0 or not math.isfinite(a):
        return math.nan if a < 0 else a
    scaled = int(Fraction(a) * 4**600)
    whole = math.isqrt(scaled)
    return Fraction(2 * whole + (whole * whole != scaled), 2**601)
