"""The programs in tests/cases print on the simulator what they printed on an NVIDIA GPU.

Those in tests/answers have not run on one. What they must print is worked out from NVIDIA's
documentation, from nvcc's PTX or from a run on the host, as the first lines of each say.
"""

import re
import shutil

import pytest
from support import ARCHS, ROCM_MAJOR, TESTS, hipbuild, run, simulate, snapshot

CORE = {"api-token-pasting", "cuda-arch-guards", "include-graph", "nvcc-flags", "own-cuda-names"}
CORE |= {"warp-spin-lock", "shift-by-32", "float-to-int-cast"}
NOT_RUN = {path.parent.name for path in TESTS.glob("*/*/must-stop")}
SLOW = {"rdc-static-library", "thrust-inside-kernel", "thrust-on-stream-with-cub"}
# These run on the host alone, or load their kernels when they run.
NO_KERNELS = {"amd-branch-on-cuda-route", "half-numeric-limits", "openmp-thread-per-part"}
NO_KERNELS |= {"nvrtc-warp-sum", "ptx-file-loaded"}
CASES = [
    pytest.param(
        case,
        id=case.name,
        marks=[pytest.mark.core] * (case.name in CORE) + [pytest.mark.slow] * (case.name in SLOW),
    )
    for case in sorted([*(TESTS / "cases").iterdir(), *(TESTS / "answers").iterdir()])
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


def test_more_shared_memory_than_the_gpu_has_is_said(tmp_path):
    program = build_case(TESTS / "answers" / "large-shared-unchecked", tmp_path, ARCHS[:1])
    messages = run(TESTS / "simulator" / "run", ARCHS[0], program).stderr
    assert re.search(r"hipbuild: error: .*main.cu:10", messages)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_compiles_for_other_targets(case, tmp_path):
    archs = ("gfx90a", "gfx1201") if ROCM_MAJOR >= 6 else ("gfx906", "gfx908")
    listing = hipbuild("inspect", build_case(case, tmp_path, archs), check=False).stdout
    assert {f": {arch}," in listing for arch in archs} == {case.name not in NO_KERNELS}
