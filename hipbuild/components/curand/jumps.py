"""The polynomials with which cuRAND's linear generators skip ahead, computed for each toolkit.

A generator whose step has the characteristic polynomial P takes n steps at once by applying
x^n mod P to its state (Haramoto et al., 2008). That needs one row of coefficients for each bit of
n, where matrices would need as many rows as the state has entries.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

_WORD = 0xFFFFFFFF
_XORWOW_BITS = 160
# A count has 64 bits, and the longest units are 2^67 steps of XORWOW and 2^127 of MRG32k3a.
_XORWOW_ROWS = 67 + 64
_MRG_ROWS = 127 + 64
# L'Ecuyer's two recurrences: the modulus, and the multipliers from the oldest value to the newest.
_MRG = ((4294967087, (-810728, 1403580, 0)), (4294944443, (-1370589, 0, 527612)))


def initializers() -> Iterator[str]:
    """Macros for the tables, whose row k is x^(2^k) with its lowest coefficients first."""
    yield _macro("HIPBUILD_XORWOW_JUMPS", _xorwow_rows())
    yield _macro("HIPBUILD_MRG_FIRST_JUMPS", _mrg_rows(*_MRG[0]))
    yield _macro("HIPBUILD_MRG_SECOND_JUMPS", _mrg_rows(*_MRG[1]))


def _macro(name: str, rows: Iterator[Sequence[int]]) -> str:
    cells = ("{" + ",".join(f"{value:#x}" for value in row) + "}" for row in rows)
    return f"#define {name} {{{','.join(cells)}}}"


def _xorwow_rows() -> Iterator[Sequence[int]]:
    modulus, power = _minimal_polynomial(_xorwow_bits()), 0b10
    for _ in range(_XORWOW_ROWS):
        yield [power >> shift & _WORD for shift in range(0, _XORWOW_BITS, 32)]
        power = int("0".join(f"{power:b}"), 2)  # Over GF(2), squaring spreads the bits.
        while (excess := power.bit_length() - modulus.bit_length()) >= 0:
            power ^= modulus << excess


def _xorwow_bits() -> Iterator[int]:
    """Enough of one bit of Marsaglia's recurrence to determine its polynomial."""
    state = [1, 0, 0, 0, 0]
    for _ in range(2 * _XORWOW_BITS):
        oldest, newest = state[0] ^ state[0] >> 2, state[4]
        state = [*state[1:], (newest ^ newest << 4 ^ oldest ^ oldest << 1) & _WORD]
        yield state[4] & 1


def _minimal_polynomial(bits: Iterator[int]) -> int:
    """Berlekamp and Massey's algorithm, with a polynomial's coefficients as an integer's bits."""
    current, previous, degree, history = 1, 1, 0, 0
    for index, bit in enumerate(bits):
        history = history << 1 | bit
        previous <<= 1
        if (current & history).bit_count() & 1:
            corrected = current ^ previous
            if 2 * degree <= index:
                previous, degree = current, index + 1 - degree
            current = corrected
    return int(f"{current:0{degree + 1}b}"[::-1], 2)


def _mrg_rows(modulus: int, multipliers: Sequence[int]) -> Iterator[Sequence[int]]:
    power = [0, 1, 0]
    for _ in range(_MRG_ROWS):
        yield power
        square = [0] * 5
        for i, left in enumerate(power):
            for j, right in enumerate(power):
                square[i + j] += left * right
        for degree in (4, 3):
            for i, multiplier in enumerate(multipliers):
                square[degree - 3 + i] += square[degree] * multiplier
        power = [value % modulus for value in square[:3]]
