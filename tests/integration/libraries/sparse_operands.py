"""cuSPARSE's descriptions of operands, and the buffers that its calls ask for."""

import numpy as np
import pytest
import scipy.sparse
from arrays import DATA_TYPES, Device, Matrix, allocate, random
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
