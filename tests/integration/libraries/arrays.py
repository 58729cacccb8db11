"""NumPy arrays in the GPU's memory, and how results are compared."""

import numpy as np
from calls import PLAIN, Address

FILLER = 77
DATA_TYPES = {
    "b": "CUDA_R_8I",
    "i": "CUDA_R_32I",
    "e": "CUDA_R_16F",
    "H": "CUDA_R_16BF",  # NumPy has no such type, so its bits are held as uint16.
    "f": "CUDA_R_32F",
    "d": "CUDA_R_64F",
    "F": "CUDA_C_32F",
    "D": "CUDA_C_64F",
}
#: NumPy's letter for each of BLAS's.
LETTERS = {"S": "f", "D": "d", "C": "F", "Z": "D", "H": "e"}
_TOLERANCES = {"e": 4e-3, "H": 2e-2, "f": 3e-5, "d": 1e-12, "b": 0, "i": 0, "l": 0}
_generator = np.random.default_rng(0)
_allocations = []


def reset():
    """Free all arrays, and start the random numbers again."""
    _generator.bit_generator.state = np.random.default_rng(0).bit_generator.state
    while _allocations:
        PLAIN.cudaFree(_allocations.pop())


def allocate(size):
    address = PLAIN.create("cudaMalloc", size)
    _allocations.append(address)
    return address


def random(dtype, *shape):
    """Numbers that the type holds exactly, as doubles."""
    if dtype in "bi":
        return _generator.integers(-100, 100, shape).astype(float)
    values = _generator.uniform(-1, 1, shape)
    if dtype in "FD":
        values = values + 1j * _generator.uniform(-1, 1, shape)
    return _widened(narrowed(values, dtype))


def narrowed(values, dtype):
    if dtype == "H":
        return (np.asarray(values, "f").view("I") >> 16).astype("H")
    return np.asarray(values).astype(dtype)


def _widened(values):
    if values.dtype.char == "H":
        values = (values.astype("I") << 16).view("f")
    return values.astype(np.result_type(values, float)) if values.dtype.kind in "fc" else values


class Device:
    """An array in C's order. Only `part` of it is data, and the rest must never change."""

    def __init__(self, values, dtype=None, shape=None, part=...):
        dtype = dtype or np.asarray(values).dtype.char
        self._host = narrowed(np.full(shape or np.shape(values), FILLER), dtype)
        self._host[part] = narrowed(values, dtype)
        self._part, self.dtype, self.type = part, self._host.dtype, DATA_TYPES.get(dtype)
        self.address = allocate(self._host.nbytes)
        PLAIN.cudaMemcpy(self.address, self._host, self._host.nbytes, "cudaMemcpyHostToDevice")

    def get(self):
        now = np.empty_like(self._host)
        PLAIN.cudaDeviceSynchronize()
        PLAIN.cudaMemcpy(now, self.address, now.nbytes, "cudaMemcpyDeviceToHost")
        values = now[self._part].copy()
        now[self._part] = self._host[self._part]
        assert np.array_equal(now, self._host, equal_nan=True), "the gaps in an array were written"
        return _widened(values)


class Vector(Device):
    """With gaps between its elements. BLAS reads backwards if the increment is negative."""

    def __init__(self, values, dtype, increment):
        length = (len(values) - 1) * abs(increment) + 1
        super().__init__(values, dtype, (length,), np.s_[::increment])
        self.given = self, increment


class Matrix(Device):
    """A matrix or a stack of them, by columns, with a gap after each column."""

    def __init__(self, values, dtype, gap=4):
        *self._batch, rows, columns = np.shape(values)
        self.leading = rows + gap
        self.stride = self.leading * columns
        shape = (*self._batch, columns, self.leading)
        super().__init__(np.swapaxes(values, -1, -2), dtype, shape, np.s_[..., :rows])
        self.given = self, self.leading

    def get(self):
        return np.swapaxes(super().get(), -1, -2)

    def pointers(self):
        step = self.stride * self.dtype.itemsize
        return Device(int(self.address) + step * np.arange(self._batch[0], dtype="L"))


def blank(dtype, *shape):
    return Device(np.full(shape, FILLER), dtype)


def offset(array, elements):
    return Address(array.address + elements * array.dtype.itemsize)


def adjoint(matrix):
    return np.swapaxes(matrix, -1, -2).conj()


def operated(letter, matrix):
    """The matrix under BLAS's operation N, T or C."""
    return {"N": matrix, "T": np.swapaxes(matrix, -1, -2), "C": adjoint(matrix)}[letter]


class WrongNumbersError(AssertionError):
    pass


def assert_close(got, wanted, dtype=None):
    """Compare to within the rounding of the type, relative to the largest element."""
    if isinstance(got, Device):
        got, dtype = got.get(), dtype or got.dtype.char
    assert np.shape(got) == np.shape(wanted)
    tolerance = _TOLERANCES[dtype.lower() if dtype in "FD" else dtype] * np.abs(wanted).max()
    error = np.abs(got - wanted).max()
    if not error <= tolerance:
        raise WrongNumbersError(f"off by {error:.3g}, where {tolerance:.3g} is allowed")
