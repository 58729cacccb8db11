"""The product of 8 by 8 by 4 doubles, for which every MFMA needs all the lanes of a wave.

Each warp's product is a block on the diagonal of one of 16 by 16. Lanes that are not active can
keep nothing from one product to the next, so the operands are shuffled each time.
"""

from __future__ import annotations

from collections.abc import Sequence

from hipbuild.ir.matrix.code import Code
from hipbuild.ir.matrix.marks import Product

# What each bit of a lane's number adds to that of the lane which it reads. 32 is the second warp.
_ROWS = (4, 8, 16, 32, 1, 2)
_COLUMNS = (8, 16, 4, 32, 1, 2)
_BACK = (16, 32, 1, 2, 4, 8)
_SUMS = "<4 x double>"


def multiply(code: Code, product: Product) -> list[str]:
    def shuffled(words: Sequence[str], weights: Sequence[int]) -> list[str]:
        source = code.writer.of_lane([4 * weight for weight in weights])
        return [code.shuffle(source, word) for word in words]

    a, b, c = map(code.enter_whole_wave, (product.a, product.b, product.c))
    total = code.call(
        _SUMS,
        "amdgcn.mfma.f64.16x16x4f64",
        f"double {code.join(shuffled(b, _COLUMNS), 'i32', 'double')}",
        f"double {code.join(shuffled(a, _ROWS), 'i32', 'double')}",
        f"{_SUMS} {code.join(shuffled(c, _ROWS) * 2, 'i32', _SUMS)}",
        *["i32 0"] * 3,
    )
    d = code.split(total, _SUMS, 8)
    on_diagonal = [code.select(_ROWS.index(32), d[n], d[n + 4]) for n in range(4)]
    return code.leave_whole_wave(shuffled(on_diagonal, _BACK))
