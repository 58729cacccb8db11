"""What pycudwt's own tests do not reach, against PyWavelets and NumPy."""

import numpy as np
import pytest
import pywt
from pycudwt import Wavelets

LEVELS = 2


def noise(*shape):
    return np.random.standard_normal(shape or (64, 96)).astype(np.float32)


def flat(coefficients):
    return np.concatenate([np.ravel(level) for level in coefficients])


def expected_of(image, name="db2"):
    """pycudwt lists the details from fine to coarse."""
    approximation, *details = pywt.wavedec2(image.astype(float), name, "periodization", LEVELS)
    return [approximation, *map(np.array, reversed(details))]


def transformed(image, name="db2", **options):
    transform = Wavelets(image, name, LEVELS, **options)
    transform.forward()
    return transform


def assert_close(result, expected):
    np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", ["haar", "db2", "sym4"])
@pytest.mark.parametrize("shape", [(64, 96), (67, 93)], ids=str)
def test_separable(name, shape):
    image = noise(*shape)
    transform = transformed(image, name)
    assert_close(flat(transform.coeffs), flat(expected_of(image, name)))
    transform.set_image(np.zeros_like(image))
    transform.inverse()
    assert_close(transform.image, image)


@pytest.mark.parametrize("name", ["db2", "sym4"])
@pytest.mark.parametrize("stationary", [False, True])
def test_non_separable(name, stationary):
    image = noise()
    transform = transformed(image, name, do_separable=0, do_swt=stationary)
    approximation, *details = expected_of(image, name)
    if stationary:
        approximation, *details = pywt.swt2(image.astype(float), name, LEVELS, trim_approx=True)
        details.reverse()
    # These kernels put the vertical details first.
    expected = [approximation, *([v, h, d] for h, v, d in details)]
    assert_close(flat(transform.coeffs), flat(expected))
    transform.set_image(np.zeros_like(image))
    transform.inverse()
    assert_close(transform.image, image)


def test_cycle_spinning():
    image = noise()
    transform = transformed(image, do_cycle_spinning=1)
    shifted = transform.image
    (shift,) = np.argwhere(shifted == image[0, 0])
    assert shift.any()
    np.testing.assert_array_equal(shifted, np.roll(image, shift, (0, 1)))
    assert_close(flat(transform.coeffs), flat(expected_of(shifted)))
    transform.inverse()
    assert_close(transform.image, image)


@pytest.mark.parametrize("mode", ["soft", "hard"])
def test_threshold(mode):
    image = noise()
    transform = transformed(image)
    getattr(transform, f"{mode}_threshold")(0.7, do_threshold_appcoeffs=1)
    assert_close(flat(transform.coeffs), pywt.threshold(flat(expected_of(image)), 0.7, mode))


def test_shrink():
    image = noise()
    transform = transformed(image)
    transform.shrink(0.5)
    assert_close(flat(transform.coeffs), flat(expected_of(image)) / 1.5)


def test_norms():
    image = noise()
    transform, expected = transformed(image), flat(expected_of(image))
    assert_close(transform.norm1(), np.abs(expected).sum())
    assert_close(transform.norm2sq(), expected @ expected)


def test_sum():
    first, second = noise(), noise()
    transform = transformed(first)
    transform.add_wavelet(transformed(second), -2.5)
    assert_close(flat(transform.coeffs), flat(expected_of(first - 2.5 * second)))
