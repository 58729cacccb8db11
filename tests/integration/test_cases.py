"""The programs in tests/cases print on the simulator what they printed on an NVIDIA GPU."""

import shutil

import pytest
from support import ARCHS, ROCM_MAJOR, TESTS, hipbuild, simulate, snapshot

CORE = {"api-token-pasting", "cuda-arch-guards", "include-graph", "nvcc-flags", "own-cuda-names"}
# Checked elsewhere: `hipbuild check` reports the first, and the simulator has no textures.
NOT_RUN = {"warp-spin-lock", "texture-linear-float"}
SLOW = {"rdc-static-library", "thrust-inside-kernel", "thrust-on-stream-with-cub"}
CASES = [
    pytest.param(
        case,
        id=case.name,
        marks=[pytest.mark.core] * (case.name in CORE) + [pytest.mark.slow] * (case.name in SLOW),
    )
    for case in sorted((TESTS / "cases").iterdir())
    if case.name not in NOT_RUN
]


def build_case(case, folder, archs):
    sources = shutil.copytree(case, folder / "case")
    env = {"OUT": folder, "HIPBUILD_ARCH": ";".join(archs)}
    hipbuild("run", "--", "sh", "-e", "build", cwd=sources, env=env)
    assert snapshot(sources) == snapshot(case)
    return folder / "app"


@pytest.mark.parametrize("case", CASES)
def test_output(case, tmp_path):
    program = build_case(case, tmp_path, ARCHS)
    for arch in ARCHS:
        assert simulate(arch, program) == (case / "expected.txt").read_text(), arch


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_compiles_for_other_targets(case, tmp_path):
    archs = ("gfx90a", "gfx1201") if ROCM_MAJOR >= 6 else ("gfx906", "gfx908")
    listing = hipbuild("inspect", build_case(case, tmp_path, archs)).stdout
    assert all(f": {arch}," in listing for arch in archs)
