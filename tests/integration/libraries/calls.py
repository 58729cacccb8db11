"""Calls what build.py exported, and remembers which names were used.

A string stands for the constant of that name, a NumPy array for host memory, and a number in the
place of a pointer for its address on the host.
"""

import ctypes
import itertools
import os
from functools import cache, partial
from pathlib import Path

import numpy as np
import tables

ON_NVIDIA = bool(os.environ.get("CHECKS_ON_NVIDIA"))
#: The functions that succeeded and the constants that were passed or returned, with their `Api`.
USED = set()


class _Export(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("types", ctypes.c_char_p), ("value", ctypes.c_int64))


class _Complex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))


class _DoubleComplex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


_C_TYPES = {
    **{letter: np.ctypeslib.as_ctypes_type(np.dtype(letter)) for letter in "bilLfd"},
    "c": ctypes.c_char,
    "s": ctypes.c_int,
    "v": None,
    "F": _Complex,
    "D": _DoubleComplex,
}


@cache
def _exports(library):
    first = ctypes.CDLL(str(Path(os.environ["CHECKS_FOLDER"], f"{library}.so"))).first_export
    first.restype = ctypes.POINTER(_Export)
    entries = itertools.takewhile(lambda entry: entry.name, first())
    return {entry.name.decode(): (entry.types, entry.value) for entry in entries}


class Api:
    """One build of CUDA's names. Its functions are attributes, which fail on a bad status."""

    def __init__(self, name, library, by_number=False):
        self.name, self._library, self._by_number = name, library, by_number

    def __getattr__(self, function):
        return partial(self.call, function)

    def has(self, name):
        return name in _exports(self._library)

    def count_parameters(self, function):
        return len(_exports(self._library)[function][0]) // 2 - 1

    def constant(self, name):
        return _exports(self._library)[name][1]

    def call(self, function, *arguments):
        kind, result = self._call(function, arguments)
        assert kind != "s" or result == 0, f"{function} returned {result}"
        USED.add((self.name, function))
        return result

    def status(self, function, *arguments):
        """Return the name of the status that a call gives, less its prefix."""
        _, result = self._call(function, arguments)
        prefix = next(p for p in _STATUSES if function.upper().startswith(p.split("_")[0]))
        names = [n for n in _exports(self._library) if n.startswith(prefix) and _is_status(n)]
        name = next((name for name in names if self.constant(name) == result), str(result))
        USED.add((self.name, name))
        return name.removeprefix(prefix)

    def get(self, function, *arguments, dtype=np.int64):
        """Return what a call writes through its last argument."""
        result = np.zeros(1, np.uint64)
        self.call(function, *arguments, Address(result.ctypes.data))
        return result.view(dtype)[0].item()

    def create(self, function, *arguments):
        """Return the handle that a call writes through its first argument."""
        result = np.zeros(1, np.uint64)
        self.call(function, Address(result.ctypes.data), *arguments)
        return Address(result[0])

    def _call(self, function, arguments):
        types, address = _exports(self._library)[function]
        letters = types.decode()
        result, *kinds = letters[: len(letters) // 2]
        pointees = letters[len(letters) // 2 + 1 :]
        values = [self._value(*each) for each in zip(arguments, kinds, pointees, strict=True)]
        prototype = ctypes.CFUNCTYPE(*(_C_TYPES[kind] for kind in (result, *kinds)))
        answer = prototype(address)(*(_plain(value) for value in values))
        return result, complex(answer.real, answer.imag) if result in "FD" else answer

    def _value(self, argument, kind, pointee):
        if isinstance(argument, str):
            if kind in "bc":
                return argument.encode() if kind == "c" else ord(argument)
            USED.add((self.name, argument))
            if self._by_number and argument in tables.members():
                return tables.members()[argument][1]
            return self.constant(argument)
        if kind in "FD":
            return _C_TYPES[kind](argument.real, argument.imag)
        if kind != "L":
            return float(argument) if kind in "fd" else int(argument)
        if argument is None or isinstance(argument, Address):
            return int(argument or 0)
        if np.isscalar(argument):
            return np.array(argument, pointee if pointee in "ilfdFD" else None)
        assert pointee not in "fdFD" or argument.dtype.char == pointee, "an array of another type"
        return argument


class Address(int):
    """A pointer or a handle, as opposed to a number."""


def _plain(value):
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return getattr(value, "address", value)


_STATUSES = ("CUBLAS_STATUS_", "CUSPARSE_STATUS_", "CUSOLVER_STATUS_", "CURAND_STATUS_", "CUFFT_")


def _is_status(name):
    """CUFFT_ also starts the names of other constants."""
    return not name.startswith("CUFFT_") or name in _FFT_STATUSES


_FFT_STATUSES = {row.cuda for row in tables.rows() if "fftResult" in row.detail.split()[0]}

PLAIN = Api("plain", "plain")
LEGACY = Api("legacy", "legacy")
#: A file that is compiled with USE_ROCM and HIPBUILD_USE_HIPRAND, with names and CUDA's numbers.
PORT = Api("port", "port")
PORT_BY_NUMBER = Api("port-by-number", "port", by_number=True)
