"""cuSOLVER's dense functions, each with the workspace that it asks for."""

import numpy as np
import pytest
import scipy.linalg
from arrays import LETTERS, Device, Matrix, adjoint, allocate, assert_close, blank, operated, random
from calls import ON_NVIDIA
from calls import PLAIN as cu
from harness import known

M, N = 20, 12  # Enough for rocSOLVER's Jacobi kernel to have several waves of 32.
slow = pytest.mark.slow
FILLS = {"L": "CUBLAS_FILL_MODE_LOWER", "U": "CUBLAS_FILL_MODE_UPPER"}
VECTORS, VALUES = "CUSOLVER_EIG_MODE_VECTOR", "CUSOLVER_EIG_MODE_NOVECTOR"


class Solver:
    """Calls the functions of one type, by their names for real numbers."""

    def __init__(self, handle, letter, api=cu):
        self.handle, self.letter, self.api = handle, letter, api
        self.dtype = LETTERS[letter]
        self.real = self.dtype.lower()
        self.adjoint = "CUBLAS_OP_C" if letter in "CZ" else "CUBLAS_OP_T"

    def name(self, stem):
        if self.letter in "CZ" and stem != "sytrf":
            stem = {"sy": "he", "or": "un"}.get(stem[:2], stem[:2]) + stem[2:]
        return f"cusolverDn{self.letter}{stem}"

    def workspace(self, stem, *arguments, after=()):
        size = np.zeros(1, "i")
        self.api.call(self.name(stem) + "_bufferSize", self.handle, *arguments, size, *after)
        return allocate(int(size[0]) * np.dtype(self.dtype).itemsize), size[0]

    def call(self, stem, *arguments, after=(), count=1):
        """Return `info`, which follows the arguments."""
        info = blank("i", count)
        self.api.call(self.name(stem), self.handle, *arguments, info, *after)
        return info.get().tolist()

    def run(self, stem, *arguments, after=(), count=1):
        """For a function that has the same arguments as its query. It must succeed."""
        work = self.workspace(stem, *arguments, after=after)
        assert self.call(stem, *arguments, *work, after=after, count=count) == [0] * count

    def positive(self, *batch):
        a = random(self.dtype, *batch, N, N)
        return a @ adjoint(a) / N + np.eye(N)

    def half(self, fill, a):
        """One triangle, with other numbers in the rest."""
        inside = np.tri(N, dtype=bool) if fill == "L" else np.tri(N, dtype=bool).T
        return Matrix(np.where(inside, a, 9), self.dtype)


@pytest.fixture(params=["D", *(pytest.param(letter, marks=slow) for letter in "SCZ")])
def dn(request, solver):
    return Solver(solver, request.param)


def assert_eigenvectors(dn, a, values, vectors):
    assert_close(a @ vectors, vectors * values[..., None, :], dn.dtype)
    assert_close(np.linalg.norm(vectors, axis=-2), np.ones(values.shape), dn.dtype)


@pytest.mark.parametrize("fill", "LU")
def test_cholesky(fill, api, dn):
    dn.api = api
    a, b = dn.positive(), random(dn.dtype, N, 3)
    da, db = dn.half(fill, a), Matrix(b, dn.dtype)
    dn.run("potrf", FILLS[fill], N, *da.given)
    assert_close(da, dn.half(fill, scipy.linalg.cholesky(a, lower=fill == "L")).get())
    assert dn.call("potrs", FILLS[fill], N, 3, *da.given, *db.given) == [0]
    assert_close(db, np.linalg.solve(a, b))
    dn.run("potri", FILLS[fill], N, *da.given)
    assert_close(da, dn.half(fill, np.linalg.inv(a)).get())


def test_info_names_the_minor_that_is_not_positive(dn):
    a = dn.positive(2)
    a[1, 4, 4] = -1
    arguments = FILLS["L"], N, *Matrix(a[1], dn.dtype).given
    assert dn.call("potrf", *arguments, *dn.workspace("potrf", *arguments)) == [5]
    da, b = Matrix(a, dn.dtype), random(dn.dtype, 1, N, 1)
    factors, db = (da.pointers(), da.leading), Matrix(b, dn.dtype)
    assert dn.call("potrfBatched", FILLS["L"], N, *factors, after=[2], count=2) == [0, 5]
    operands = *factors, db.pointers(), db.leading
    assert dn.call("potrsBatched", FILLS["L"], N, 1, *operands, after=[1]) == [0]
    assert_close(db, np.linalg.solve(a[:1], b))


