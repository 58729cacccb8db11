"""BLAS's first level."""

import numpy as np
import pytest
import scipy.linalg.blas
from arrays import DATA_TYPES, Vector, assert_close, blank, narrowed, random
from calls import LEGACY
from calls import PLAIN as cu
from harness import known
from routines import routines

N = 300


def pair(dtype):
    x, y = random(dtype, 2, N)
    return x, y, Vector(x, dtype, 2), Vector(y, dtype, -3)


@routines("I([sdcz])am(?:ax|in)")
def test_extreme_is_the_first_and_counts_from_one(routine):
    x = random(routine.dtype, N)
    x[[170, 290]], x[[99, 200]] = -5, 0
    index = routine(N, *Vector(x, routine.dtype, 2).given, returns="i")
    assert index == (171 if "max" in routine.name else 100)


@routines("(?:S(c)|D(z)|([SD]))(?:asum|nrm2)")
def test_norm(routine):
    x, _, dx, _ = pair(routine.dtype)
    wanted = np.linalg.norm(x) if "nrm2" in routine.name else (abs(x.real) + abs(x.imag)).sum()
    assert_close(routine(N, *dx.given, returns=routine.real), wanted, routine.real)


@routines("([SDCZ])dot[uc]?")
def test_dot(routine):
    x, y, dx, dy = pair(routine.dtype)
    wanted = np.vdot(x, y) if "dotc" in routine.name else x @ y
    assert_close(routine(N, *dx.given, *dy.given, returns=routine.dtype), wanted, routine.dtype)


@routines("([SDCZ])axpy")
def test_axpy(routine):
    x, y, dx, dy = pair(routine.dtype)
    routine(N, routine.alpha, *dx.given, *dy.given)
    assert_close(dy, routine.alpha * x + y)


@routines("([SDCZ])(?:copy|swap)")
def test_copy_and_swap(routine):
    x, y, dx, dy = pair(routine.dtype)
    routine(N, *dx.given, *dy.given)
    assert np.array_equal([dx.get(), dy.get()], [y if "swap" in routine.name else x, x])


@routines("([SDCZ])[sd]?scal")
def test_scal(routine):
    x, _, dx, _ = pair(routine.dtype)
    alpha = 0.75 if routine.name[7:].startswith(("sscal", "dscal")) else routine.alpha
    routine(N, alpha, *dx.given)
    assert_close(dx, alpha * x)


@routines("([SDCZ])[sd]?rot")
def test_rot(routine):
    x, y, dx, dy = pair(routine.dtype)
    sine = routine.alpha if routine.name[7] == "r" else 0.8
    routine(N, *dx.given, *dy.given, 0.6, sine)
    assert_close(dx, 0.6 * x + sine * y)
    assert_close(dy, 0.6 * y - np.conj(sine) * x)


@routines("([SD])rotm")
def test_rotm(routine):
    x, y, dx, dy = pair(routine.dtype)
    routine(N, *dx.given, *dy.given, np.array([-1, 2, 3, 4, 5], routine.dtype))
    assert_close(dx, 2 * x + 4 * y)
    assert_close(dy, 3 * x + 5 * y)


@pytest.mark.no_kernel
@routines("([SDCZ])rotg")
def test_rotg(routine):
    a, b = (np.array([value], routine.dtype) for value in (routine.alpha, routine.beta))
    cosine, sine = np.zeros(1, routine.real), np.zeros(1, routine.dtype)
    wanted = scipy.linalg.blas.get_blas_funcs("rotg", dtype=routine.dtype)(a[0], b[0])
    routine(a, b[0] if routine.api is LEGACY and routine.is_complex else b, cosine, sine)
    assert_close(np.r_[cosine, sine], np.array([wanted[0].real, wanted[1]]), routine.dtype)
    assert_close(a, cosine * routine.alpha + sine * routine.beta, routine.dtype)


