"""cuBLAS's handles, statuses and copies."""

import numpy as np
import pytest
from arrays import FILLER, Matrix, Vector, allocate, assert_close, blank, random
from calls import LEGACY, Address
from calls import PLAIN as cu

N = 100


def test_without_handles_from_start_to_end(stream):
    LEGACY.cublasInit()
    x, address = random("f", N).astype("f"), np.zeros(1, "L")
    LEGACY.cublasAlloc(N, 4, address)
    on_device = Address(address[0])
    cu.cublasSetVector(N, 4, x, 1, on_device, 1)
    LEGACY.cublasSetKernelStream(stream)
    assert_close(LEGACY.cublasSdot(N, on_device, 1, on_device, 1), x @ x, "f")
    LEGACY.cublasSetKernelStream(None)
    LEGACY.cublasFree(on_device)
    assert LEGACY.status("cublasAlloc", 0, 4, address) == "INVALID_VALUE"
    assert LEGACY.get("cublasGetVersion") == cu.constant("CUBLAS_VERSION")
    LEGACY.cublasShutdown()


@pytest.mark.parametrize("letters", ["XNN", "UXN", "UNX", "\0NN"])
def test_without_handles_an_error_is_kept_until_it_is_read(letters):
    a, x = Matrix(np.eye(4), "f"), Vector(np.ones(4), "f", 1)
    LEGACY.cublasStrmv(*letters, 4, *a.given, *x.given)
    assert [LEGACY.status("cublasGetError") for _ in range(2)] == ["INVALID_VALUE", "SUCCESS"]
    LEGACY.cublasStrmv(*letters, 4, *a.given, *x.given)
    LEGACY.cublasStrmv(*"UNN", 4, *a.given, *x.given)
    assert LEGACY.status("cublasGetError") == "INVALID_VALUE"


@pytest.mark.no_kernel
@pytest.mark.parametrize("waits", [True, False])
def test_copies_with_gaps(waits, stream):
    suffix, rest = ("", ()) if waits else ("Async", (stream,))
    a = random("d", 7, 9)
    da, dx = Matrix(np.zeros((5, 7)), "d"), Vector(np.zeros(7), "d", 2)
    cu.call(f"cublasSetMatrix{suffix}", 5, 7, 8, a, 9, *da.given, *rest)
    cu.call(f"cublasSetVector{suffix}", 7, 8, a, 9, *dx.given, *rest)
    assert np.array_equal(da.get(), a.T[:5]) and np.array_equal(dx.get(), a[:, 0])
    back = np.zeros((7, 9))
    cu.call(f"cublasGetMatrix{suffix}", 5, 7, 8, *da.given, back, 9, *rest)
    cu.call(f"cublasGetVector{suffix}", 7, 8, *dx.given, back[0, 8:], 9, *rest)
    cu.cudaDeviceSynchronize()
    assert np.array_equal(back, np.c_[a[:, :5], np.zeros((7, 3)), a[:, 0]])


@pytest.mark.no_kernel
def test_a_new_handles_settings(stream):
    handle = cu.create("cublasCreate")
    getters = "cublasGetStream", "cublasGetPointerMode", "cublasGetAtomicsMode"
    assert [cu.get(getter, handle) for getter in getters] == [0, 0, 0]
    cu.cublasSetStream(handle, stream)
    cu.cublasSetAtomicsMode(handle, "CUBLAS_ATOMICS_ALLOWED")
    assert [cu.get(getter, handle) for getter in getters] == [stream, 0, 1]
    cu.cublasDestroy_v2(handle)


def check_what_needs_a_workspace(handle):
    a, b = np.tril(random("f", 140, 140)) / 16 + np.eye(140), random("f", 140, 3)
    db = Matrix(b, "f")
    choices = "CUBLAS_SIDE_LEFT", "CUBLAS_FILL_MODE_LOWER", "CUBLAS_OP_N", "CUBLAS_DIAG_NON_UNIT"
    cu.cublasStrsm(handle, *choices, 140, 3, 1, *Matrix(a, "f").given, *db.given)
    assert_close(db, np.linalg.solve(a, b))
    x, norm = random("f", 20_000), np.zeros(1, "f")
    cu.cublasSnrm2(handle, len(x), *Vector(x, "f", 1).given, norm)
    assert_close(norm[0], np.linalg.norm(x), "f")


@pytest.mark.parametrize("size", [0, 256, 1 << 20])
def test_any_workspace_will_do(size):
    handle = cu.create("cublasCreate")
    cu.cublasSetWorkspace(handle, allocate(size), size)
    check_what_needs_a_workspace(handle)
    cu.cublasDestroy(handle)


def test_setting_the_stream_gives_the_workspace_back(stream):
    handle, workspace = cu.create("cublasCreate"), blank("b", 32 << 20)
    cu.cublasSetWorkspace(handle, workspace, 32 << 20)
    cu.cublasSetStream(handle, stream)
    check_what_needs_a_workspace(handle)
    assert (workspace.get() == FILLER).all()
    cu.cublasDestroy(handle)


@pytest.mark.no_kernel
def test_statuses(api, blas):
    a, x = Matrix(np.eye(4), "f"), Vector(np.ones(4), "f", 1)
    # A port compares with ROCm's statuses, of which there are more.
    is_port = api is not cu

    def trmv(handle=blas, fill="CUBLAS_FILL_MODE_LOWER", op="CUBLAS_OP_N", n=4, leading=8, step=1):
        choices = fill, op, "CUBLAS_DIAG_UNIT"
        return api.status("cublasStrmv", handle, *choices, n, a, leading, x, step)

    assert trmv(n=0) == "SUCCESS"
    assert trmv(n=-1) == trmv(leading=3) == trmv(step=0) == "INVALID_VALUE"
    assert trmv(fill="CUBLAS_FILL_MODE_FULL") == "INVALID_VALUE"
    assert trmv(handle=None) == "NOT_INITIALIZED"
    assert is_port or trmv(op=7) == "INVALID_VALUE"
    types = a, "CUDA_R_64F", 8, a, "CUDA_R_16F", 8, 1.0, a, "CUDA_R_32F", 8
    start = blas, "CUBLAS_OP_N", "CUBLAS_OP_N", 2, 2, 2, 1.0
    status = api.status("cublasGemmEx", *start, *types, "CUBLAS_COMPUTE_32F", "CUBLAS_GEMM_DEFAULT")
    assert status == "NOT_SUPPORTED"


@pytest.mark.no_kernel
def test_empty_vectors(blas):
    x = Vector(np.ones(4), "f", 1)
    for n, step in (0, 1), (-1, 1), (4, 0), (4, -1):
        for name, dtype in ("Isamax", "i"), ("Sasum", "f"):
            result = np.full(1, 9, dtype)
            cu.call(f"cublas{name}", blas, n, x, step, result)
            assert result == 0, (name, n, step)


@pytest.mark.no_kernel
@pytest.mark.amd_only
def test_hints_are_ignored(blas):
    cu.cublasSetSmCountTarget(blas, 4)
    count = np.full(1, 9, "i")
    cu.cublasGetSmCountTarget(blas, count)
    assert count == 0


@pytest.mark.no_kernel
@pytest.mark.amd_only
def test_a_call_without_a_counterpart_is_not_supported(blas):
    status = cu.status("cublasStpttr", blas, "CUBLAS_FILL_MODE_LOWER", 0, None, None, 1)
    assert status == "NOT_SUPPORTED"
