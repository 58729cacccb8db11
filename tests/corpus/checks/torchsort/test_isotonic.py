"""torchsort over several warps, against projections worked out with SciPy's isotonic regression."""

import numpy as np
import pytest
import torch
import torchsort
from scipy.optimize import isotonic_regression

ROWS, LENGTH = 150, 12
RANKS = np.arange(LENGTH, 0.0, -1)
regularizations = pytest.mark.parametrize("regularization", ["l2", "kl"])
functions = pytest.mark.parametrize("name", ["soft_rank", "soft_sort"])


def fit(values, corner, regularization):
    """Return the decreasing fit that a projection onto a permutahedron subtracts."""
    if regularization == "l2":
        return isotonic_regression(values - corner, increasing=False).x
    # A pool's value is the ratio of its sums of exponentials, which is a weighted mean.
    ratios, weights = np.exp(values - corner), np.exp(corner)
    return np.log(isotonic_regression(ratios, weights=weights, increasing=False).x)


def soft_rank(row, regularization, strength):
    order = np.argsort(-row)
    values, corner = row[order] / strength, RANKS if regularization == "l2" else np.log(RANKS)
    ranks = (values - fit(values, corner, regularization))[np.argsort(order)]
    return ranks if regularization == "l2" else np.exp(ranks)


def soft_sort(row, regularization, strength):
    return fit(RANKS / strength, -np.sort(row), regularization) - RANKS / strength


def reference(name, rows, *options):
    return torch.tensor(np.array([globals()[name](row, *options) for row in rows.numpy()]))


def check_gradients(name, rows, *options):
    weights, step = torch.randn_like(rows), 1e-7 * torch.randn_like(rows)
    on_gpu = rows.cuda().requires_grad_()
    getattr(torchsort, name)(on_gpu, *options).backward(weights.cuda())
    change = reference(name, rows + step, *options) - reference(name, rows - step, *options)
    slopes = (on_gpu.grad.cpu() * step).sum(1), (weights * change).sum(1) / 2
    torch.testing.assert_close(*slopes, rtol=1e-4, atol=1e-11)


@functions
@regularizations
@pytest.mark.parametrize("dtype", [torch.float, torch.double], ids=str)
def test_values(name, regularization, dtype):
    rows = 3 * torch.randn(ROWS, LENGTH, dtype=dtype)
    result = getattr(torchsort, name)(rows.cuda(), regularization, 1.0)
    expected = reference(name, rows.double(), regularization, 1.0)
    torch.testing.assert_close(result.cpu(), expected.to(dtype))


@functions
@regularizations
def test_gradients(name, regularization):
    check_gradients(name, 3 * torch.randn(ROWS, LENGTH).double(), regularization, 1.0)


@regularizations
def test_gradients_when_nothing_is_pooled(regularization):
    check_gradients("soft_sort", torch.rand(ROWS, LENGTH).double(), regularization, 0.1)
