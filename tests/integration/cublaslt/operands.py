"""Calls cuBLASLt from Python, with NumPy's arrays in the GPU's memory."""

import ctypes
import os

import numpy as np

TYPES = {"b": "8I", "i": "32I", "e": "16F", "H": "16BF", "f": "32F", "d": "64F"}
TOLERANCES = {"b": 0, "i": 0, "e": 4e-3, "H": 2e-2, "f": 3e-5, "d": 1e-12}
FILLER = 77


class StatusError(Exception):
    pass


class Api:
    """One build of the exports. Strings are constants, and arrays are passed by address."""

    def __init__(self, name):
        self._library = ctypes.CDLL(os.path.join(os.environ["CHECKS_FOLDER"], f"{name}.so"))

    def value(self, name):
        return ctypes.c_int64.in_dll(self._library, f"value_{name}").value

    def word(self, given):
        if isinstance(given, str):
            return self.value(given)
        if isinstance(given, np.ndarray):
            return given.ctypes.data
        return given.address if isinstance(given, Device) else int(given or 0)

    def raw(self, name, *arguments, result=ctypes.c_int):
        function = ctypes.CFUNCTYPE(result)(self.value(name))
        return function(*(ctypes.c_int64(self.word(each)) for each in arguments))

    def __getattr__(self, name):
        def call(*arguments):
            if status := self.raw(name, *arguments):
                text = self.raw("cublasLtGetStatusName", status, result=ctypes.c_char_p)
                raise StatusError(f"{name}: {text.decode()}")

        return call

    def create(self, name, *arguments):
        made = np.zeros(1, "l")
        getattr(self, name)(made, *arguments)
        return int(made[0])

    def set(self, kind, descriptor, attribute, value, dtype="i"):
        held = np.array([self.word(value)], dtype)
        getattr(self, f"cublasLt{kind}SetAttribute")(descriptor, attribute, held, held.nbytes)

    def get(self, kind, descriptor, attribute):
        size, getter = np.zeros(1, "l"), getattr(self, f"cublasLt{kind}GetAttribute")
        getter(descriptor, attribute, None, 0, size)
        held = np.zeros(1, f"i{size[0]}")
        getter(descriptor, attribute, held, held.nbytes, None)
        return held[0]

    def product(self, compute="32F", scale="f", **attributes):
        made = self.create(
            "cublasLtMatmulDescCreate", f"CUBLAS_COMPUTE_{compute}", f"CUDA_R_{TYPES[scale]}"
        )
        for name, value in attributes.items():
            is_wide = name.endswith(("POINTER", "_LD", "STRIDE"))
            self.set("MatmulDesc", made, f"CUBLASLT_MATMUL_DESC_{name}", value, "il"[is_wide])
        return made


def narrowed(values, dtype):
    """NumPy has no bfloat16, so its bits are held as uint16."""
    if dtype == "H":
        return (np.asarray(values, "f").view("I") >> 16).astype("H")
    return np.asarray(values).astype(dtype)


def widened(values):
    is_brain = values.dtype.char == "H"
    return ((values.astype("I") << 16).view("f") if is_brain else values).astype(float)


def random(dtype, *shape):
    generator = np.random.default_rng(shape)
    values = generator.integers(-3, 4, shape) if dtype in "bi" else generator.uniform(-1, 1, shape)
    return widened(narrowed(values, dtype))


class Device:
    def __init__(self, api, values, dtype):
        self._api, self.dtype = api, dtype
        self._host = np.ascontiguousarray(narrowed(values, dtype))
        self.address = api.create("cudaMalloc", max(self._host.nbytes, 1))
        api.cudaMemcpy(self, self._host, self._host.nbytes, "cudaMemcpyDefault")

    def get(self):
        self._api.cudaMemcpy(self._host, self, self._host.nbytes, "cudaMemcpyDefault")
        return widened(self._host)

    def assert_holds(self, wanted):
        allowed = TOLERANCES[self.dtype] * np.abs(wanted).max()
        np.testing.assert_allclose(self.get(), wanted, rtol=0, atol=allowed)


class Matrix(Device):
    """A matrix or a stack of them, with a gap after each column or row."""

    def __init__(self, api, values, dtype, order="COL", count=None):
        *batch, rows, columns = np.shape(values)
        self._stored = (lambda x: x) if order == "ROW" else (lambda x: np.swapaxes(x, -1, -2))
        stored = self._stored(values)
        padded = np.pad(stored, [(0, 0)] * (stored.ndim - 1) + [(0, 8)], constant_values=FILLER)
        super().__init__(api, padded, dtype)
        self.leading = padded.shape[-1]
        self.stride = padded[0].size if batch else 0
        self.layout = api.create(
            "cublasLtMatrixLayoutCreate", f"CUDA_R_{TYPES[dtype]}", rows, columns, self.leading
        )
        self.set("ORDER", f"CUBLASLT_ORDER_{order}")
        self.set("BATCH_COUNT", count or (batch[0] if batch else 1))
        self.set("STRIDED_BATCH_OFFSET", self.stride, "l")
        self.given = self, self.layout

    def set(self, name, value, dtype="i"):
        self._api.set("MatrixLayout", self.layout, f"CUBLASLT_MATRIX_LAYOUT_{name}", value, dtype)

    def get(self):
        padded = super().get()
        assert (padded[..., -8:] == FILLER).all(), "the gaps in a matrix were written"
        return self._stored(padded[..., :-8])
