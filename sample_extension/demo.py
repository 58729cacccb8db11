"""Compare each ufunc with NumPy's own. The exit status is 1 if any differs."""

import sys

import gpu_ufuncs
import numpy as np

random = np.random.default_rng(0)
failures = 0
for dtype, tolerance in ((np.float32, 1e-5), (np.float64, 1e-13)):
    matrix = random.normal(size=(9, 1031)).astype(dtype)
    row = random.normal(size=1031).astype(dtype)
    for name, result, expected in (
        ("hypot", gpu_ufuncs.hypot(matrix, row), np.hypot(matrix, row)),
        ("logaddexp", gpu_ufuncs.logaddexp(matrix.T, row[:9]), np.logaddexp(matrix.T, row[:9])),
        ("row_sum", gpu_ufuncs.row_sum(matrix), matrix.sum(axis=-1)),
    ):
        error = np.abs(result - expected).max() / np.abs(expected).max()
        good = result.dtype == dtype and result.shape == expected.shape and error < tolerance
        failures += not good
        verdict = "matches NumPy" if good else "DIFFERS from NumPy"
        print(f"{name:<10} {dtype.__name__} {result.shape!s:<10} {verdict} (error {error:.0e})")
sys.exit(failures > 0)
