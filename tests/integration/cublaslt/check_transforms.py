"""cublasLtMatrixTransform against NumPy."""

import numpy as np
import pytest
from operands import Matrix, random
from problems import M, refused


@pytest.mark.parametrize("dtype", "feHb")
@pytest.mark.parametrize(("op", "orders"), [("N", "CCC"), ("T", "CRC"), ("N", "RCR"), ("T", "RRC")])
def test_transforms(api, dtype, op, orders):
    values, order = random(dtype, 2, 2, M, M), [{"C": "COL", "R": "ROW"}[x] for x in orders]
    a, b, c = (Matrix(api, x, dtype, o) for x, o in zip([*values, values[0]], order, strict=True))
    transform = api.create("cublasLtMatrixTransformDescCreate", "CUDA_R_32F")
    attribute = "CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA"
    api.set("MatrixTransformDesc", transform, attribute, f"CUBLAS_OP_{op}")
    first = api.handle, transform, np.array(2, "f"), *a.given
    api.cublasLtMatrixTransform(*first, np.array(-1, "f"), *b.given, *c.given, None)
    c.assert_holds(2 * (values[0] if op == "N" else values[0].swapaxes(1, 2)) - values[1])


def test_a_transposition_alone(api):
    values = random("f", 7, 13)
    a, c = Matrix(api, values, "f"), Matrix(api, np.zeros((13, 7)), "f")
    transform = np.zeros(8, "l")
    api.cublasLtMatrixTransformDescInit(transform, "CUDA_R_32F")
    api.set(
        "MatrixTransformDesc", transform, "CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA", "CUBLAS_OP_T"
    )
    first = api.handle, transform, np.array(1, "f"), *a.given, np.array(0, "f"), None, None
    api.cublasLtMatrixTransform(*first, *c.given, None)
    c.assert_holds(values.T)
    with refused():
        api.cublasLtMatrixTransform(*first, *Matrix(api, values.T, "e").given, None)
