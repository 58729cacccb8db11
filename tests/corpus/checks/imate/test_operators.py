"""imate's operators against NumPy, and its estimators against its CPU backend."""

import ctypes

import imate
import numpy as np
import pytest
import scipy.sparse
from imate._cu_linear_operator import py_cu_matrix

ORDER = 150
FORMATS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "csr": scipy.sparse.csr_matrix,
    "csc": scipy.sparse.csc_matrix,
}
ERRORS = {"float32": 1e-4, "float64": 1e-11}

pytestmark = [pytest.mark.parametrize("dtype", ERRORS), pytest.mark.parametrize("form", FORMATS)]


def sparse_noise(dtype):
    shape = ORDER, ORDER
    return (np.random.standard_normal(shape) * (np.random.random(shape) < 0.1)).astype(dtype)


def managed(values):
    """imate gives the address of a vector to the GPU as it is."""
    # The simulator is in the global scope; otherwise the extension leads to the runtime.
    scope = ctypes.CDLL(None)
    runtime = scope if hasattr(scope, "hipMallocManaged") else ctypes.CDLL(py_cu_matrix.__file__)
    address = ctypes.c_void_p()
    assert runtime.hipMallocManaged(ctypes.byref(address), ctypes.c_size_t(values.nbytes), 1) == 0
    array = np.frombuffer((ctypes.c_char * values.nbytes).from_address(address.value), values.dtype)
    array[:] = values
    return array, runtime.hipDeviceSynchronize


def test_products(form, dtype):
    matrix = sparse_noise(dtype)
    operator = imate.Matrix(FORMATS[form](matrix))
    on_the_gpu = operator.get_linear_operator(gpu=True)
    vector, wait = managed(np.random.standard_normal(ORDER).astype(dtype))
    for multiply, factor in [(on_the_gpu.dot, matrix), (on_the_gpu.transpose_dot, matrix.T)]:
        product, _ = managed(np.ones(ORDER, dtype))
        multiply(vector, product)
        wait()
        expected = factor.astype(float) @ vector
        np.testing.assert_allclose(product, expected, rtol=0, atol=ERRORS[dtype])


@pytest.mark.parametrize("kind", ["A", "A+tI", "A+tB"])
@pytest.mark.parametrize("gram", [False, True], ids=["lanczos", "golub-kahan"])
def test_log_determinant(form, dtype, gram, kind):
    a, b = (noise if gram else noise + noise.T for noise in map(sparse_noise, [dtype] * 2))
    identity = np.eye(ORDER, dtype=dtype)
    a, b = a + 15 * identity, b / 8 + identity
    matrix = a + 2.5 * {"A": 0, "A+tI": identity, "A+tB": b}[kind]
    options = {"method": "slq", "gram": gram, "seed": 1, "num_threads": 1, "return_info": True}
    options |= {"min_num_samples": 2, "max_num_samples": 2, "lanczos_degree": 5}
    options |= {"orthogonalize": -1, "parameters": None if kind == "A" else 2.5}

    def estimate(gpu):
        operator, other = FORMATS[form](a), FORMATS[form](b) if kind == "A+tB" else None
        if kind != "A":
            operator = imate.AffineMatrixFunction(operator, other)
        return imate.logdet(operator, gpu=gpu, **options)[1]["convergence"]["samples"]

    samples = estimate(gpu=True)
    np.testing.assert_allclose(samples, estimate(gpu=False), rtol=ERRORS[dtype], equal_nan=False)
    # Each sample is a random estimate, with a standard error of about 2%.
    exact = np.linalg.slogdet(matrix.astype(float))[1] * (2 if gram else 1)
    assert samples.mean() == pytest.approx(exact, rel=0.05)
