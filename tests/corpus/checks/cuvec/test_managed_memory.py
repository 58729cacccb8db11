"""cuvec's three bindings and their example kernels, against NumPy."""

from importlib import import_module

import numpy as np
import pytest


@pytest.fixture(params=["cpython", "pybind11", "swig"])
def binding(request):
    return request.param


@pytest.fixture
def cu(binding):
    return import_module(f"cuvec.{binding}")


@pytest.fixture
def increment(binding, cu):
    kernel = import_module(f"cuvec.example_{binding}").increment2d_f

    def call(source, *output):
        result = kernel(source.cuvec, *(array.cuvec for array in output))
        return output[0] if output else cu.asarray(result)

    return call


@pytest.mark.parametrize("shape", [(1, 1), (32, 32), (70, 133)], ids=str)
def test_a_kernel_fills_a_new_array(cu, increment, shape):
    values = np.random.random(shape).astype(np.float32)
    np.testing.assert_array_equal(increment(cu.asarray(values)), values + 1)


def test_the_host_and_kernels_take_turns(cu, increment):
    expected = np.random.random((70, 133)).astype(np.float32)
    array = cu.asarray(expected)
    for row in range(3):
        increment(array, array)
        expected += 1
        array[row] *= 2
        expected[row] *= 2
    np.testing.assert_array_equal(array, expected)


@pytest.mark.parametrize("code", "bBhHiIqQefd")
def test_an_array_of_each_type(cu, code):
    values = np.arange(105).reshape(3, 5, 7).astype(code)
    np.testing.assert_array_equal(cu.zeros(values.shape, code), 0 * values, strict=True)
    np.testing.assert_array_equal(cu.copy(values), values, strict=True)
