"""Products of general matrices, in every type and precision."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import tables
from arrays import DATA_TYPES, Matrix, WrongNumbersError, assert_close, operated, random
from calls import PLAIN as cu
from harness import known
from routines import routines

M, N, K = 72, 40, 48
FORMS = ["GemmEx", "GemmBatchedEx", "GemmStridedBatchedEx"]
#: For each precision, the types of the factors, of the result and of the scalars.
PRECISIONS = {"16F": "eee", "32F": "fff", "64F": "ddd", "32I": "bii"}


def members(enum):
    return [name for name, (owner, _) in tables.members().items() if owner == enum]


class Product:
    """The arguments of one product or of a batch, and what it must give."""

    def __init__(self, name, types, ops="NN", sizes=(M, N, K)):
        factors, result, scalars = types
        self.name, self.sizes, (m, n, k) = name, sizes, sizes
        self.batch = (2,) if "Batched" in name else ()
        self.ops = [f"CUBLAS_OP_{op}" for op in ops]
        a, b = random(factors, *self.batch, m, k), random(factors, *self.batch, k, n)
        c = random(result, *self.batch, m, n)
        alpha, beta = (2 - 1j, -3 + 1j) if scalars in "FD" else (2, -3)
        self.alpha, self.beta = np.array([alpha], scalars), np.array([beta], scalars)
        self.a, self.b = (
            Matrix(operated(ops[0], a), factors),
            Matrix(operated(ops[1], b), factors, 8),
        )
        self.c, self.wanted = Matrix(c, result, 12), alpha * a @ b + beta * c

    def _operand(self, matrix):
        is_strided = "Strided" in self.name
        yield matrix.pointers() if self.batch and not is_strided else matrix
        yield from [matrix.type] if "Ex" in self.name else []
        yield matrix.leading
        yield from [matrix.stride] if is_strided else []

    def arguments(self):
        a, b, c = map(self._operand, (self.a, self.b, self.c))
        return *self.ops, *self.sizes, self.alpha, *a, *b, self.beta, *c, *self.batch

    def check(self, api, handle, *rest):
        api.call(self.name, handle, *self.arguments(), *rest)
        assert_close(self.c, self.wanted)


@routines("([HSDCZ])gemm(?:3m)?(?:Strided)?(?:Batched)?")
def test_gemm(routine):
    for ops in ("NC", "TN"):
        product = Product(routine.name, routine.dtype * 3, ops)
        product.ops = routine.choices(op=ops[0], op_=ops[1])
        if routine.dtype != "e":
            product.alpha, product.beta = product.alpha[0], product.beta[0]
        routine(*product.arguments())
        assert_close(product.c, product.wanted)


def test_the_other_name_of_the_adjoint(api, blas):
    product = Product("cublasCgemm", "FFF", "NC")
    product.ops[1] = "CUBLAS_OP_HERMITAN"
    product.check(api, blas)


@pytest.mark.parametrize("precision", members("cublasComputeType_t"))
def test_every_precision(precision, api, blas):
    types = PRECISIONS[precision.split("_")[2]]
    for name in (f"cublas{form}{suffix}" for form in FORMS for suffix in ("", "_64")):
        product = Product(name, types, "TN", (20, 12, 16))
        api.call(name, blas, *product.arguments(), precision, "CUBLAS_GEMM_DEFAULT")
        # NVIDIA may round the factors to fewer bits.
        assert_close(product.c, product.wanted, "H" if "FAST" in precision else types[1])


@pytest.mark.parametrize("types", PRECISIONS.values())
@pytest.mark.parametrize("form", FORMS)
def test_a_data_type_as_the_precision(form, types, blas):
    product = Product(f"cublas{form}_by_data_type", types, "TN", (20, 12, 16))
    product.check(cu, blas, DATA_TYPES[types[2]], "CUBLAS_GEMM_DEFAULT")


def test_every_algorithm(api, blas):
    for algorithm in members("cublasGemmAlgo_t"):
        for name in ("cublasGemmEx", "cublasGemmEx_64"):
            Product(name, "fff", "TN", (4, 3, 2)).check(api, blas, "CUBLAS_COMPUTE_32F", algorithm)


@pytest.mark.parametrize(
    "types",
    [
        "eef",
        "eff",
        "HHf",
        "Hff",
        pytest.param("bff", marks=known("hipBLAS has no product of int8 in floats")),
        "FFF",
        "DDD",
    ],
)
@pytest.mark.parametrize(
    "form", [FORMS[0], *(pytest.param(f, marks=pytest.mark.slow) for f in FORMS[1:])]
)
def test_mixed_types(form, types, blas):
    precision = "CUBLAS_COMPUTE_64F" if types == "DDD" else "CUBLAS_COMPUTE_32F"
    Product(f"cublas{form}", types, "TN").check(cu, blas, precision, "CUBLAS_GEMM_DEFAULT")


@pytest.mark.parametrize("types", ["fff", "eef", "eff", "HHf", "Hff", "FFF"])
def test_single_precision_with_data_types(types, api, blas):
    name = "cublasCgemmEx" if types == "FFF" else "cublasSgemmEx"
    Product(name, types, "TN", (20, 12, 16)).check(api, blas)


@pytest.mark.parametrize("mode", members("cublasMath_t"))
def test_every_math_mode(mode, api):
    handle = api.create("cublasCreate")
    assert api.get("cublasGetMathMode", handle) == api.constant("CUBLAS_DEFAULT_MATH")
    api.cublasSetMathMode(handle, api.constant(mode))
    assert api.get("cublasGetMathMode", handle) == api.constant(mode)
    api.cublasSetMathMode(handle, mode)
    product = Product("cublasSgemm", "fff", "TN", (20, 12, 16))
    api.cublasSgemm(handle, *product.arguments())
    assert_close(product.c, product.wanted, "e" if "TENSOR" in mode else "f")
    api.cublasDestroy(handle)


def test_a_factor_of_zero_hides_what_is_not_a_number(blas):
    product = Product("cublasSgemm", "fff", "TN")
    before = product.c.get()
    product.wanted -= product.beta * before
    product.c, product.beta = Matrix(before * np.nan, "f"), 0
    product.check(cu, blas)
    product.wanted = product.c.get() * 2
    product.a, product.alpha, product.beta = Matrix(product.a.get() * np.nan, "f"), 0, 2
    product.check(cu, blas)


def test_an_empty_sum_still_scales(blas):
    product = Product("cublasSgemm", "fff", "NN")
    product.sizes, product.wanted = (M, N, 0), product.beta * product.c.get()
    product.check(cu, blas)


def test_a_stride_of_zero_repeats_a_factor(blas):
    product = Product("cublasSgemmStridedBatched", "fff", "NN")
    a, b, c = product.a.get(), product.b.get(), product.c.get()
    product.a.stride, product.wanted = 0, product.alpha * a[0] @ b + product.beta * c
    product.check(cu, blas)


@pytest.mark.parametrize("mistake", ["transposition", "leading dimension"])
def test_a_wrong_argument_fails_the_check(mistake, blas):
    Product("cublasSgemm", "fff", "TN", (N, N, N)).check(cu, blas)
    product = Product("cublasSgemm", "fff", "TN", (N, N, N))
    if mistake == "transposition":
        product.ops[0] = "CUBLAS_OP_N"
    else:
        product.b.leading -= 1
    with pytest.raises(WrongNumbersError):
        product.check(cu, blas)


@pytest.mark.amd_only
@pytest.mark.parametrize(
    ("types", "precision"),
    [("eef", "32F"), ("HHf", "32F"), ("bii", "32I"), ("fff", "32F"), ("ddd", "64F")],
)
def test_matrix_instructions_do_the_work(types, precision, blas):
    counts = Path(os.environ["HIPBUILD_SIMULATOR_COUNTS"])
    product = Product("cublasGemmEx", types, "TN", (128, 128, 64))
    start = counts.stat().st_size if counts.exists() else 0
    product.check(cu, blas, f"CUBLAS_COMPUTE_{precision}", "CUBLAS_GEMM_DEFAULT")
    launches = counts.read_bytes()[start:].splitlines()
    executed = sum(json.loads(launch)["matrix"] for launch in launches)
    has_them = types[0] in "eHb" or os.environ["HIPBUILD_SIMULATOR_ARCH"] == "gfx942"
    assert (executed > 0) == has_them
