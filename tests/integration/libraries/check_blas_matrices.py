"""BLAS's second and third levels. What a function must not read holds other numbers."""

import itertools
import re

import numpy as np
import scipy.linalg
from arrays import Device, Matrix, Vector, adjoint, assert_close, operated, random
from calls import LEGACY
from routines import routines

M, N, K = 70, 37, 21
BAND = 5


def triangle(fill, a):
    return np.tril(a) if fill == "L" else np.triu(a)


def mirrored(routine, fill, a):
    """The symmetric or Hermitian matrix that one triangle stands for."""
    strict = triangle(fill, a) - np.diag(a.diagonal())
    if routine.name[7] == "h":
        return strict + adjoint(strict) + np.diag(a.diagonal().real)
    return strict + strict.T + np.diag(a.diagonal())


def triangular(fill, diag, a):
    a = triangle(fill, a)
    return a + (np.eye(len(a)) - np.diag(a.diagonal())) * (diag == "U")


def solvable(dtype, n):
    return random(dtype, n, n) / 16 + 2 * np.eye(n)


def banded(a, below, above):
    """Return the band of a matrix, and LAPACK's storage for it."""
    rows, columns = np.indices(a.shape)
    inside = (rows - columns <= below) & (columns - rows <= above)
    stored = np.full((below + above + 1, a.shape[1]), 9, a.dtype)
    stored[(above + rows - columns)[inside], columns[inside]] = a[inside]
    return a * inside, stored


def packed(fill, a):
    return a.T[triangle(fill, np.ones(a.shape)).T > 0]


def stored(routine, fill, a):
    """Return the matrix that a full, banded or packed routine sees, its sizes and its array."""
    if routine.name[8] == "b":
        a, band = banded(a, *((BAND, 0) if fill == "L" else (0, BAND)))
        return a, (len(a), BAND), Matrix(band, routine.dtype).given
    if routine.name[8] == "p":
        return a, (len(a),), (Device(packed(fill, a), routine.dtype),)
    return a, (len(a),), Matrix(a, routine.dtype).given


@routines("([SDCZ])g[eb]mv", enums=True)
def test_general_times_vector(routine):
    t = routine.dtype
    for op in "NTC":
        a = kept = random(t, M, N)
        widths = (3, BAND) if "gbmv" in routine.name else ()
        if widths:
            a, kept = banded(a, *widths)
        a = operated(op, a)
        x, y = random(t, a.shape[1]), random(t, a.shape[0])
        dy = Vector(y, t, -2)
        operands = *Matrix(kept, t).given, *Vector(x, t, 3).given
        routine(
            *routine.choices(op=op),
            M,
            N,
            *widths,
            routine.alpha,
            *operands,
            routine.beta,
            *dy.given,
        )
        assert_close(dy, routine.alpha * a @ x + routine.beta * y)


@routines("([SDCZ])(?:sy|sb|sp|he|hb|hp)mv")
def test_symmetric_times_vector(routine):
    t = routine.dtype
    for fill in "LU":
        a, sizes, da = stored(routine, fill, random(t, M, M))
        x, y = random(t, 2, M)
        dx, dy = Vector(x, t, 3), Vector(y, t, -2)
        routine(
            *routine.choices(fill=fill),
            *sizes,
            routine.alpha,
            *da,
            *dx.given,
            routine.beta,
            *dy.given,
        )
        assert_close(dy, routine.alpha * mirrored(routine, fill, a) @ x + routine.beta * y)


@routines("([SDCZ])t[rbp][ms]v", enums=True)
def test_triangle_and_vector(routine):
    t = routine.dtype
    for fill, op, diag in ("LNU", "UTN", "LCN"):
        a, sizes, da = stored(routine, fill, solvable(t, M))
        x = random(t, M)
        dx = Vector(x, t, -2)
        routine(*routine.choices(fill=fill, op=op, diag=diag), *sizes, *da, *dx.given)
        a = operated(op, triangular(fill, diag, a))
        assert_close(dx, a @ x if routine.name[9] == "m" else scipy.linalg.solve(a, x))


@routines("([SDCZ])ger[uc]?")
def test_outer_product(routine):
    t = routine.dtype
    a, x, y = random(t, M, N), random(t, M), random(t, N)
    da = Matrix(a, t)
    routine(M, N, routine.alpha, *Vector(x, t, 2).given, *Vector(y, t, -3).given, *da.given)
    assert_close(da, a + routine.alpha * np.outer(x, y.conj() if "gerc" in routine.name else y))


def updated(routine, fill, x, y, alpha, beta, c):
    """C after a symmetric or Hermitian update of one triangle, of rank k or 2k."""
    if routine.name[7] == "h":
        product = alpha * x @ adjoint(y)
        total = product + adjoint(product) * ("r2" in routine.name) + beta * c
        total[np.diag_indices(len(c))] = total.diagonal().real
    else:
        product = alpha * x @ y.T
        total = product + product.T * ("r2" in routine.name) + beta * c
    return c - triangle(fill, c) + triangle(fill, total)


