"""cuSPARSE's products and sums."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arrays import Device, allocate, assert_close, blank, operated, random
from calls import PLAIN as cu
from sparse_operands import (
    BASES,
    OPERATIONS,
    PLAINLY,
    K,
    M,
    N,
    Sparse,
    buffer,
    cases,
    general,
    matrix,
    read_csr,
    scalars,
    slow,
    thinned,
    times_vector,
    vector,
)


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
