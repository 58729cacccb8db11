"""Runs one check on every BLAS function of a family, with a handle or without."""

import re

import numpy as np
import pytest
import tables
from arrays import LETTERS
from calls import LEGACY, ON_NVIDIA, PLAIN, PORT, PORT_BY_NUMBER

_NAMES = {
    "op": {"N": "CUBLAS_OP_N", "T": "CUBLAS_OP_T", "C": "CUBLAS_OP_C"},
    "fill": {"L": "CUBLAS_FILL_MODE_LOWER", "U": "CUBLAS_FILL_MODE_UPPER"},
    "side": {"L": "CUBLAS_SIDE_LEFT", "R": "CUBLAS_SIDE_RIGHT"},
    "diag": {"N": "CUBLAS_DIAG_NON_UNIT", "U": "CUBLAS_DIAG_UNIT"},
}


class Routine:
    def __init__(self, api, name, letter, handle=None):
        self.api, self.name, self.handle = api, name, handle
        self.dtype = LETTERS[letter.upper()]
        self.real = self.dtype.lower()
        self.is_complex = self.dtype in "FD"
        self.alpha = 0.75 - 0.5j if self.is_complex else 0.75
        self.beta = -1.25 + 0.25j if self.is_complex else -1.25

    def __call__(self, *arguments, returns=None):
        if self.api is LEGACY:
            result = LEGACY.call(self.name, *arguments)
            LEGACY.cublasGetError()
            return result
        if not returns:
            return self.api.call(self.name, self.handle, *arguments)
        result = np.zeros(1, "l" if returns == "i" else returns)
        self.api.call(self.name, self.handle, *arguments, result)
        return result[0]

    def choices(self, **letters):
        """Spell BLAS's letters as this interface does. cublas.h takes them in either case."""
        if self.api is LEGACY:
            return [each.lower() if self.real == "d" else each for each in letters.values()]
        return [_NAMES[kind.rstrip("_")][letter] for kind, letter in letters.items()]


def routines(pattern, enums=False):
    """Parametrize `routine` by the names that match. The first group that does is the type.

    CI has those that do more than convert enums. With `enums`, it also has one in every `Api`.
    """
    found = []
    for api, rows in ((LEGACY, tables.rows(tables.LEGACY)), (PLAIN, tables.rows())):
        for row in rows:
            match = re.fullmatch(f"cublas(?:{pattern})(?:_v2)?(?:_64)?", row.cuda)
            if not match or not tables.is_function(row):
                continue
            letter = next(group for group in match.groups() if group)
            is_sample = enums and api is PLAIN and letter == "C" and "_" not in row.cuda
            # One helper adjusts all four types.
            is_like_another = row.treatment == "convert" or (
                row.treatment == "adjust" and letter != "D"
            )
            marks = [pytest.mark.slow] if is_like_another and not is_sample else []
            for each in (api, PORT, PORT_BY_NUMBER) if is_sample and not ON_NVIDIA else (api,):
                routine = Routine(each, row.cuda, letter)
                found.append(pytest.param(routine, marks=marks, id=f"{each.name}-{row.cuda}"))
    assert found, pattern
    return pytest.mark.parametrize("routine", found, indirect=True)