@routines("([SDCZ])(?:sy|sp|he|hp)r2?")
def test_symmetric_outer_product(routine):
    t, is_double = routine.dtype, "r2" in routine.name
    alpha = 0.75 if routine.name[7] == "h" and not is_double else routine.alpha
    for fill in "LU":
        a, _, da = stored(routine, fill, random(t, M, M))
        x, y = random(t, 2, M)
        vectors = Vector(x, t, 2).given + Vector(y, t, -3).given * is_double
        routine(*routine.choices(fill=fill), M, alpha, *vectors, *da)
        wanted = updated(routine, fill, x[:, None], (y if is_double else x)[:, None], alpha, 1, a)
        assert_close(da[0], packed(fill, wanted) if routine.name[8] == "p" else wanted)


@routines("([SDCZ])(?:sy|he)r(?:k|2k|kx)")
def test_symmetric_update(routine):
    t, is_hermitian = routine.dtype, routine.name[7] == "h"
    has_b = bool(re.search("2k|kx", routine.name))
    alpha = 0.75 if is_hermitian and "2k" not in routine.name else routine.alpha
    beta = -1.25 if is_hermitian else routine.beta
    for fill, op in ("LN", "UC" if is_hermitian or not routine.is_complex else "UT"):
        a, c = random(t, N, K), random(t, N, N)
        b = random(t, N, K) if "2k" in routine.name else 2 * a if has_b else a
        dc = Matrix(c, t)
        operands = Matrix(operated(op, a), t).given + Matrix(operated(op, b), t, 1).given * has_b
        routine(*routine.choices(fill=fill, op=op), N, K, alpha, *operands, beta, *dc.given)
        assert_close(dc, updated(routine, fill, a, b, alpha, beta, c))


@routines("([SDCZ])(?:sy|he)mm")
def test_symmetric_times_matrix(routine):
    t = routine.dtype
    for side, fill in ("LU", "RL"):
        a, (b, c) = random(t, *[N if side == "L" else K] * 2), random(t, 2, N, K)
        dc, operands = Matrix(c, t), Matrix(a, t).given + Matrix(b, t, 1).given
        routine(
            *routine.choices(side=side, fill=fill),
            N,
            K,
            routine.alpha,
            *operands,
            routine.beta,
            *dc.given,
        )
        a = mirrored(routine, fill, a)
        assert_close(dc, routine.alpha * (a @ b if side == "L" else b @ a) + routine.beta * c)


@routines("([SDCZ])tr[ms]m", enums=True)
def test_triangle_and_matrix(routine):
    t, multiplies = routine.dtype, "trmm" in routine.name
    for side, fill, op, diag in ("LUCN", "RLNU"):
        a, b = solvable(t, N if side == "L" else K), random(t, N, K)
        result = db = Matrix(b, t, 1)
        output = ()
        if multiplies and routine.api is not LEGACY:
            result = db if side == "L" else Matrix(0 * b, t, 2)
            output = result.given
        choices = routine.choices(side=side, fill=fill, op=op, diag=diag)
        routine(*choices, N, K, routine.alpha, *Matrix(a, t).given, *db.given, *output)
        a = operated(op, triangular(fill, diag, a))
        a = a if multiplies else scipy.linalg.inv(a)
        assert_close(result, routine.alpha * (a @ b if side == "L" else b @ a))


@routines("([SDCZ])geam")
def test_sum(routine):
    t = routine.dtype
    for first, second in ("NC", "TN"):
        a, b = random(t, 2, M, N)
        da, db = Matrix(operated(first, a), t), Matrix(operated(second, b), t, 1)
        dc = da if first == "N" else Matrix(0 * a, t)
        choices = routine.choices(op=first, op_=second)
        routine(*choices, M, N, routine.alpha, *da.given, routine.beta, *db.given, *dc.given)
        assert_close(dc, routine.alpha * a + routine.beta * b)


@routines("([SDCZ])dgmm")
def test_diagonal_times_matrix(routine):
    t = routine.dtype
    for side, increment in itertools.product("LR", (2, -1)):
        a, x = random(t, M, N), random(t, M if side == "L" else N)
        dc = Matrix(0 * a, t)
        operands = Matrix(a, t).given + Vector(x, t, increment).given
        routine(*routine.choices(side=side), M, N, *operands, *dc.given)
        assert_close(dc, a * (x[:, None] if side == "L" else x))


@routines("([SDCZ])gemv(?:Strided)?Batched")
def test_many_times_vectors(routine):
    t = routine.dtype
    a, x, y = random(t, 3, M, N), random(t, 3, M, 1), random(t, 3, N, 1)
    da, dx, dy = (Matrix(each, t) for each in (a, x, y))
    if "Strided" in routine.name:
        inputs, output = (*da.given, da.stride, dx, 1, dx.stride), (dy, 1, dy.stride)
    else:
        inputs, output = (da.pointers(), da.leading, dx.pointers(), 1), (dy.pointers(), 1)
    routine("CUBLAS_OP_C", M, N, routine.alpha, *inputs, routine.beta, *output, 3)
    assert_close(dy, routine.alpha * adjoint(a) @ x + routine.beta * y)


