"""cuSPARSE's solvers and incomplete factors, and cuSOLVER's sparse solvers."""

import itertools
from ctypes.util import find_library

import numpy as np
import pytest
from arrays import Device, Matrix, assert_close, blank, operated, random
from calls import ON_NVIDIA
from calls import PLAIN as cu
from sparse_operands import (
    OPERATIONS,
    PLAINLY,
    K,
    N,
    Sparse,
    buffer,
    general,
    matrix,
    read_csr,
    scalars,
    slow,
    thinned,
    times_vector,
    vector,
)


def triangle(fill, diagonal):
    """Return a triangular matrix, and a description that has other numbers in the rest."""
    a = thinned("d", N, N) / 4 + 2 * np.eye(N)
    da = Sparse(a, "d")
    for attribute, value in ("FILL_MODE", fill), ("DIAG_TYPE", diagonal):
        setting = np.array([cu.constant(f"CUSPARSE_{attribute}_{value}")], "i")
        cu.cusparseSpMatSetAttribute(da.described, f"CUSPARSE_SPMAT_{attribute}", setting, 4)
    a = np.tril(a) if fill == "LOWER" else np.triu(a)
    return a + (np.eye(N) - np.diag(a.diagonal())) * (diagonal == "UNIT"), da


@slow
@pytest.mark.parametrize(
    ("fill", "diagonal", "op"), [("LOWER", "NON_UNIT", "N"), ("UPPER", "UNIT", "T")]
)
def test_triangle_and_vector(fill, diagonal, op, sparse):
    (a, da), x, plan = (
        triangle(fill, diagonal),
        random("d", N),
        cu.create("cusparseSpSV_createDescr"),
    )
    (_, vx), (dy, vy) = vector(x, "d"), vector(0 * x, "d")
    operands = scalars("d")[0], da.described, vx, vy, da.type, "CUSPARSE_SPSV_ALG_DEFAULT", plan
    arguments = sparse, OPERATIONS[op], *operands
    cu.cusparseSpSV_analysis(*arguments, buffer("cusparseSpSV_bufferSize", *arguments))
    cu.cusparseSpSV_solve(*arguments)
    assert_close(dy, 2 * np.linalg.solve(operated(op, a), x))
    cu.cusparseSpSV_destroyDescr(plan)


@pytest.mark.parametrize("order", ["COL", pytest.param("ROW", marks=slow)])
def test_triangle_and_matrix(order, sparse):
    (a, da), b, plan = (
        triangle("LOWER", "NON_UNIT"),
        random("d", N, K),
        cu.create("cusparseSpSM_createDescr"),
    )
    (_, mb), (dc, mc) = matrix(b, "d", order), matrix(0 * b, "d", order)
    operands = scalars("d")[0], da.described, mb, mc, da.type, "CUSPARSE_SPSM_ALG_DEFAULT", plan
    arguments = sparse, PLAINLY, PLAINLY, *operands
    cu.cusparseSpSM_analysis(*arguments, buffer("cusparseSpSM_bufferSize", *arguments))
    cu.cusparseSpSM_solve(*arguments)
    assert_close(dc, operated("N" if order == "COL" else "T", 2 * np.linalg.solve(a, b)))
    cu.cusparseSpSM_destroyDescr(plan)


def test_one_description_serves_two_triangular_solves(sparse):
    """As a preconditioner does with a Cholesky factor."""
    (a, da), x = triangle("LOWER", "NON_UNIT"), random("d", N)
    (_, vx), (dy, vy) = vector(x, "d"), vector(0 * x, "d")
    operands = scalars("d")[0], da.described, vx, vy, da.type, "CUSPARSE_SPSV_ALG_DEFAULT"
    calls = {
        op: (sparse, OPERATIONS[op], *operands, cu.create("cusparseSpSV_createDescr"))
        for op in "NT"
    }
    for arguments in calls.values():
        cu.cusparseSpSV_analysis(*arguments, buffer("cusparseSpSV_bufferSize", *arguments))
    product = sparse, *times_vector("N", da, vx, vy)
    cu.cusparseSpMV(*product, buffer("cusparseSpMV_bufferSize", *product))
    for op, arguments in calls.items():
        cu.cusparseSpSV_solve(*arguments)
        assert_close(dy, 2 * np.linalg.solve(operated(op, a), x))


