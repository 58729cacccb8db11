"""ROCm from AMD's wheels.

`rocm-sdk-core` has the compiler, and HIP's runtime and headers. Every other header is in an archive
of `rocm-sdk-devel`, which `rocm-sdk init` unpacks beside it, with links into the other wheels.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hipbuild import process
from hipbuild.errors import HipBuildError, say

# A release may add a suffix of its own to these names.
_CORE, _DEVEL = "_rocm_sdk_core", "_rocm_sdk_devel"


def roots(site: Path) -> Iterator[Path]:
    """Yield the installations among some Python packages, the most complete first."""
    for core in sorted(site.glob(f"{_CORE}*")):
        devel = core.with_name(core.name.replace(_CORE, _DEVEL))
        if devel.is_dir() and not is_packed(devel):
            yield devel
        yield core


def holds(root: Path) -> bool:
    return root.name.startswith((_CORE, _DEVEL))


def is_packed(root: Path) -> bool:
    """Whether `rocm-sdk init` is still to be run. Its last step deletes the archive."""
    return holds(root) and any((root.parent / "rocm_sdk_devel").glob("_devel.tar*"))


def unpack(root: Path) -> Path:
    """Run `rocm-sdk init`, as the wheels' own hipcc does at its first use; return what it made."""
    site = root.parent
    say(f"hipbuild: running `rocm-sdk init`, to unpack ROCm's development files in {site}")
    # The wheels may belong to another environment, or be hidden by pip's isolation.
    environment = {**os.environ, "PYTHONPATH": str(site)}
    command = [sys.executable, "-m", "rocm_sdk", "init"]
    _, output = process.capture(command, cwd=site, env=environment)
    if is_packed(root):
        reason = ["no reason", *output.strip().splitlines()][-1]
        core = root.with_name(root.name.replace(_DEVEL, _CORE))
        raise HipBuildError(
            f"`rocm-sdk init` could not unpack ROCm's development files: {reason}",
            f"Run it as a user who may write to {site}.\n"
            f"To build without ROCm's libraries, set HIPBUILD_ROCM_PATH to {core}.",
        )
    return root.with_name(root.name.replace(_CORE, _DEVEL))