@routines("([SDCZ])trsmBatched")
def test_many_triangles(routine):
    t = routine.dtype
    a, b = np.stack([solvable(t, N) for _ in range(3)]), random(t, 3, N, K)
    da, db = Matrix(a, t), Matrix(b, t)
    choices = routine.choices(side="L", fill="U", op="N", diag="N")
    routine(*choices, N, K, routine.alpha, da.pointers(), da.leading, db.pointers(), db.leading, 3)
    assert_close(db, routine.alpha * np.linalg.solve(np.triu(a), b))


def factored(routine, n):
    """Return some matrices, and their factors and pivots as LAPACK gives them."""
    a = random(routine.dtype, 3, n, n) + 4 * np.eye(n)[::-1]
    factors, pivots = zip(*map(scipy.linalg.lu_factor, a), strict=True)
    return a, np.array(factors), np.array(pivots) + 1


@routines("([SDCZ])getrfBatched")
def test_many_factorisations(routine):
    t = routine.dtype
    a, factors, pivots = factored(routine, 12)
    a[2, :, 11] = factors[2, :, 11] = 0
    da, found, info = Matrix(a, t), Device(0 * pivots, "i"), Device([9] * 3, "i")
    routine(12, da.pointers(), da.leading, found, info, 3)
    assert_close(da, factors)
    assert np.array_equal(found.get(), pivots) and list(info.get()) == [0, 0, 12]

    a = solvable(t, 12)
    da = Matrix(a[None], t)
    routine(12, da.pointers(), da.leading, None, info, 1)
    (both,) = da.get()
    assert_close(triangular("L", "U", both) @ np.triu(both), a, t)


@routines("([SDCZ])getrsBatched")
def test_many_solutions(routine):
    t = routine.dtype
    a, factors, pivots = factored(routine, 12)
    b, info = random(t, 3, 12, 5), np.array([9], "i")
    da, db = Matrix(factors, t), Matrix(b, t)
    operands = da.pointers(), da.leading, Device(pivots, "i"), db.pointers(), db.leading
    routine("CUBLAS_OP_T", 12, 5, *operands, info, 3)
    assert_close(db, np.linalg.solve(operated("T", a), b))
    assert info == 0


@routines("([SDCZ])getriBatched")
def test_many_inverses(routine):
    t = routine.dtype
    a, factors, pivots = factored(routine, 12)
    da, dc, info = Matrix(factors, t), Matrix(0 * a, t), Device([9] * 3, "i")
    routine(12, da.pointers(), da.leading, Device(pivots, "i"), dc.pointers(), dc.leading, info, 3)
    assert_close(dc, np.linalg.inv(a))
    assert_close(da, factors)
    assert not info.get().any()


@routines("([SDCZ])get(?:rs|ri)Batched")
def test_many_without_pivots(routine):
    t = routine.dtype
    factors, b = solvable(t, 12), np.eye(12)
    da, db = Matrix([factors] * 2, t), Matrix([b] * 2, t)
    operands = da.pointers(), da.leading, None, db.pointers(), db.leading
    if "getrs" in routine.name:
        routine("CUBLAS_OP_N", 12, 12, *operands, np.zeros(1, "i"), 2)
    else:
        routine(12, *operands, Device([9, 9], "i"), 2)
    assert_close(db, np.linalg.inv([triangular("L", "U", factors) @ np.triu(factors)] * 2))


@routines("([SDCZ])geqrfBatched")
def test_many_reflections(routine):
    t = routine.dtype
    a, info = random(t, 2, 12, 7), np.array([9], "i")
    da, scales = Matrix(a, t), Matrix(np.zeros((2, 7, 1)), t)
    routine(12, 7, da.pointers(), da.leading, scales.pointers(), info, 2)
    wanted = [scipy.linalg.qr(each, mode="raw")[0] for each in a]
    assert_close(da, np.array([each[0] for each in wanted]))
    assert_close(scales, np.array([each[1][:, None] for each in wanted]))
    assert info == 0


@routines("([SDCZ])gelsBatched")
def test_many_least_squares(routine):
    t = routine.dtype
    a, b, info = random(t, 2, 12, 7), random(t, 2, 12, 3), np.array([9], "i")
    da, db, infos = Matrix(a, t), Matrix(b, t), Device([9, 9], "i")
    operands = da.pointers(), da.leading, db.pointers(), db.leading
    routine("CUBLAS_OP_N", 12, 7, 3, *operands, info, infos, 2)
    assert_close(db.get()[:, :7], np.linalg.pinv(a) @ b, t)
    assert info == 0 and not infos.get().any()
    db = Matrix(b, t)
    routine(
        "CUBLAS_OP_N",
        12,
        7,
        3,
        Matrix(a, t).pointers(),
        da.leading,
        db.pointers(),
        db.leading,
        info,
        None,
        2,
    )
    assert_close(db.get()[:, :7], np.linalg.pinv(a) @ b, t)