@slow
def test_one_description_serves_both_triangles(sparse):
    """As Gauss and Seidel's method does, here in place."""
    a, x = thinned("d", N, N) / 4 + 2 * np.eye(N), random("d", N)
    da, (dx, vx) = Sparse(a, "d"), vector(x, "d")
    operands = scalars("d")[0], da.described, vx, vx, da.type, "CUSPARSE_SPSV_ALG_DEFAULT"
    for fill, part in ("LOWER", np.tril), ("UPPER", np.triu):
        setting = np.array([cu.constant(f"CUSPARSE_FILL_MODE_{fill}")], "i")
        cu.cusparseSpMatSetAttribute(da.described, "CUSPARSE_SPMAT_FILL_MODE", setting, 4)
        arguments = sparse, PLAINLY, *operands, cu.create("cusparseSpSV_createDescr")
        cu.cusparseSpSV_analysis(*arguments, buffer("cusparseSpSV_bufferSize", *arguments))
        cu.cusparseSpSV_solve(*arguments)
        x = 2 * np.linalg.solve(part(a), x)
        assert_close(dx, x)


def tridiagonal(n=N):
    below, middle, above = random("d", 3, n)
    middle += 4
    below[0] = above[-1] = 0
    return (below, middle, above), np.diag(below[1:], -1) + np.diag(middle) + np.diag(above[:-1], 1)


@slow
@pytest.mark.parametrize("name", ["gtsv2", "gtsv2_nopivot", "gtsv2StridedBatch", *range(3)])
def test_tridiagonal(name, sparse):
    (bands, a), b = tridiagonal(), random("d", N, 2)
    if name == "gtsv2StridedBatch":
        db = Device(b.T.copy())
        arguments = N, *(Device([band, band]) for band in bands), db, 2, N
    elif isinstance(name, str):
        db = Matrix(b, "d")
        arguments = N, 2, *map(Device, bands), *db.given
    else:
        db = Device(b)
        arguments = name, N, *(Device(np.c_[band, band]) for band in bands), db, 2
        name = "gtsvInterleavedBatch"
    work = buffer(f"cusparseD{name}_bufferSizeExt", sparse, *arguments)
    cu.call(f"cusparseD{name}", sparse, *arguments, work)
    assert_close(db, operated("T" if "Strided" in name else "N", np.linalg.solve(a, b)))


@slow
@pytest.mark.parametrize(("name", "base"), list(itertools.product(["csrilu02", "csric02"], [0, 1])))
def test_incomplete_factors(name, base, sparse):
    def factor(a):
        da, info = Sparse(a, "d", base=base), cu.create(f"cusparseCreate{name.title()}Info")
        arguments = sparse, len(a), da.count, general(base), *da.arrays, info
        work = buffer(f"cusparseD{name}_bufferSize", *arguments)
        for step in "_analysis", "":
            cu.call(f"cusparseD{name}{step}", *arguments, "CUSPARSE_SOLVE_POLICY_USE_LEVEL", work)
        place = np.zeros(1, "i")
        status = cu.status(f"cusparseX{name}_zeroPivot", sparse, info, place)
        return read_csr(*da.indices, da.values, a.shape, base), (status, place[0])

    _, a = tridiagonal()  # Which has no fill, so that the factors are complete.
    a = a + a.T
    factors, pivot = factor(a)
    lower = np.tril(factors) if name == "csric02" else np.tril(factors, -1) + np.eye(N)
    assert_close(lower @ (lower.T if name == "csric02" else np.triu(factors)), a, "d")
    assert pivot == ("SUCCESS", -1)
    assert factor(np.array([[1.0, 0, 0], [0, 1, 1], [0, 1, 1]]))[1] == ("ZERO_PIVOT", 2 + base)


@slow
@pytest.mark.skipif(not ON_NVIDIA and not find_library("cholmod"), reason="needs CHOLMOD")
@pytest.mark.parametrize("name", ["qr", "chol"])
def test_sparse_solvers(name):
    handle, (_, a), b = cu.create("cusolverSpCreate"), tridiagonal(30), random("d", 30)
    da, x, singular = Sparse(a + a.T, "d"), blank("d", 30), np.zeros(1, "i")
    system = 30, da.count, general(), *da.arrays, Device(b)
    cu.call(f"cusolverSpDcsrlsv{name}", handle, *system, 1e-12, 0, x, singular)
    assert_close(x, np.linalg.solve(a + a.T, b))
    assert singular == -1
    cu.cusolverSpDestroy(handle)
