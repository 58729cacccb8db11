"""cuRAND's host API against SciPy's distributions: hipbuild's own generators, and hipRAND's."""

import numpy as np
import pytest
import scipy.stats
import tables
from arrays import assert_close, blank
from calls import ON_NVIDIA, PLAIN, PORT, PORT_BY_NUMBER, Address
from calls import PLAIN as cu

N = 2048
#: Each function with its type, its parameters and what it draws from.
DRAWS = {
    "curandGenerate": ("I", (), scipy.stats.uniform(0, 2**32)),
    "curandGenerateLongLong": ("L", (), scipy.stats.uniform(0, 2.0**64)),
    "curandGenerateUniform": ("f", (), scipy.stats.uniform()),
    "curandGenerateUniformDouble": ("d", (), scipy.stats.uniform()),
    "curandGenerateNormal": ("f", (1, 2), scipy.stats.norm(1, 2)),
    "curandGenerateNormalDouble": ("d", (1, 2), scipy.stats.norm(1, 2)),
    "curandGenerateLogNormal": ("f", (1, 0.5), scipy.stats.lognorm(0.5, scale=np.e)),
    "curandGenerateLogNormalDouble": ("d", (1, 0.5), scipy.stats.lognorm(0.5, scale=np.e)),
}
KINDS = [name for name in tables.members() if name.startswith("CURAND_RNG") and "TEST" not in name]
OWN_KINDS = [kind for kind in KINDS if not tables.is_refused(kind)]


def draw(api, generator, function, count=N, on_host=False):
    dtype, parameters, _ = DRAWS[function]
    output = np.zeros(count, dtype) if on_host else blank(dtype, count)
    api.call(function, generator, output, count, *parameters)
    return output if on_host else output.get()


def check_distributions(api, generator, kind, on_host=False):
    unsuited = "curandGenerate" if "64" in kind else "curandGenerateLongLong"
    for function, (_, _, distribution) in DRAWS.items():
        if function != unsuited:
            numbers = draw(api, generator, function, on_host=on_host).astype(float)
            assert scipy.stats.kstest(numbers, distribution.cdf).pvalue > 1e-4, function
    api.curandDestroyGenerator(generator)


@pytest.mark.no_kernel  # In a C++ file, the numbers are made on the host and copied.
@pytest.mark.parametrize("create", ["curandCreateGenerator", "curandCreateGeneratorHost"])
@pytest.mark.parametrize("kind", OWN_KINDS)
def test_own_distributions(kind, create):
    check_distributions(cu, cu.create(create, kind), kind, create.endswith("Host"))


@pytest.mark.no_kernel
def test_own_settings(stream):
    generator = cu.create("curandCreateGenerator", "CURAND_RNG_PSEUDO_XORWOW")
    cu.curandSetStream(generator, stream)
    cu.curandSetGeneratorOrdering(generator, "CURAND_ORDERING_PSEUDO_LEGACY")
    unseeded = draw(cu, generator, "curandGenerate")
    cu.curandSetPseudoRandomGeneratorSeed(generator, 5)
    cu.curandSetGeneratorOffset(generator, 0)
    cu.curandGenerateSeeds(generator)
    seeded = draw(cu, generator, "curandGenerate")
    cu.curandSetGeneratorOffset(generator, 100)
    assert np.array_equal(draw(cu, generator, "curandGenerate", N - 100), seeded[100:])
    assert not np.any(seeded == unseeded)


@pytest.mark.no_kernel
def test_there_is_no_generator_for_tests(api):
    assert api.status("curandCreateGenerator", np.zeros(1, "L"), "CURAND_RNG_TEST") != "SUCCESS"


def check_sobol(api, bits):
    generator = api.create("curandCreateGenerator", f"CURAND_RNG_QUASI_SOBOL{bits}")
    api.curandSetQuasiRandomGeneratorDimensions(generator, 5)
    points = draw(api, generator, "curandGenerateUniformDouble", 5 * 256).reshape(5, 256)
    assert_close(points.T, scipy.stats.qmc.Sobol(5, scramble=False).random(256), "f")
    api.curandDestroyGenerator(generator)


@pytest.mark.no_kernel
@pytest.mark.parametrize("bits", [32, 64])
def test_own_sobol_is_scipys(bits):
    check_sobol(cu, bits)
    kind = f"CURAND_DIRECTION_VECTORS_{bits}_JOEKUO6"
    address = cu.create(f"curandGetDirectionVectors{bits}", kind)
    word = np.ctypeslib.as_ctypes_type(np.dtype(f"u{bits // 8}"))
    directions = np.array((word * bits * 5).from_address(address))
    # In Gray's order, point 2**(k + 1) - 1 is direction k alone.
    points = scipy.stats.qmc.Sobol(5, scramble=False).random(256)[2 ** np.arange(1, 9) - 1]
    assert np.array_equal(directions[:, :8].T / 2.0**bits, points)


def _marks(kind):
    """All but Philox and Sobol seed many thousands of states in a kernel."""
    if "MT19937" in kind:
        return pytest.mark.skip("its seeding takes the simulator too long")
    return () if "PHILOX" in kind or "QUASI" in kind else pytest.mark.slow


@pytest.mark.amd_only
@pytest.mark.parametrize("kind", [pytest.param(kind, marks=_marks(kind)) for kind in KINDS])
def test_hiprands_distributions(kind):
    check_distributions(PORT, PORT.create("curandCreateGenerator", kind), kind)


@pytest.mark.amd_only
@pytest.mark.parametrize("bits", [32, 64])
def test_hiprands_sobol_is_scipys(bits):
    check_sobol(PORT_BY_NUMBER, bits)


@pytest.mark.amd_only
@pytest.mark.no_kernel
@pytest.mark.parametrize("api", [PORT, PORT_BY_NUMBER], ids=lambda api: api.name)
@pytest.mark.parametrize("kind", KINDS)
def test_hiprand_makes_the_kind_that_is_asked_for(kind, api):
    for create in ["curandCreateGenerator"] + ["curandCreateGeneratorHost"] * ("SOBOL" in kind):
        generator = api.create(create, kind)
        status = api.status("curandSetQuasiRandomGeneratorDimensions", generator, 2)
        assert status == ("SUCCESS" if "QUASI" in kind else "TYPE_ERROR")
        api.curandDestroyGenerator(generator)


def test_poisson():
    api = PLAIN if ON_NVIDIA else PORT
    generator, counts = (
        api.create("curandCreateGenerator", "CURAND_RNG_PSEUDO_PHILOX4_32_10"),
        blank("I", N),
    )
    api.curandGeneratePoisson(generator, counts, N, 3.5)
    seen = np.bincount(np.minimum(counts.get(), 8))
    expected = np.diff(np.r_[0, scipy.stats.poisson(3.5).cdf(range(8)), 1]) * N
    assert scipy.stats.chisquare(seen, expected).pvalue > 1e-4
    api.curandDestroyGenerator(generator)


@pytest.mark.no_kernel
def test_tables_that_differ():
    api = PLAIN if ON_NVIDIA else PORT
    histogram = api.get("curandCreatePoissonDistribution", 3.5)
    assert histogram
    api.curandDestroyDistribution(Address(histogram))
    for bits in 32, 64:
        word = np.ctypeslib.as_ctypes_type(np.dtype(f"u{bits // 8}"))
        constants = (word * N).from_address(api.create(f"curandGetScrambleConstants{bits}"))
        assert scipy.stats.kstest(np.array(constants) / 2.0**bits, "uniform").pvalue > 1e-4
