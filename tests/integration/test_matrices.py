"""mma.sync and wmma on matrix cores, against a model of the PTX manual and the portable form."""

import array
import random
import re
from pathlib import Path

import numpy as np
import pytest
from ptx_model import cases, inputs, reals
from ptx_model.program import Program
from support import ARCHS, build, instructions, nvcc, simulate, write

from hipbuild.translate.ptx import table

PROGRAMS = Path(__file__).with_name("matrices")
PORTABLE = {"HIPBUILD_MATRIX_CORES": "off"}
SIMULATED = [*ARCHS, pytest.param("gfx90a", marks=pytest.mark.slow)]


def every_product():
    forms = [form for form in table.INSTRUCTIONS["Matrices"] if form.opcode == "mma"]
    return Program(case for form in forms for case in cases.cases_of(form))


def random_numbers(scale):
    """Return a source of registers whose numbers use all their digits."""

    def registers(type_name, seed):
        rng, (form, _) = random.Random(f"{type_name} {seed}"), reals.layout(type_name)
        if form is None:
            return tuple(rng.getrandbits(32) for _ in range(inputs.THREADS))
        starts = range(0, 32, form.width)
        return tuple(
            sum(form.encode(rng.uniform(-scale, scale)) << start for start in starts)
            | rng.getrandbits(form.padding)
            for _ in range(inputs.THREADS)
        )

    return registers


def results(program, arch, app):
    write(app.parent, {"in": program.input})
    simulate(arch, app, "in", "out", cwd=app.parent)
    return (app.parent / "out").read_bytes()


def beyond_bounds(program, outputs, scale):
    """Yield the products on which two runs differ by more than the rounding of their terms.

    The manual leaves the order and the rounding of the sums open, but not their precision.
    """
    pairs = zip(*(array.array("Q", output) for output in outputs), strict=True)
    for case in program.cases:
        terms = int(re.search(r"m\d+n\d+k(\d+)", case.text)[1])
        both = [next(pairs) for _ in range(len(case.outputs) * inputs.THREADS)]
        kind = case.outputs[0]
        if (form := reals.layout(kind)[0]) is None:
            error, bound = sum(x != y for x, y in both), 0
        else:
            numbers = (zip(*(reals.unpack(kind, x) for x in pair), strict=True) for pair in both)
            error = np.max([abs(x - y) for register in numbers for x, y in register])
            largest = terms * scale**2 + scale
            roundings = 1 if form.width == 16 else terms
            least = 2.0 ** (form.least_exponent - form.mantissa)
            bound = roundings * max(largest * 2.0**-form.mantissa, least)
        if not error <= bound:
            yield f"{case.text}: {error} is more than {bound}"


@pytest.mark.parametrize("arch", SIMULATED)
def test_every_product_matches_the_model_and_the_portable_form(arch, tmp_path, monkeypatch):
    program = every_product()
    apps = [
        build(program.source, write(tmp_path / name, {"in": ""}), archs=[arch], env=env)
        for name, env in (("cores", None), ("portable", PORTABLE))
    ]
    assert [bool(matrix_instructions(app)) for app in apps] == [True, False]
    for app in apps:
        assert list(program.mistakes(results(program, arch, app))) == []
    # At the second scale, halves are subnormal.
    for scale in 2.0, 2.0**-15:
        monkeypatch.setattr(inputs, "small_numbers", random_numbers(scale))
        other = every_product()
        assert other.source == program.source
        outputs = [results(other, arch, app) for app in apps]
        assert list(beyond_bounds(other, outputs, scale)) == []


def matrix_instructions(path):
    lines = (line for code in instructions(path).values() for line in code)
    return {line.split()[0] for line in lines if line.startswith(("v_mfma", "v_wmma"))}


@pytest.mark.parametrize("arch", SIMULATED)
def test_wmma(arch, tmp_path):
    program = build(PROGRAMS / "shapes.cu", tmp_path, archs=[arch])
    assert simulate(arch, program).split() == ["product", str(11 * 64), "details", "64"]


@pytest.mark.parametrize(
    ("arch", "flags"),
    [
        *((arch, "-O3") for arch in ARCHS),
        *(
            pytest.param(arch, flags, marks=pytest.mark.slow)
            for arch, flags in [("gfx90a", "-O3"), ("gfx1030", "-O3")]
            + [(arch, flags) for arch in ARCHS for flags in ("-rdc=true", "-G")]
        ),
    ],
)
def test_warps_that_go_their_own_ways(arch, flags, tmp_path):
    program = build(PROGRAMS / "flow.cu", tmp_path, flags, archs=[arch])
    assert simulate(arch, program) == f"flow {5 * 96}\n"


LOOP = """
#include <mma.h>
using namespace nvcuda::wmma;
extern "C" __global__ void product(const T* a, const T* b, SUM* c, int n) {
  fragment<matrix_a, 16, 16, 16, T, row_major> left;
  fragment<matrix_b, 16, 16, 16, T, col_major> right;
  fragment<accumulator, 16, 16, 16, SUM> sums;
  fill_fragment(sums, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + k, n), load_matrix_sync(right, b + k, n);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c, sums, n, mem_row_major);
}
"""


@pytest.mark.parametrize(
    ("arch", "element", "total", "wanted"),
    [
        ("gfx942", "half", "float", "v_mfma_f32_4x4x4_16b_f16"),
        ("gfx950", "__nv_bfloat16", "float", "v_mfma_f32_4x4x4_16b_bf16"),
        ("gfx1100", "half", "float", "v_wmma_f32_16x16x16_f16"),
        ("gfx1201", "int8_t", "int", "v_wmma_i32_16x16x16_iu8"),
    ],
)
def test_a_loop_moves_nothing_between_lanes(arch, element, total, wanted, tmp_path):
    write(tmp_path, {"main.cu": LOOP})
    result = nvcc("-c", "main.cu", f"-DT={element}", f"-DSUM={total}", cwd=tmp_path, archs=[arch])
    assert "matrix-emulated" not in result.stderr
    assert matrix_instructions(tmp_path / "main.o") == {wanted}
    names = [line.split()[0] for line in instructions(tmp_path / "main.o")["product"]]
    # Each of the eight sums is shuffled once, after the loop.
    assert names.count("ds_bpermute_b32") == 8
    before = names[names.index(wanted) : names.index("ds_bpermute_b32")]
    assert any(name.startswith("s_cbranch") for name in before)
    assert not any(name.startswith("flat_") for name in names)


def test_a_target_without_matrix_cores_is_named_once(tmp_path):
    write(tmp_path, {"main.cu": LOOP})
    flags = "-c", "main.cu", "-DT=half", "-DSUM=float"
    messages = nvcc(*flags, cwd=tmp_path, archs=["gfx942", "gfx1030"]).stderr
    assert messages.count("on gfx1030, products of f16 are computed without matrix cores") == 1
