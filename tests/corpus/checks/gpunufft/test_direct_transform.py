"""gpuNUFFT's Python operator, against the matrix of the non-uniform Fourier transform."""

import numpy as np
import pytest
from gpuNUFFT import NUFFTOp

POINTS, COILS, OVERSAMPLING = 300, 3, 2
# Gridding is an approximation, good to about 0.2% here. One lost sample would give about 6%.
ERROR = 0.01


def noise(*shape):
    return (np.random.standard_normal((*shape, 2)) @ [1, 1j]).astype(np.complex64)


class Problem:
    """Images are flat, with x running fastest."""

    def __init__(self, size, coils=1, **options):
        # Without weights, it reads them from a single NaN.
        options.setdefault("density_comp", np.ones(POINTS, np.float32))
        points = np.random.uniform(-0.5, 0.5, (len(size), POINTS)).astype(np.float32)
        self.operator = NUFFTOp(points, size, coils, kernel_width=5, osr=OVERSAMPLING, **options)
        pixels = np.indices(size[::-1])[::-1].reshape(len(size), -1).T - np.array(size) // 2
        cells = len(pixels) * OVERSAMPLING ** len(size)
        self.matrix = np.exp(-2j * np.pi * pixels @ points).T / np.sqrt(cells)
        self.coils, self.pixels = coils, len(pixels)

    def forward(self, images):
        samples = np.zeros((self.coils, POINTS), np.complex64)
        self.operator.op(images, samples)
        return samples

    def adjoint(self, samples, count):
        images = np.zeros((count, self.pixels), np.complex64)
        self.operator.adj_op(samples, images)
        return images


def assert_close(result, expected):
    error = float(np.linalg.norm(result - expected) / np.linalg.norm(expected))
    assert error < ERROR


@pytest.mark.parametrize("balanced", [False, True], ids=["unbalanced", "balanced"])
@pytest.mark.parametrize("coils", [1, COILS])
@pytest.mark.parametrize("size", [(16, 16), (8, 8, 8)], ids=["2d", "3d"])
class TestEachKernel:
    def test_forward(self, size, coils, balanced):
        problem = Problem(size, coils, balance_workload=balanced)
        images = noise(coils, problem.pixels)
        assert_close(problem.forward(images), images @ problem.matrix.T)

    def test_adjoint(self, size, coils, balanced):
        problem = Problem(size, coils, balance_workload=balanced)
        samples = noise(coils, POINTS)
        assert_close(problem.adjoint(samples, coils), samples @ problem.matrix.conj())


def test_sensitivities_and_density():
    maps, density = noise(COILS, 256), np.random.uniform(0.5, 2, POINTS).astype(np.float32)
    problem = Problem((16, 16), COILS, sense_maps=maps, density_comp=density)
    image, samples = noise(1, 256), noise(COILS, POINTS)
    each = (samples * density) @ problem.matrix.conj()
    assert_close(problem.adjoint(samples, 1), (each * maps.conj()).sum(0))
    assert_close(problem.forward(image), (image * maps) @ problem.matrix.T)


def test_spectral_radius():
    """The power method starts from cuRAND's numbers, and normalises with cuBLAS."""
    # Its seed is the time. One heavy sample sets an eigenvalue apart, so that any start converges.
    density = np.ones(POINTS, np.float32)
    density[0] = 20
    problem = Problem((16, 16), density_comp=density)
    expected = np.linalg.norm(np.sqrt(density)[:, None] * problem.matrix, 2) ** 2
    assert_close(problem.operator.get_spectral_radius(max_iter=30), expected)
