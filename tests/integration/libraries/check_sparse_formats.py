"""cuSPARSE's conversions between formats."""

import numpy as np
import pytest
import scipy.sparse
from arrays import Device, assert_close, blank, random
from calls import PLAIN as cu
from sparse_operands import (
    BASES,
    PLAINLY,
    M,
    N,
    Sparse,
    buffer,
    general,
    matrix,
    read_csr,
    slow,
    thinned,
)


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
