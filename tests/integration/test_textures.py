"""Textures and surfaces on a GPU that has them, against the Programming Guide's formulas."""

import math
from itertools import product
from pathlib import Path

import numpy as np
from support import ARCHS, TESTS, build, simulate

ARCH = ARCHS[1]
WRAP, CLAMP, MIRROR, BORDER = range(4)
# As in textures.cu. Axes run x, y, z.
SAMPLES = range(12)
POINTS = [(i * 1.375 - 3.25, i * 5 % 12 * 0.625 - 1.125, i * 0.25 - 0.375) for i in SAMPLES]
NUMBERS = np.arange(128) * 37 % 101
BOX = NUMBERS[:64].reshape(2, 4, 8).T
PAIRS = NUMBERS[:64].reshape(4, 8, 2).T
PLANE = BOX[:, :, 0]


def texel(texels, indices, edge):
    def inside(index, size):
        mirrored = min(index % (2 * size), (-1 - index) % (2 * size))
        return (index % size, min(max(index, 0), size - 1), mirrored, index)[edge]

    place = tuple(map(inside, indices, texels.shape))
    return (
        texels[place] * 1.0
        if all(0 <= i < n for i, n in zip(place, texels.shape, strict=True))
        else 0
    )


def read(texels, point, linear=False, edge=CLAMP):
    point = point[: texels.ndim]
    if not linear:
        return texel(texels, map(math.floor, point), edge)
    lows, parts = zip(*(divmod(x - 0.5, 1) for x in point), strict=True)
    return sum(
        math.prod(part if side else 1 - part for part, side in zip(parts, corner, strict=True))
        * texel(texels, np.add(lows, corner).astype(int), edge)
        for corner in product((0, 1), repeat=texels.ndim)
    )


def gather(texels, point):
    x, y = (math.floor(coordinate - 0.5) for coordinate in point[:2])
    corners = [(x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)]
    return sum(2**i * texel(texels, corner, CLAMP) for i, corner in enumerate(corners))


def expected(name, linear, edge, i):
    point = POINTS[i]
    if name == "pairs":
        return 100 * read(PAIRS[0], point) + read(PAIRS[1], point)
    if name.startswith("gather"):
        return gather(PLANE if name == "gather" else PAIRS[1], point)
    if name == "linear memory":
        return texel(NUMBERS[:64], [7 * i], BORDER)
    texels = {
        "1D": PLANE[:, 0],
        "3D": BOX,
        "layers": BOX[:, :, i % 2],
        "bytes as fractions": PLANE / 255,
        "written as a surface": -PLANE,
    }
    return read(texels.get(name, PLANE), point, linear, edge)


def test_reads_and_writes(tmp_path):
    program = build(Path(__file__).with_name("api") / "textures.cu", tmp_path, archs=[ARCH])
    lines = simulate(ARCH, program).splitlines()
    assert len(lines) == 27
    for line in lines:
        label, _, values = line.partition(":")
        name, linear, edge, status = label.split(", ")
        wanted = [expected(name, linear == "linear 1", int(edge[-1]), i) for i in SAMPLES]
        assert status == "cudaSuccess", label
        np.testing.assert_allclose(
            np.array(values.split(), float), wanted, atol=1e-4, err_msg=label
        )


def test_the_case_that_an_h100_ran(tmp_path):
    case = TESTS / "cases" / "texture-linear-float"
    program = build(case / "main.cu", tmp_path, archs=[ARCH])
    assert simulate(ARCH, program) == (case / "expected.txt").read_text()