def test_lu(dn):
    a, b = random(dn.dtype, N, N) + 4 * np.eye(N)[::-1], random(dn.dtype, N, 3)
    da, pivots = Matrix(a, dn.dtype), blank("i", N)
    work, _ = dn.workspace("getrf", N, N, *da.given)
    assert dn.call("getrf", N, N, *da.given, work, pivots) == [0]
    factors, rows = scipy.linalg.lu_factor(a)
    assert_close(da, factors)
    assert np.array_equal(pivots.get(), rows + 1)
    for op in "NTC":
        db = Matrix(b, dn.dtype)
        assert dn.call("getrs", f"CUBLAS_OP_{op}", N, 3, *da.given, pivots, *db.given) == [0]
        assert_close(db, np.linalg.solve(operated(op, a), b))
    a[:, 6] = 0
    assert dn.call("getrf", N, N, *Matrix(a, dn.dtype).given, work, pivots) == [7]


def test_lu_without_pivots(dn):
    a, b = dn.positive(), random(dn.dtype, N, 3)
    da, db = Matrix(a, dn.dtype), Matrix(b, dn.dtype)
    work, _ = dn.workspace("getrf", N, N, *da.given)
    assert dn.call("getrf", N, N, *da.given, work, None) == [0]
    assert_close((np.tril(da.get(), -1) + np.eye(N)) @ np.triu(da.get()), a, dn.dtype)
    assert dn.call("getrs", "CUBLAS_OP_N", N, 3, *da.given, None, *db.given) == [0]
    assert_close(db, np.linalg.solve(a, b))


def test_a_workspace_is_not_kept(dn):
    a, b = dn.positive(), random(dn.dtype, N, 3)
    da, db = dn.half("L", a), Matrix(b, dn.dtype)
    _, size = dn.workspace("potrf", FILLS["L"], N, *da.given)
    work = cu.create("cudaMalloc", int(size) * 16)
    assert dn.call("potrf", FILLS["L"], N, *da.given, work, size) == [0]
    cu.cudaFree(work)
    assert dn.call("potrs", FILLS["L"], N, 3, *da.given, *db.given) == [0]
    assert_close(db, np.linalg.solve(a, b))


def test_qr(dn):
    a, c = random(dn.dtype, 2, M, N)
    da, dc, scales = Matrix(a, dn.dtype), Matrix(c, dn.dtype), blank(dn.dtype, N)
    work = dn.workspace("geqrf", M, N, *da.given)
    assert dn.call("geqrf", M, N, *da.given, scales, *work) == [0]
    q, r = scipy.linalg.qr(a)
    assert_close(np.triu(da.get()), r, dn.dtype)
    dn.run("ormqr", "CUBLAS_SIDE_LEFT", dn.adjoint, M, N, N, *da.given, scales, *dc.given)
    assert_close(dc, adjoint(q) @ c)
    dn.run("orgqr", M, N, N, *da.given, scales)
    assert_close(da, q[:, :N])


@pytest.mark.parametrize(("mode", "fill"), [(VECTORS, "L"), (VALUES, "U")])
def test_eigenvalues(mode, fill, api, dn):
    dn.api, a = api, dn.positive()
    da, values = dn.half(fill, a), blank(dn.real, N)
    dn.run("syevd", mode, FILLS[fill], N, *da.given, values)
    assert_close(values, np.linalg.eigvalsh(a))
    if mode == VECTORS:
        assert_eigenvectors(dn, a, values.get(), da.get())


@pytest.mark.parametrize("kind", ["ALL", "I", "V"])
def test_some_eigenvalues(kind, api, dn):
    dn.api, a = api, dn.positive()
    every = np.linalg.eigvalsh(a)
    limits = every[1:3].mean(), every[6:8].mean(), 2, 5
    wanted = {"ALL": every, "I": every[1:5], "V": every[2:7]}[kind]
    da, values, found = dn.half("L", a), blank(dn.real, N), np.zeros(1, "i")
    choices = VECTORS, f"CUSOLVER_EIG_RANGE_{kind}", FILLS["L"]
    dn.run("syevdx", *choices, N, *da.given, *limits, found, values)
    assert_close(values.get()[: found[0]], wanted, dn.real)
    assert_eigenvectors(dn, a, wanted, da.get()[:, : found[0]])


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_generalised_eigenvalues(kind, api, dn):
    dn.api, (a, b) = api, dn.positive(2)
    da, db, values = dn.half("L", a), dn.half("L", b), blank(dn.real, N)
    choices = f"CUSOLVER_EIG_TYPE_{kind}", VECTORS, FILLS["L"]
    dn.run("sygvd", *choices, N, *da.given, *db.given, values)
    wanted = scipy.linalg.eigvalsh(a, b, type=kind)
    assert_close(values, wanted)
    product = {1: np.linalg.solve(b, a), 2: a @ b, 3: b @ a}[kind]
    assert_close(product @ da.get(), da.get() * wanted, dn.dtype)


