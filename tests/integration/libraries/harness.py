"""The checks' fixtures, and the rule that a check must launch a kernel."""

import os
from pathlib import Path

import arrays
import pytest
from calls import ON_NVIDIA, PLAIN, PORT, PORT_BY_NUMBER


def known(reason):
    """Mark a check that ROCm's library must fail. docs/compatibility/api.md lists them."""
    return pytest.mark.xfail(not ON_NVIDIA, reason=reason, raises=AssertionError)


def _launched():
    trace = Path(os.environ["HIPBUILD_SIMULATOR_TRACE"])
    return trace.stat().st_size if trace.exists() else 0


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if ON_NVIDIA and item.get_closest_marker("amd_only"):
        pytest.skip("needs hipbuild")
    arrays.reset()
    if ON_NVIDIA or item.get_closest_marker("no_kernel"):
        return (yield)
    before = _launched()
    result = yield
    assert _launched() > before, "no kernel was launched"
    return result


@pytest.fixture(
    params=[PLAIN] if ON_NVIDIA else [PLAIN, PORT, PORT_BY_NUMBER], ids=lambda a: a.name
)
def api(request):
    """Each way to spell an enum. `test_numbers` shows that plain names are CUDA's numbers."""
    return request.param


def _handle(library):
    @pytest.fixture(scope="session")
    def fixture():
        handle = PLAIN.create(f"{library}Create")
        yield handle
        PLAIN.call(f"{library}Destroy", handle)

    return fixture


blas, sparse, solver = _handle("cublas"), _handle("cusparse"), _handle("cusolverDn")


@pytest.fixture
def stream():
    created = PLAIN.create("cudaStreamCreate")
    yield created
    PLAIN.cudaStreamDestroy(created)


@pytest.fixture
def routine(request, blas):
    """See routines.py."""
    request.param.handle = blas
    return request.param
