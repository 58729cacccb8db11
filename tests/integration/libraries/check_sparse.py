"""cuSPARSE, and cuSOLVER's sparse solvers, each with the buffer that it asks for."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library

import numpy as np
import pytest
import scipy.sparse
from arrays import DATA_TYPES, Device, Matrix, allocate, assert_close, blank, operated, random
from calls import ON_NVIDIA
from calls import PLAIN as cu

M, N, K = 150, 90, 10
slow = pytest.mark.slow
BASES = "CUSPARSE_INDEX_BASE_ZERO", "CUSPARSE_INDEX_BASE_ONE"
OPERATIONS = {
    "N": "CUSPARSE_OPERATION_NON_TRANSPOSE",
    "T": "CUSPARSE_OPERATION_TRANSPOSE",
    "C": "CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE",
}
PLAINLY = OPERATIONS["N"]


def thinned(dtype, m=M, n=N):
    return random(dtype, m, n) * (random("d", m, n) > 0.85)


class Sparse:
    def __init__(self, dense, dtype, form="Csr", base=0, index="i"):
        held = getattr(scipy.sparse, f"{form.lower()}_array")(dense)
        pair = held.coords if form == "Coo" else (held.indptr, held.indices)
        self.indices = [Device(each + base, index) for each in pair]
        self.values, self.count, self.type = Device(held.data, dtype), held.nnz, DATA_TYPES[dtype]
        self.arrays = self.values, *self.indices
        widths = [f"CUSPARSE_INDEX_{32 if index == 'i' else 64}I"] * (1 if form == "Coo" else 2)
        parts = *self.indices, self.values, *widths, BASES[base], self.type
        self.described = cu.create(f"cusparseCreate{form}", *dense.shape, held.nnz, *parts)


def vector(values, dtype):
    array = Device(values, dtype)
    return array, cu.create("cusparseCreateDnVec", len(values), array, array.type)


def matrix(values, dtype, order="COL"):
    """By rows, the array holds the transpose."""
    array = Matrix(values if order == "COL" else np.swapaxes(values, -1, -2), dtype)
    parts = array.leading, array, array.type, f"CUSPARSE_ORDER_{order}"
    return array, cu.create("cusparseCreateDnMat", *values.shape[-2:], *parts)


def general(base=0):
    description = cu.create("cusparseCreateMatDescr")
    cu.cusparseSetMatIndexBase(description, BASES[base])
    return description


def scalars(dtype):
    return np.array([2], dtype), np.array([-3], dtype)


def buffer(name, *arguments):
    return allocate(cu.get(name, *arguments))


def cases(*rows):
    """The first two run in CI."""
    return [pytest.param(*row.split(), marks=[slow] * (at > 1)) for at, row in enumerate(rows)]


def read_csr(rows, columns, values, shape, base=0):
    parts = values.get(), columns.get() - base, rows.get() - base
    held = scipy.sparse.csr_array(parts, shape)
    assert held.has_sorted_indices
    return held.toarray()


def times_vector(op, da, vx, vy, algorithm="ALG_DEFAULT"):
    """The arguments after the handle, for y = 2 op(A) x - 3 y."""
    alpha, beta = scalars(da.values.dtype)
    operands = alpha, da.described, vx, beta, vy, da.type
    return OPERATIONS[op], *operands, f"CUSPARSE_SPMV_{algorithm}"


@pytest.mark.parametrize("op", "NTC")
@pytest.mark.parametrize(
    ("form", "dtype", "algorithm"),
    cases(
        "Csr F ALG_DEFAULT", "Coo F ALG_DEFAULT", "Csr F CSR_ALG1", "Csr D CSR_ALG2",
        "Coo D COO_ALG1", "Coo F COO_ALG2", "Csc F ALG_DEFAULT", "Csc D CSR_ALG1",
        "Csr f ALG_DEFAULT", "Csr d ALG_DEFAULT",
    ),
)  # fmt: skip
def test_times_vector(form, dtype, algorithm, op, sparse):
    op = op if dtype in "FD" else op.replace("C", "T")
    for base, index in (0, "i"), (1, "l"):
        a = thinned(dtype)
        da, a = Sparse(a, dtype, form, base, index), operated(op, a)
        x, y = random(dtype, a.shape[1]), random(dtype, a.shape[0])
        (_, vx), (dy, vy) = vector(x, dtype), vector(y, dtype)
        arguments = sparse, *times_vector(op, da, vx, vy, algorithm)
        work = buffer("cusparseSpMV_bufferSize", *arguments)
        if base:
            cu.cusparseSpMV_preprocess(*arguments, work)
        cu.cusparseSpMV(*arguments, work)
        assert_close(dy, 2 * a @ x - 3 * y)


@pytest.mark.parametrize(
    ("form", "algorithm"),
    cases(
        "Csr ALG_DEFAULT",
        "Coo ALG_DEFAULT",
        "Csr CSR_ALG1",
        "Csr CSR_ALG2",
        "Csc ALG_DEFAULT",
        "Coo COO_ALG1",
        "Coo COO_ALG2",
    ),
)
@pytest.mark.parametrize("ops", ["NTN", "TNT"])
def test_one_description_serves_both_operations(form, algorithm, ops, sparse):
    a, (x, y) = thinned("F", N, N), random("F", 2, N)
    da, (_, vx), (dy, vy) = Sparse(a, "F", form), vector(x, "F"), vector(y, "F")
    arguments = {op: (sparse, *times_vector(op, da, vx, vy, algorithm)) for op in "NT"}
    work = {op: buffer("cusparseSpMV_bufferSize", *arguments[op]) for op in "NT"}
    for op in ops:
        cu.cusparseSpMV(*arguments[op], work[op])
        y = 2 * operated(op, a) @ x - 3 * y
        assert_close(dy, y)


@slow
def test_threads_share_a_description():
    a, x = thinned("F", 30, 30), random("F", 30)
    da, (_, vx) = Sparse(a, "F"), vector(x, "F")

    def multiply(op):
        handle, (dy, vy) = cu.create("cusparseCreate"), vector(0 * x, "F")
        operands = np.ones(1, "F"), da.described, vx, np.ones(1, "F"), vy, da.type
        arguments = handle, OPERATIONS[op], *operands, "CUSPARSE_SPMV_ALG_DEFAULT"
        work = buffer("cusparseSpMV_bufferSize", *arguments)
        for _ in range(100):
            cu.cusparseSpMV(*arguments, work)
        assert_close(dy, 100 * operated(op, a) @ x)

    with ThreadPoolExecutor() as threads:
        list(threads.map(multiply, "NTC"))


@pytest.mark.parametrize("algorithm", ["ALG_DEFAULT", "CSR_ALG1", "CSR_ALG2"])
@pytest.mark.parametrize("change", ["pointers", "contents"])
def test_a_description_is_used_for_another_pattern(change, algorithm, sparse):
    a, x, y = thinned("F", M, 1200), random("F", 1200), random("F", M)
    a[:3], a[100:] = 1, 0
    da, other = Sparse(a, "F"), Sparse(a[::-1], "F")
    (_, vx), (dy, vy) = vector(x, "F"), vector(y, "F")
    arguments = sparse, *times_vector("N", da, vx, vy, algorithm)
    work = buffer("cusparseSpMV_bufferSize", *arguments)
    cu.cusparseSpMV(*arguments, work)
    if change == "pointers":
        cu.cusparseCsrSetPointers(da.described, *other.indices, other.values)
    else:
        for old, new in zip(da.arrays, other.arrays, strict=True):
            held = new.get().astype(new.dtype)
            cu.cudaMemcpy(old, held, held.nbytes, "cudaMemcpyHostToDevice")
    cu.cusparseSpMV(*arguments, work)
    assert_close(dy, 2 * a[::-1] @ x - 3 * (2 * a @ x - 3 * y))


@pytest.mark.parametrize(
    ("form", "dtype", "ops", "order", "algorithm"),
    cases(
        "Csr f NN COL ALG_DEFAULT", "Csr f TT ROW CSR_ALG2", "Csr D CN COL CSR_ALG1",
        "Csr d NT ROW ALG_DEFAULT", "Csr d NN ROW CSR_ALG3", "Coo f NN COL COO_ALG1",
        "Coo f NN COL COO_ALG2", "Coo F TN COL COO_ALG3", "Coo d NN ROW COO_ALG4",
        "Coo d NN ROW ALG_DEFAULT", "Csc f NN COL ALG_DEFAULT",
    ),
)  # fmt: skip
def test_times_matrix(form, dtype, ops, order, algorithm, sparse):
    (alpha, beta), a = scalars(dtype), thinned(dtype)
    da, a = Sparse(a, dtype, form, 1), operated(ops[0], a)
    b, c = random(dtype, a.shape[1], K), random(dtype, a.shape[0], K)
    (_, mb), (dc, mc) = matrix(operated(ops[1], b), dtype, order), matrix(c, dtype, order)
    operands = alpha, da.described, mb, beta, mc, da.type
    arguments = sparse, *map(OPERATIONS.get, ops), *operands, f"CUSPARSE_SPMM_{algorithm}"
    cu.cusparseSpMM(*arguments, buffer("cusparseSpMM_bufferSize", *arguments))
    assert_close(dc, operated("N" if order == "COL" else "T", 2 * a @ b - 3 * c))


@slow
@pytest.mark.parametrize("algorithm", ["ALG_DEFAULT", "CSR_ALG1", "CSR_ALG2", "CSR_ALG3"])
def test_one_description_serves_several_matrix_products(algorithm, sparse):
    (alpha, beta), a = scalars("f"), thinned("f", N, N)
    da = Sparse(a, "f")
    for op, width in ("N", 3), ("N" if "3" in algorithm else "T", 20), ("N", 40):
        b, c = random("f", 2, N, width)
        (_, mb), (dc, mc) = matrix(b, "f"), matrix(c, "f")
        operands = alpha, da.described, mb, beta, mc, da.type, f"CUSPARSE_SPMM_{algorithm}"
        arguments = sparse, OPERATIONS[op], PLAINLY, *operands
        cu.cusparseSpMM(*arguments, buffer("cusparseSpMM_bufferSize", *arguments))
        assert_close(dc, 2 * operated(op, a) @ b - 3 * c)


@slow
@pytest.mark.parametrize("ops", ["NN", "TT"])
def test_sampled_product(ops, sparse):
    (alpha, beta), a, b, c = scalars("f"), random("f", M, K), random("f", K, N), thinned("f")
    (_, ma), (_, mb) = matrix(operated(ops[0], a), "f"), matrix(operated(ops[1], b), "f", "ROW")
    dc = Sparse(c, "f")
    operands = alpha, ma, mb, beta, dc.described, dc.type, "CUSPARSE_SDDMM_ALG_DEFAULT"
    arguments = sparse, *map(OPERATIONS.get, ops), *operands
    cu.cusparseSDDMM(*arguments, buffer("cusparseSDDMM_bufferSize", *arguments))
    assert_close(dc.values, (2 * a @ b - 3 * c)[c != 0])


@slow
@pytest.mark.parametrize("form", ["Csr", "Coo", "Csc"])
@pytest.mark.parametrize("op", "NT")
@pytest.mark.parametrize("is_empty", [False, True])
def test_a_factor_of_zero_hides_what_is_not_a_number(form, op, is_empty, sparse):
    a, b = thinned("f", N, N) * (not is_empty), random("f", N, K)
    da, wanted = Sparse(a, "f", form), operated(op, a) @ b
    one, zero = np.ones(1, "f"), np.zeros(1, "f")
    (_, vx), (dy, vy) = vector(b[:, 0], "f"), vector(np.full(N, np.nan), "f")
    (_, mb), (dc, mc) = matrix(b, "f"), matrix(b * np.nan, "f")
    for name, ops, dense, result in ("SpMV", op, vx, vy), ("SpMM", op + "N", mb, mc):
        operands = one, da.described, dense, zero, result, da.type
        arguments = (
            sparse,
            *map(OPERATIONS.get, ops),
            *operands,
            f"CUSPARSE_{name.upper()}_ALG_DEFAULT",
        )
        cu.call(f"cusparse{name}", *arguments, buffer(f"cusparse{name}_bufferSize", *arguments))
    assert_close(dy, wanted[:, 0])
    assert_close(dc, wanted)


@slow
def test_one_matrix_times_a_batch(sparse):
    (alpha, beta), a = scalars("f"), thinned("f")
    da, b, c = Sparse(a, "f"), random("f", 3, N, K), random("f", 3, M, K)
    (db, mb), (dc, mc) = matrix(b, "f"), matrix(c, "f")
    cu.cusparseCsrSetStridedBatch(da.described, 3, 0, 0)
    cu.cusparseDnMatSetStridedBatch(mb, 3, db.stride)
    cu.cusparseDnMatSetStridedBatch(mc, 3, dc.stride)
    operands = alpha, da.described, mb, beta, mc, da.type, "CUSPARSE_SPMM_CSR_ALG2"
    arguments = sparse, PLAINLY, PLAINLY, *operands
    cu.cusparseSpMM(*arguments, buffer("cusparseSpMM_bufferSize", *arguments))
    assert_close(dc, 2 * a @ b - 3 * c)


def test_sparse_vector(sparse):
    x, y, places = random("F", 100), random("F", 300), np.arange(100) * 3
    dx, (dy, vy) = Device(x, "F"), vector(y, "F")
    parts = Device(places + 1, "i"), dx, "CUSPARSE_INDEX_32I", BASES[1], dx.type
    vx, result = cu.create("cusparseCreateSpVec", 300, 100, *parts), np.zeros(1, "F")
    arguments = sparse, OPERATIONS["C"], vx, vy, result, dx.type
    cu.cusparseSpVV(*arguments, buffer("cusparseSpVV_bufferSize", *arguments))
    assert_close(result[0], np.vdot(x, y[places]), "F")
    alpha, beta = scalars("F")
    cu.cusparseAxpby(sparse, alpha, vx, beta, vy)
    y *= -3
    y[places] += 2 * x
    assert_close(dy, y)
    cu.cusparseGather(sparse, vy, vx)
    assert_close(dx, y[places])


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


@slow
@pytest.mark.parametrize("alpha", [1, 2])
def test_sparse_product(alpha, sparse):
    a, b = thinned("f", 70, 30), thinned("f", 30, 40)
    da, db, rows = Sparse(a, "f"), Sparse(b, "f"), blank("i", 71)
    kinds = "CUSPARSE_INDEX_32I", "CUSPARSE_INDEX_32I", BASES[0], da.type
    c = cu.create("cusparseCreateCsr", 70, 40, 0, None, None, None, *kinds)
    plan = cu.create("cusparseSpGEMM_createDescr")
    operands = np.full(1, alpha, "f"), da.described, db.described, np.zeros(1, "f"), c, da.type
    arguments = sparse, PLAINLY, PLAINLY, *operands, "CUSPARSE_SPGEMM_DEFAULT", plan
    for step in cu.cusparseSpGEMM_workEstimation, cu.cusparseSpGEMM_compute:
        size = np.zeros(1, "l")
        step(*arguments, size, None)
        step(*arguments, size, allocate(int(size[0])))
    count = cu.get("cusparseSpMatGetSize", c, np.zeros(1, "l"), np.zeros(1, "l"))
    columns, values = blank("i", count), blank("f", count)
    cu.cusparseCsrSetPointers(c, rows, columns, values)
    cu.cusparseSpGEMM_copy(*arguments)
    assert_close(read_csr(rows, columns, values, (70, 40)), alpha * a @ b, "f")
    cu.cusparseSpGEMM_destroyDescr(plan)


@slow
def test_sparse_sum(sparse):
    a, b = thinned("d"), thinned("d")
    da, db, rows, count = (
        Sparse(a, "d", base=1),
        Sparse(b, "d", base=1),
        blank("i", M + 1),
        np.zeros(1, "i"),
    )
    kind = general(1)
    terms = sparse, M, N, 2, kind, da.count, *da.arrays, -3, kind, db.count, *db.arrays, kind
    work = buffer("cusparseDcsrgeam2_bufferSizeExt", *terms, None, rows, None)
    patterns = kind, da.count, *da.indices, kind, db.count, *db.indices
    cu.cusparseXcsrgeam2Nnz(sparse, M, N, *patterns, kind, rows, count, work)
    columns, values = blank("i", count[0]), blank("d", count[0])
    cu.cusparseDcsrgeam2(*terms, values, rows, columns, work)
    assert_close(read_csr(rows, columns, values, (M, N), 1), 2 * a - 3 * b, "d")


@slow
@pytest.mark.parametrize("order", ["COL", "ROW"])
def test_to_dense_and_back(order, sparse):
    a = thinned("f")
    dense, described = matrix(a + 1, "f", order)
    arguments = sparse, Sparse(a, "f").described, described, "CUSPARSE_SPARSETODENSE_ALG_DEFAULT"
    cu.cusparseSparseToDense(*arguments, buffer("cusparseSparseToDense_bufferSize", *arguments))
    assert_close(dense, a if order == "COL" else a.T)
    rows, kinds = (
        blank("i", M + 1),
        ("CUSPARSE_INDEX_32I", "CUSPARSE_INDEX_32I", BASES[0], dense.type),
    )
    c = cu.create("cusparseCreateCsr", M, N, 0, rows, None, None, *kinds)
    arguments = sparse, described, c, "CUSPARSE_DENSETOSPARSE_ALG_DEFAULT"
    work = buffer("cusparseDenseToSparse_bufferSize", *arguments)
    cu.cusparseDenseToSparse_analysis(*arguments, work)
    count = cu.get("cusparseSpMatGetSize", c, np.zeros(1, "l"), np.zeros(1, "l"))
    columns, values = blank("i", count), blank("f", count)
    cu.cusparseCsrSetPointers(c, rows, columns, values)
    cu.cusparseDenseToSparse_convert(*arguments, work)
    assert np.array_equal(read_csr(rows, columns, values, (M, N)), a)


@slow
@pytest.mark.parametrize("algorithm", ["CUSPARSE_CSR2CSC_ALG_DEFAULT", 1])
def test_rows_to_columns(algorithm, sparse):
    a = thinned("d")
    da = Sparse(a, "d", base=1)
    values, columns, rows = blank("d", da.count), blank("i", N + 1), blank("i", da.count)
    choices = da.type, "CUSPARSE_ACTION_NUMERIC", BASES[1], algorithm
    arguments = sparse, M, N, da.count, *da.arrays, values, columns, rows, *choices
    cu.cusparseCsr2cscEx2(*arguments, buffer("cusparseCsr2cscEx2_bufferSize", *arguments))
    assert np.array_equal(read_csr(columns, rows, values, (N, M), 1), a.T)


@slow
def test_sorting_and_compressing(sparse):
    held = scipy.sparse.coo_array(thinned("d"))
    count, shuffle = held.nnz, np.argsort(random("d", held.nnz))
    rows, columns = (Device(each[shuffle], "i") for each in held.coords)
    arguments, order = (sparse, M, N, count, rows, columns), blank("i", count)
    cu.cusparseCreateIdentityPermutation(sparse, count, order)
    cu.cusparseXcoosortByRow(
        *arguments, order, buffer("cusparseXcoosort_bufferSizeExt", *arguments)
    )
    assert np.array_equal([rows.get(), columns.get()], held.coords)
    assert np.array_equal(shuffle[order.get()], range(count))
    starts, again = blank("i", M + 1), blank("i", count)
    cu.cusparseXcoo2csr(sparse, rows, count, M, starts, BASES[0])
    cu.cusparseXcsr2coo(sparse, starts, count, M, again, BASES[0])
    assert np.array_equal(starts.get(), held.tocsr().indptr) and np.array_equal(
        again.get(), held.row
    )


@slow
@pytest.mark.parametrize("direction", ["ROW", "COLUMN"])
def test_blocks(direction, sparse):
    a, x, y, kind = thinned("d"), random("d", N), random("d", M), general()
    da, rows, count = Sparse(a, "d"), blank("i", M // 3 + 1), np.zeros(1, "i")
    start = sparse, f"CUSPARSE_DIRECTION_{direction}"
    cu.cusparseXcsr2bsrNnz(*start, M, N, kind, *da.indices, 3, kind, rows, count)
    blocks, dy = (blank("d", count[0] * 9), rows, blank("i", count[0])), Device(y)
    cu.cusparseDcsr2bsr(*start, M, N, kind, *da.arrays, 3, kind, *blocks)
    cu.cusparseDbsrmv(
        *start, PLAINLY, M // 3, N // 3, count[0], 2, kind, *blocks, 3, Device(x), -3, dy
    )
    assert_close(dy, 2 * a @ x - 3 * y)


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