@slow
@pytest.mark.parametrize("batch", [(), (60,)], ids=str)
def test_eigenvalues_by_jacobi(batch, dn):
    a, settings = dn.positive(*batch), cu.create("cusolverDnCreateSyevjInfo")
    da, values = dn.half("U", a), blank(dn.real, *batch, N)
    stem, count = ("syevjBatched", *batch) if batch else ("syevj", 1)
    dn.run(stem, VECTORS, FILLS["U"], N, *da.given, values, after=(settings, *batch), count=count)
    assert_close(values, np.linalg.eigvalsh(a))
    assert_eigenvectors(dn, a, values.get(), da.get())
    if not batch:
        assert 1 < cu.get("cusolverDnXsyevjGetSweeps", dn.handle, settings) < 20
        assert 0 <= cu.get("cusolverDnXsyevjGetResidual", dn.handle, settings, dtype="d") < 1e-3
    cu.cusolverDnDestroySyevjInfo(settings)


def test_jacobi_succeeds_only_if_it_converged(dn):
    settings, a, values = cu.create("cusolverDnCreateSyevjInfo"), dn.positive(), blank(dn.real, N)
    cu.cusolverDnXsyevjSetMaxSweeps(settings, 1)
    arguments = VECTORS, FILLS["U"], N, *dn.half("U", a).given, values
    work = dn.workspace("syevj", *arguments, after=[settings])
    if dn.call("syevj", *arguments, *work, after=[settings]) != [N + 1]:
        assert_close(values, np.linalg.eigvalsh(a))


@pytest.mark.parametrize("jobs", ["AA", *(pytest.param(j, marks=slow) for j in ("SS", "NN", "OS"))])
def test_singular_values(jobs, dn):
    a = random(dn.dtype, M, N)
    da, values = Matrix(a, dn.dtype), blank(dn.real, N)
    u, vt = Matrix(np.zeros((M, M)), dn.dtype), Matrix(np.zeros((N, N)), dn.dtype)
    work = dn.workspace("gesvd", M, N)
    assert dn.call("gesvd", *jobs, M, N, *da.given, values, *u.given, *vt.given, *work, None) == [0]
    assert_close(values, scipy.linalg.svdvals(a))
    if jobs != "NN":
        left = (da if jobs == "OS" else u).get()[:, :N]
        assert_close(left * values.get() @ vt.get(), a, dn.dtype)


@slow
@pytest.mark.parametrize(("m", "n", "economy"), [(M, N, 0), (M, N, 1), (N, M, 0), (N, M, 1)])
def test_singular_values_by_jacobi(m, n, economy, dn):
    a, settings = random(dn.dtype, m, n), cu.create("cusolverDnCreateGesvdjInfo")
    u, v = (Matrix(np.zeros((size, N if economy else size)), dn.dtype) for size in (m, n))
    values = blank(dn.real, N)
    arguments = *Matrix(a, dn.dtype).given, values, *u.given, *v.given
    dn.run("gesvdj", VECTORS, economy, m, n, *arguments, after=[settings])
    assert_close(values, scipy.linalg.svdvals(a))
    assert_close(u.get()[:, :N] * values.get() @ adjoint(v.get()[:, :N]), a, dn.dtype)
    cu.cusolverDnDestroyGesvdjInfo(settings)


@slow
@known("rocSOLVER squares the matrix")
def test_small_singular_values_by_jacobi(solver):
    dn = Solver(solver, "D")
    left, right = (np.linalg.qr(each)[0] for each in random(dn.dtype, 2, N, N))
    wanted = np.geomspace(1, 1e-15, N)
    u, v = (Matrix(np.zeros((N, N)), dn.dtype) for _ in range(2))
    values, settings = blank(dn.real, N), cu.create("cusolverDnCreateGesvdjInfo")
    arguments = *Matrix(left * wanted @ right, dn.dtype).given, values, *u.given, *v.given
    dn.run("gesvdj", VECTORS, 0, N, N, *arguments, after=[settings])
    assert_close(values, wanted)


