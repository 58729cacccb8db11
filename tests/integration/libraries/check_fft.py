"""cuFFT. rocFFT compiles kernels for each new plan, which takes seconds, so CI has few shapes."""

import numpy as np
import pytest
import tables
from arrays import DATA_TYPES, Device, allocate, assert_close, blank, random
from calls import ON_NVIDIA, PLAIN, PORT
from calls import PLAIN as cu

N, BATCH = 4, 150
slow = pytest.mark.slow
both = pytest.mark.parametrize("api", [PLAIN] if ON_NVIDIA else [PLAIN, PORT], ids=lambda a: a.name)


def check_both_ways(api, plan, shape=(N,), batch=BATCH, dtype="F", name=None):
    name = name or ("cufftExecC2C" if dtype == "F" else "cufftExecZ2Z")
    x, axes = random(dtype, batch, *shape), range(1, 1 + len(shape))
    dx, dy = Device(x, dtype), Device(0 * x, dtype)
    api.call(name, plan, dx, dy, "CUFFT_FORWARD")
    assert_close(dy, np.fft.fftn(x, axes=axes))
    assert np.array_equal(dx.get(), x)
    api.call(name, plan, dy, dy, "CUFFT_INVERSE")
    assert_close(dy, x * np.prod(shape))


@both
def test_complex(api, stream):
    plan = api.create("cufftPlan1d", N, "CUFFT_C2C", BATCH)
    api.cufftSetStream(plan, stream)
    check_both_ways(api, plan)
    check_both_ways(api, plan, name="cufftXtExec")
    api.cufftDestroy(plan)


@both
def test_a_plan_in_steps_with_its_own_work_area(api):
    plan = api.create("cufftCreate")
    api.cufftSetAutoAllocation(plan, 0)
    size = api.get("cufftMakePlan1d", plan, N, "CUFFT_C2C", BATCH)
    assert api.get("cufftGetSize", plan) == size
    api.cufftSetWorkArea(plan, allocate(size))
    check_both_ways(api, plan)
    api.cufftDestroy(plan)


def test_a_plan_is_an_int():
    plans = np.array([0, 0, 77], "i")
    cu.cufftPlan1d(plans[1:], N, "CUFFT_C2C", BATCH)
    cu.cufftPlan1d(plans, N, "CUFFT_C2C", 1)
    assert plans[2] == 77
    check_both_ways(cu, plans[0], batch=1)
    cu.cufftDestroy(plans[0])
    check_both_ways(cu, plans[1])
    x = blank("F", N)
    for plan in plans[0], -1, 12345:
        assert cu.status("cufftExecC2C", plan, x, x, "CUFFT_FORWARD") == "INVALID_PLAN"
        assert cu.status("cufftDestroy", plan) == "INVALID_PLAN"
    cu.cufftDestroy(plans[1])


@pytest.mark.no_kernel
def test_bad_plans():
    plan = np.zeros(1, "i")
    assert cu.status("cufftPlan1d", plan, 0, "CUFFT_C2C", 1) == "INVALID_SIZE"
    assert cu.status("cufftPlan1d", plan, -4, "CUFFT_C2C", 1) == "INVALID_SIZE"
    assert cu.status("cufftPlan1d", plan, N, "CUFFT_C2C", 0) == "INVALID_SIZE"
    assert cu.status("cufftPlan2d", plan, N, 0, "CUFFT_C2C") == "INVALID_SIZE"
    assert cu.status("cufftPlan3d", plan, N, N, 0, "CUFFT_C2C") == "INVALID_SIZE"
    layout, sizes = (None, 1, 0), np.array([N, 0, N], "i")
    assert (
        cu.status("cufftPlanMany", plan, 3, sizes, *layout, *layout, "CUFFT_C2C", 1)
        == "INVALID_SIZE"
    )


@pytest.mark.parametrize("shape", [(1, N), (1, 1, N)], ids=str)
def test_dimensions_of_one(shape):
    plan = cu.create(f"cufftPlan{len(shape)}d", *shape, "CUFFT_C2C")
    check_both_ways(cu, plan, shape, 1)
    cu.cufftDestroy(plan)


def test_a_plan_with_data_types():
    plan, kind, size = cu.create("cufftCreate"), DATA_TYPES["F"], np.zeros(1, "l")
    layout = None, 1, N, kind
    cu.cufftXtMakePlanMany(plan, 1, np.array([N]), *layout, *layout, BATCH, size, kind)
    check_both_ways(cu, plan, name="cufftXtExec")
    cu.cufftDestroy(plan)


@pytest.mark.amd_only
@pytest.mark.no_kernel
def test_every_function_rejects_a_plan_that_does_not_exist():
    served = [row for row in tables.rows(("cufft",)) if row.hip != "-"]
    takers = [row.cuda for row in served if "@(cufftHandle," in row.detail]
    for name in takers:
        # Sizes are checked first, so they must be valid.
        rest = [1] * (cu.count_parameters(name) - 1)
        assert cu.status(name, 12345, *rest) == "INVALID_PLAN", name
    assert len(takers) > 30


