"""The sample, built by a hipbuild that is installed as users install it."""

import sys
import venv

import pytest
from support import ARCHS, REPOSITORY, hipbuild, run, simulate

SAMPLE = REPOSITORY / "sample_extension"
EDGE_CASES = """
import numpy as np, gpu_ufuncs as g
from numpy.testing import assert_allclose as same
assert isinstance(g.hypot, np.ufunc) and g.row_sum.signature == "(n)->()"
x = np.linspace(-3, 3, 1027)
for size in (0, 1, 3, 1024, 1027):
    same(g.hypot(x[:size], 2), np.hypot(x[:size], 2))
same(g.hypot(x[::-3], x[::3], out=np.empty(686)[::2]), np.hypot(x[::-3], x[::3]))
same(g.logaddexp([-np.inf, np.inf, 800], [-np.inf, 1, 800]), [-np.inf, np.inf, 800 + np.log(2)])
same(g.hypot.reduce(x[:9]), np.hypot.reduce(x[:9]))
same(g.hypot.accumulate(x[:9]), np.hypot.accumulate(x[:9]))
cube = x[:990].reshape(3, 10, 33)
same(g.row_sum(cube.T), cube.sum(0).T, atol=1e-12)
same(g.row_sum(np.empty((2, 0))), [0, 0])
print("ok")
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    # Isolated, so pip has to be given the running hipbuild as a build requirement.
    hipbuild("pip", "install", "--arch", ";".join(ARCHS), "--no-deps", "-t", folder, SAMPLE)
    return {"PYTHONPATH": folder}


@pytest.mark.core
def test_the_sample(site):
    for arch in ARCHS:
        assert simulate(arch, sys.executable, SAMPLE / "demo.py", env=site).count("matches") == 6
    assert simulate(ARCHS[0], sys.executable, "-c", EDGE_CASES, env=site) == "ok\n"

    no_gpu = {**site, "HIP_VISIBLE_DEVICES": "-1"}
    result = run(sys.executable, SAMPLE / "demo.py", env=no_gpu, check=False)
    assert "RuntimeError: GPU error while allocating memory" in result.stderr


@pytest.mark.slow
@pytest.mark.core
@pytest.mark.parametrize("origin", ["sdist", "git"])
def test_installed_outside_the_checkout(origin, tmp_path):
    requirement = f"git+{REPOSITORY.as_uri()}"
    if origin == "sdist":
        run(sys.executable, "-m", "build", "-o", tmp_path, REPOSITORY)
        (requirement,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    programs, options = tmp_path / "env/bin", {"cwd": tmp_path, "env": {"PYTHONPATH": None}}
    run(programs / "pip", "install", requirement, **options)
    run(programs / "hipbuild", "pip", "install", SAMPLE, **options)
    output = simulate(ARCHS[0], programs / "python", SAMPLE / "demo.py", **options)
    assert output.count("matches") == 6


@pytest.mark.slow
def test_a_wavelet_package_from_the_index_agrees_with_pywavelets(tmp_path):
    hipbuild("pip", "install", "--arch", ";".join(ARCHS), "-t", tmp_path, "pycudwt==1.0.2")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "-t", tmp_path, "PyWavelets")
    code = """
import numpy as np, pycudwt, pywt
image = np.random.default_rng(0).random((64, 96), dtype=np.float32)
for name in ("haar", "db2", "sym4"):
    transform = pycudwt.Wavelets(image, name, 2)
    transform.forward()
    ours, theirs = transform.coeffs, pywt.wavedec2(image, name, mode="periodization", level=2)
    pairs = [(ours[0], theirs[0]), *zip(ours[1] + ours[2], theirs[2] + theirs[1])]
    print(max(np.abs(a - b).max() for a, b in pairs))
"""
    for arch in ARCHS:
        errors = simulate(arch, sys.executable, "-c", code, cwd=tmp_path).split()
        print(arch, *errors)
        assert [float(error) < 1e-4 for error in errors] == [True] * 3