@pytest.mark.parametrize(
    "stem", [pytest.param("gesvdjBatched", marks=slow), "gesvdaStridedBatched"]
)
def test_many_singular_values(stem, dn):
    a, values = random(dn.dtype, 2, M, N), blank(dn.real, 2, N)
    da, u, v = (Matrix(each, dn.dtype) for each in (a, np.zeros((2, M, M)), np.zeros((2, N, N))))
    if stem == "gesvdjBatched":
        after = cu.create("cusolverDnCreateGesvdjInfo"), 2
        dn.run(stem, VECTORS, M, N, *da.given, values, *u.given, *v.given, after=after, count=2)
    else:
        outputs = values, N, *u.given, u.stride, *v.given, v.stride
        arguments = VECTORS, N, M, N, *da.given, da.stride, *outputs
        work, residuals = dn.workspace(stem, *arguments, after=[2]), np.full(2, 9.0)
        assert dn.call(stem, *arguments, *work, after=(residuals, 2), count=2) == [0, 0]
        assert all(residuals < 1e-3 if ON_NVIDIA else np.isnan(residuals))
    assert_close(values, np.linalg.svd(a, compute_uv=False))
    assert_close(u.get()[..., :N] * values.get()[:, None] @ adjoint(v.get()), a, dn.dtype)


@slow
@pytest.mark.parametrize("fill", "LU")
def test_tridiagonal_form(fill, dn):
    a, c = dn.positive(), random(dn.dtype, N, 3)
    da, dc, scales = dn.half(fill, a), Matrix(c, dn.dtype), blank(dn.dtype, N)
    diagonal, beside = blank(dn.real, N), blank(dn.real, N)
    dn.run("sytrd", FILLS[fill], N, *da.given, diagonal, beside, scales)
    dn.run(
        "ormtr", "CUBLAS_SIDE_LEFT", FILLS[fill], "CUBLAS_OP_N", N, 3, *da.given, scales, *dc.given
    )
    dn.run("orgtr", FILLS[fill], N, *da.given, scales)
    q, e = da.get(), beside.get()[:-1]
    assert_close(
        q @ (np.diag(diagonal.get()) + np.diag(e, 1) + np.diag(e, -1)) @ adjoint(q), a, dn.dtype
    )
    assert_close(dc, q @ c)


@slow
def test_bidiagonal_form(dn):
    a = random(dn.dtype, M, N)
    q, (diagonal, above) = Matrix(a, dn.dtype), (blank(dn.real, N) for _ in range(2))
    scales = blank(dn.dtype, N), blank(dn.dtype, N)
    work = dn.workspace("gebrd", M, N)
    assert dn.call("gebrd", M, N, *q.given, diagonal, above, *scales, *work) == [0]
    p = Matrix(q.get()[:N], dn.dtype)
    dn.run("orgbr", "CUBLAS_SIDE_LEFT", M, N, N, *q.given, scales[0])
    dn.run("orgbr", "CUBLAS_SIDE_RIGHT", N, N, N, *p.given, scales[1])
    middle = np.diag(diagonal.get()) + np.diag(above.get()[:-1], 1)
    assert_close(q.get() @ middle @ p.get(), a, dn.dtype)


@slow
def test_indefinite_factors(dn):
    a = random(dn.dtype, N, N)
    da, pivots = dn.half("L", a + a.T), blank("i", N)
    work = dn.workspace("sytrf", N, *da.given)
    assert dn.call("sytrf", FILLS["L"], N, *da.given, pivots, *work) == [0]
    factors, rows, _ = scipy.linalg.get_lapack_funcs("sytrf", [a])(a + a.T, lower=True)
    assert np.array_equal(pivots.get(), rows)
    assert_close(np.tril(da.get()), np.tril(factors), dn.dtype)


@pytest.mark.parametrize("stem", ["gesv", "gels"])
def test_whole_solvers(stem, dn):
    m = N if stem == "gesv" else M
    a, b = random(dn.dtype, m, N) + 4 * np.eye(m, N), random(dn.dtype, m, 3)
    da, db, dx = (Matrix(each, dn.dtype) for each in (a, b, np.zeros((N, 3))))
    a = da.get()
    start = (N, 3, *da.given, blank("i", N)) if stem == "gesv" else (m, N, 3, *da.given)
    arguments, stem = (*start, *db.given, *dx.given), dn.letter + stem
    size = cu.get(dn.name(stem) + "_bufferSize", dn.handle, *arguments, None)
    iterations = np.full(1, 99, "i")
    assert dn.call(stem, *arguments, allocate(size), size, iterations) == [0]
    assert_close(dx, np.linalg.pinv(a) @ b)
    assert np.array_equal(db.get(), b)
    assert 0 <= iterations < 50
    assert np.array_equal(da.get(), a)


