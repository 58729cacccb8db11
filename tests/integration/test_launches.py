"""Launches that are refused, on the simulator as ROCm 7 and as ROCm 6."""

import re

import pytest
from support import ARCH, TESTS, build, run

SOURCE = TESTS / "integration/api/launches.cu"


@pytest.mark.core
def test_only_what_cuda_allows_is_reported_and_every_error_waits_to_be_read(tmp_path):
    app = build(SOURCE, tmp_path, archs=[ARCH])
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    places = [f"{SOURCE}:{number}" for number, line in lines if line.endswith("// loud")]
    # ROCm 6 leaves no sign of whether a library has read the error or a later call has cleared it.
    for release, after_library in ((7, "cudaSuccess"), (6, "cudaErrorInvalidConfiguration")):
        result = run(TESTS / "simulator/run", ARCH, app, env={"HIPBUILD_SIMULATOR_ROCM": release})
        assert result.stdout == f"{after_library} 2\n"
        named = re.findall(r"^hipbuild: error: (.*?): the kernel.*\n  \w", result.stderr, re.M)
        assert sorted(named) == sorted([*places, "kernel _Z5counti", "kernel _Z5tiledIiEvT_"])
        assert "98304 bytes of dynamic shared memory" in result.stderr
        assert "Launch at most 4194303 blocks" in result.stderr
