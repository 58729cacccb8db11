"""What the checks share: the `api` fixture, a product to run, and the errors that they expect."""

import numpy as np
import pytest
from operands import Api, Matrix, StatusError, random

M, N, K = 24, 16, 40
# Struct cublasLtMatmulHeuristicResult_t.
RESULT = np.dtype(
    [("algo", "L", 8), ("workspace", "L"), ("state", "i"), ("waves", "f"), ("reserved", "i", 4)]
)


@pytest.fixture(scope="session", params=["plain", "port"])
def api(request):
    api = Api(request.param)
    api.handle = api.create("cublasLtCreate")
    return api


class Problem:
    """D = alpha * A @ B + beta * C. `orders` has a letter for A, B, and C with D."""

    def __init__(self, api, types="ee", ops="NN", orders="CCC", batch=(), size=(M, N, K)):
        (m, n, k), self.api, self.ops = size, api, ops
        self.values = [
            random(dtype, *batch, *shape)
            for dtype, shape in zip(types[0] + types, [(m, k), (k, n), (m, n)], strict=True)
        ]
        order = [{"C": "COL", "R": "ROW"}[letter] for letter in orders]
        self.a, self.b = (
            Matrix(api, values if op == "N" else np.swapaxes(values, -1, -2), types[0], each)
            for values, op, each in zip(self.values, ops, order, strict=False)
        )
        self.c = Matrix(api, self.values[2], types[1], order[2])
        self.d = Matrix(api, np.zeros_like(self.values[2]), types[1], order[2])

    def wanted(self, alpha=2, beta=-1):
        a, b, c = self.values
        return alpha * (a @ b) + beta * c

    def product(self, *precision, **attributes):
        ops = {f"TRANS{x}": f"CUBLAS_OP_{op}" for x, op in zip("AB", self.ops, strict=True)}
        return self.api.product(*precision, **ops, **attributes)

    @property
    def layouts(self):
        return [each.layout for each in (self.a, self.b, self.c, self.d)]

    def search(self, product, workspace=0, most=1):
        api, results, count = self.api, np.zeros(most, RESULT), np.zeros(1, "i")
        preference = np.zeros(12, "l")
        api.cublasLtMatmulPreferenceInit(preference)
        attribute = "CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES"
        api.set("MatmulPreference", preference, attribute, workspace, "l")
        api.cublasLtMatmulAlgoGetHeuristic(
            api.handle, product, *self.layouts, preference, most, results, count
        )
        assert 1 <= count[0] <= most
        assert not results["state"][: count[0]].any()
        assert results["state"][count[0] :].all()
        assert (results["workspace"] <= workspace).all()
        return results[: count[0]]

    def run(self, product, scale="f", **given):
        scalars = {"alpha": np.array(2, scale), "beta": np.array(-1, scale)}
        usual = {"handle": self.api.handle, "c": self.c.given, "workspace": (None, 0)}
        x = scalars | usual | {"algo": None, "stream": None} | given
        self.api.cublasLtMatmul(
            *(x["handle"], product, x["alpha"], *self.a.given, *self.b.given, x["beta"], *x["c"]),
            *(*self.d.given, x["algo"], *x["workspace"], x["stream"]),
        )
        return self.d


def refused():
    return pytest.raises(StatusError, match="NOT_SUPPORTED")


def invalid():
    return pytest.raises(StatusError, match="INVALID_VALUE")