def run_with_data_types(api, name, start, rest):
    sizes, info = np.zeros((2, 1), "l"), blank("i", 1)
    query = [each for each in rest if not isinstance(each, Device) or each.dtype != "l"]
    api.call(f"{name}_bufferSize", *start, *query, *sizes)
    on_device, on_host = sizes[:, 0].tolist()
    work = allocate(on_device), on_device, np.zeros(on_host, "b"), on_host
    api.call(name, *start, *rest, *work, info)
    assert info.get() == 0


@pytest.mark.parametrize("algorithm", ["CUSOLVER_ALG_0", "CUSOLVER_ALG_1"])
def test_lu_with_data_types(algorithm, api, dn):
    start = dn.handle, api.create("cusolverDnCreateParams")
    api.cusolverDnSetAdvOptions(start[1], 0, algorithm)
    a, b = random(dn.dtype, N, N) + 4 * np.eye(N)[::-1], random(dn.dtype, N, 3)
    da, db, pivots, info = Matrix(a, dn.dtype), Matrix(b, dn.dtype), blank("l", N), blank("i", 1)
    run_with_data_types(api, "cusolverDnXgetrf", start, (N, N, da.type, *da.given, pivots, da.type))
    assert np.array_equal(pivots.get(), scipy.linalg.lu_factor(a)[1] + 1)
    operands = da.type, *da.given, pivots, db.type, *db.given
    api.cusolverDnXgetrs(*start, "CUBLAS_OP_T", N, 3, *operands, info)
    assert_close(db, np.linalg.solve(a.T, b))
    assert info.get() == 0
    api.cusolverDnDestroyParams(start[1])


def test_lu_with_data_types_and_no_pivots(dn):
    a, b, info = np.triu(dn.positive()), random(dn.dtype, N, 3), blank("i", 1)
    da, db = Matrix(a, dn.dtype), Matrix(b, dn.dtype)
    operands = da.type, *da.given, None, db.type, *db.given
    cu.cusolverDnXgetrs(dn.handle, None, "CUBLAS_OP_N", N, 3, *operands, info)
    assert_close(db, np.linalg.solve(a, b))


@pytest.mark.parametrize("has_settings", [True, False])
def test_cholesky_and_qr_with_data_types(has_settings, dn):
    start = dn.handle, cu.create("cusolverDnCreateParams") if has_settings else None
    a, b = dn.positive(), random(dn.dtype, N, 3)
    da, db, info = dn.half("U", a), Matrix(b, dn.dtype), blank("i", 1)
    run_with_data_types(cu, "cusolverDnXpotrf", start, (FILLS["U"], N, da.type, *da.given, da.type))
    cu.cusolverDnXpotrs(*start, FILLS["U"], N, 3, da.type, *da.given, db.type, *db.given, info)
    assert_close(db, np.linalg.solve(a, b))
    da, scales = Matrix(a, dn.dtype), blank(dn.dtype, N)
    run_with_data_types(
        cu, "cusolverDnXgeqrf", start, (N, N, da.type, *da.given, da.type, scales, da.type)
    )
    assert_close(np.triu(da.get()), scipy.linalg.qr(a)[1], dn.dtype)


@pytest.mark.no_kernel
def test_a_new_handles_settings(api, stream):
    handle = api.create("cusolverDnCreate")
    api.cusolverDnSetStream(handle, stream)
    assert api.get("cusolverDnGetStream", handle) == stream
    modes = "CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS", "CUSOLVER_DETERMINISTIC_RESULTS"
    assert api.get("cusolverDnGetDeterministicMode", handle) == api.constant(modes[1])
    for mode in modes:
        api.cusolverDnSetDeterministicMode(handle, mode)
        assert api.get("cusolverDnGetDeterministicMode", handle) == api.constant(mode)
    api.cusolverDnDestroy(handle)


@pytest.mark.no_kernel
def test_statuses(solver):
    a, info = Matrix(np.eye(4), "d"), blank("i", 1)

    def potrs(handle=solver, fill=FILLS["L"], n=4, leading=8):
        return cu.status("cusolverDnDpotrs", handle, fill, n, 1, a, leading, a, 8, info)

    assert potrs(n=-1) == potrs(leading=3) == potrs(fill=7) == "INVALID_VALUE"
    assert potrs(handle=None) == "NOT_INITIALIZED"