@pytest.mark.no_kernel
@routines("([SD])rotmg")
def test_rotmg(routine):
    parameters = np.zeros(5, routine.dtype)
    routine(*(np.array([value], routine.dtype) for value in (2, 3, 5, 7)), parameters)
    assert_close(parameters, scipy.linalg.blas.drotmg(2, 3, 5, 7), routine.dtype)


@pytest.mark.parametrize("sign", [1, -1])
@routines("(?:S(c)|D(z)|([SD]))nrm2")
def test_the_norm_of_numbers_whose_squares_do_not_fit(routine, sign):
    x, scale = random(routine.dtype, N), 2.0 ** (sign * (80 if routine.real == "f" else 600))
    norm = routine(N, *Vector(x * scale, routine.dtype, 2).given, returns=routine.real)
    assert_close(norm / scale, np.linalg.norm(x), routine.real)


@pytest.mark.parametrize("scale", [2.0**80, 2.0**-80, 0])
def test_such_a_norm_with_data_types(scale, blas):
    x, norm, real = random("F", N), np.ones(1, "f"), DATA_TYPES["f"]
    vector = Vector(x * scale, "F", 2)
    cu.cublasNrm2Ex(blas, N, vector, vector.type, 2, norm, real, real)
    assert_close(norm[0] / (scale or 1), np.linalg.norm(x) * bool(scale), "f")


@known("rocBLAS adds plain squares")
def test_such_a_norm_on_the_device(blas):
    x, norm = random("f", N) * 1e25, blank("f", 1)
    cu.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_DEVICE")
    try:
        cu.cublasSnrm2(blas, N, *Vector(x, "f", 1).given, norm)
    finally:
        cu.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_HOST")
    assert_close(norm, [np.linalg.norm(x)])


def test_scalars_on_the_device(api, blas):
    x, y, dx, dy = pair("f")
    result = blank("f", 1)
    api.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_DEVICE")
    try:
        assert api.get("cublasGetPointerMode", blas) == 1
        api.cublasSdot(blas, N, *dx.given, *dy.given, result)
        api.cublasSaxpy(blas, N, result, *dx.given, *dy.given)
    finally:
        api.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_HOST")
    assert_close(dy, (x @ y) * x + y)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["", "_64"])
@pytest.mark.parametrize(("dtype", "compute"), ["ef", "Hf", "ff", "dd", "FF", "DD"])
@pytest.mark.parametrize("name", ["Axpy", "Scal", "Dot", "Dotc", "Nrm2", "Rot"])
def test_with_data_types(name, dtype, compute, suffix, blas):
    x, y, dx, dy = pair(dtype)
    function, precision = getattr(cu, f"cublas{name}Ex{suffix}"), DATA_TYPES[compute]
    first, second = (dx, dx.type, 2), (dy, dy.type, -3)
    alpha = np.array([0.75], compute)
    if name == "Axpy":
        function(blas, N, alpha, precision, *first, *second, precision)
        assert_close(dy, 0.75 * x + y)
    elif name == "Scal":
        function(blas, N, alpha, precision, *first, precision)
        assert_close(dx, 0.75 * x)
    elif name == "Rot":
        half = narrowed([0.5], dtype)
        function(blas, N, *first, *second, half, half, dx.type, precision)
        assert_close(dx, (x + y) / 2)
    else:
        result = blank(dtype.lower() if name == "Nrm2" and dtype in "FD" else dtype, 1)
        cu.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_DEVICE")
        try:
            if name == "Nrm2":
                function(blas, N, *first, result, result.type, DATA_TYPES[compute.lower()])
            else:
                function(blas, N, *first, *second, result, result.type, precision)
        finally:
            cu.cublasSetPointerMode(blas, "CUBLAS_POINTER_MODE_HOST")
        wanted = {"Nrm2": np.linalg.norm(x), "Dot": x @ y, "Dotc": np.vdot(x, y)}[name]
        assert_close(result, [wanted])
