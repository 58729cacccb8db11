"""The simulator's own checks, against answers computed on the host."""

import re

import pytest
from support import ARCHS, TESTS, run


@pytest.mark.slow
def test_selftest():
    output = run(TESTS / "simulator/selftest/run", *ARCHS).stdout
    assert re.search(r"^[1-9]\d* passed, 0 failed$", output, re.MULTILINE)
