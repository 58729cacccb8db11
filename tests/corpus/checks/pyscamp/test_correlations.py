"""pyscamp's profiles, against the whole correlation matrix.

Its own tests use only double precision.
"""

import numpy as np
import pyscamp
import pytest

# A block takes its fast path only where it has more than 2,248 columns and 200 rows before it.
LENGTH, WINDOW = 2560, 32
ERRORS = {"double": 1e-6, "mixed": 1e-4, "single": 1e-4}
ON_THE_GPU = {"gpus": [0], "pearson": True}


def windows(series):
    rows = np.lib.stride_tricks.sliding_window_view(series, WINDOW)
    rows = rows - rows.mean(1, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture(params=["selfjoin", "abjoin"])
def join(request):
    """Return a function that joins, and the correlations that it may choose among."""
    series = np.random.standard_normal((2 if request.param == "abjoin" else 1, LENGTH))
    matrix = windows(series[0]) @ windows(series[-1]).T
    if request.param == "selfjoin":
        matrix[abs(np.subtract(*np.indices(matrix.shape))) < WINDOW / 4] = -1

    def call(kind, *arguments, **options):
        function = getattr(pyscamp, request.param + kind)
        return function(*series, WINDOW, *arguments, **ON_THE_GPU, **options)

    return call, matrix


@pytest.mark.parametrize("precision", ERRORS)
def test_nearest_neighbours(join, precision):
    call, matrix = join
    best, where = call("", precision=precision)
    for result in (best, matrix[np.arange(len(matrix)), where]):
        np.testing.assert_allclose(result, matrix.max(1), rtol=0, atol=ERRORS[precision])


@pytest.mark.parametrize("precision", ERRORS)
def test_sums(join, precision):
    call, matrix = join
    sums, error = call("_sum", threshold=0.4, precision=precision), ERRORS[precision]
    # A correlation within the error of the threshold may be counted or not.
    least = (matrix - error).sum(1, where=matrix > 0.4 + error)
    most = (matrix + error).sum(1, where=matrix > 0.4 - error)
    assert least.mean() > 1
    np.testing.assert_array_equal(np.clip(sums, least, most), sums)


def test_lists_of_neighbours(join):
    """The lists are approximate, but each must start with the nearest neighbour."""
    call, matrix = join
    found = call("_knn", 3, threshold=0.55)
    columns, rows, values = map(np.array, zip(*found, strict=True))
    np.testing.assert_allclose(values, matrix[columns, rows], rtol=0, atol=1e-6)
    listed, firsts = np.unique(columns, return_index=True)
    np.testing.assert_array_equal(listed, np.flatnonzero(matrix.max(1) > 0.55))
    np.testing.assert_array_equal(rows[firsts], matrix.argmax(1)[listed])


def test_series_of_different_lengths():
    long, short = np.random.standard_normal(600), np.random.standard_normal(400)
    best, _ = pyscamp.abjoin(long, short, WINDOW, **ON_THE_GPU)
    np.testing.assert_allclose(best, (windows(long) @ windows(short).T).max(1), rtol=0, atol=1e-6)