def test_without_embeddings_the_strides_are_ignored():
    layout = None, 3, 1000
    plan = cu.create("cufftPlanMany", 1, np.array([N], "i"), *layout, *layout, "CUFFT_C2C", BATCH)
    check_both_ways(cu, plan)
    cu.cufftDestroy(plan)


@slow
@pytest.mark.parametrize(
    ("dtype", "shape"),
    [("F", (1000,)), ("D", (131,)), ("F", (12, 20)), ("D", (4, 6, 10))],
    ids=str,
)
def test_complex_shapes(dtype, shape):
    kind = "CUFFT_C2C" if dtype == "F" else "CUFFT_Z2Z"
    plan = cu.create(f"cufftPlan{len(shape)}d", *shape, kind, *[1] * (len(shape) == 1))
    check_both_ways(cu, plan, shape, 1, dtype)
    cu.cufftDestroy(plan)


@slow
@pytest.mark.parametrize(
    ("dtype", "shape"), [("f", (8,)), ("d", (15,)), ("f", (6, 10)), ("f", (4, 5, 6))], ids=str
)
def test_real(dtype, shape):
    there, back = ("R2C", "C2R") if dtype == "f" else ("D2Z", "Z2D")
    sizes, layout = np.array(shape, "i"), (None, 1, 0)
    forward, inverse = (
        cu.create("cufftPlanMany", len(shape), sizes, *layout, *layout, f"CUFFT_{kind}", 3)
        for kind in (there, back)
    )
    x = random(dtype, 3, *shape)
    spectrum = np.fft.rfftn(x, axes=range(1, x.ndim))
    dx, dy = Device(x, dtype), Device(0 * spectrum, dtype.upper())
    cu.call(f"cufftExec{there}", forward, dx, dy)
    assert_close(dy, spectrum)
    assert np.array_equal(dx.get(), x)
    cu.call(f"cufftExec{back}", inverse, dy, dx)
    assert_close(dx, x * np.prod(shape))

    # In place, each row is padded to the length of its spectrum.
    padded = np.zeros((*x.shape[:-1], 2 * spectrum.shape[-1]), dtype)
    padded[..., : shape[-1]] = x
    dy = Device(padded.view(dtype.upper()))
    cu.call(f"cufftExec{there}", forward, dy.address, dy)
    assert_close(dy, spectrum)
    cu.cufftXtExec(inverse, dy, dy, "CUFFT_FORWARD")  # A real transform ignores the direction.
    assert_close(dy.get().view("d")[..., : shape[-1]], x * np.prod(shape), dtype)
    cu.cufftDestroy(forward), cu.cufftDestroy(inverse)


@slow
@pytest.mark.parametrize("shape", [(8,), (6, 10)], ids=str)
def test_the_imaginary_parts_that_a_real_signal_lacks(shape):
    plan = cu.create(f"cufftPlan{len(shape)}d", *shape, "CUFFT_C2R", *[1] * (len(shape) == 1))
    spectrum, x = random("F", *shape[:-1], shape[-1] // 2 + 1), blank("f", *shape)
    cu.cufftExecC2R(plan, Device(spectrum, "F"), x)
    assert_close(x, np.fft.irfftn(spectrum) * np.prod(shape))


@slow
@pytest.mark.parametrize(
    "name", ["cufftMakePlanMany", "cufftMakePlanMany64", "cufftXtMakePlanMany"]
)
def test_strides_and_embeddings(name):
    integer = "i" if name == "cufftMakePlanMany" else "l"
    x = random("F", 3, 4, 6)
    dx = Device(x, "F", (3, 5, 7, 2), np.s_[:, :4, :6, 0])
    dy = Device(0 * np.moveaxis(x, 0, -1), "F", (4, 8, 3), np.s_[:, :6])
    sizes, inner, outer = (np.array(each, integer) for each in ([4, 6], [5, 7], [4, 8]))
    plan, size = cu.create("cufftCreate"), np.zeros(1, "l")
    if "Xt" in name:
        kind = DATA_TYPES["F"]
        cu.call(name, plan, 2, sizes, inner, 2, 70, kind, outer, 3, 1, kind, 3, size, kind)
    else:
        cu.call(name, plan, 2, sizes, inner, 2, 70, outer, 3, 1, "CUFFT_C2C", 3, size)
    cu.cufftExecC2C(plan, dx, dy, "CUFFT_FORWARD")
    assert_close(dy, np.moveaxis(np.fft.fft2(x), 0, -1))
    cu.cufftDestroy(plan)


@slow
def test_half_precision():
    plan, kind, layout = cu.create("cufftCreate"), "CUDA_C_16F", (None, 1, 64)
    size = np.zeros(1, "l")
    cu.cufftXtMakePlanMany(plan, 1, np.array([64]), *layout, kind, *layout, kind, 5, size, kind)
    x = random("e", 5, 128)
    dx = Device(x, "e")
    cu.cufftXtExec(plan, dx, dx, "CUFFT_FORWARD")
    assert_close(dx, np.fft.fft(x.view("D")).view("d"))
    cu.cufftDestroy(plan)
