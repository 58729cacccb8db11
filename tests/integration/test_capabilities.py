"""The header of capabilities, as the real compiler reads it."""

import re

import pytest
from support import ARCH, ROCM, run, write

from hipbuild.cache import Cache
from hipbuild.rocm import hipcc, targets
from hipbuild.toolkit import capabilities


@pytest.mark.core
def test_header_and_table_agree_on_every_gpu_that_the_compiler_knows(tmp_path):
    clang = hipcc.interrogate(ROCM, [ARCH], Cache(tmp_path / "cache")).clang
    front_end = clang, "-cc1", "-triple", "amdgcn-amd-amdhsa"
    listing = run(*front_end, "-print-supported-cpus")
    known = re.findall(r"gfx[\w-]+", listing.stdout + listing.stderr)
    assert ARCH in known
    header = write(tmp_path, {"capabilities.h": capabilities.header()}) / "capabilities.h"
    for target in known:
        macros = run(*front_end, "-target-cpu", target, "-E", "-dM", header).stdout
        pairs = re.findall(r"HIPBUILD_GPU_(\w+) (\d+)", macros)
        seen = {name.lower(): int(value) for name, value in pairs}
        assert seen == targets.family(target)._asdict(), target
