"""Building a package with the `hipbuild` on PATH, and looking for AMD code in its wheel."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from corpus import CorpusError
from corpus.packages import Package

ONLY_CALLS = "calls GPU libraries, has no kernels"


def build(package: Package, targets: Sequence[str], folder: Path, log: Path) -> None:
    command = ["hipbuild", "pip", "wheel", "-v", "--no-deps", "-w", str(folder), *package.pip]
    env = {**os.environ, "HIPBUILD_ARCH": ";".join(targets), **package.env}
    with log.open("w") as output:
        done = subprocess.run(
            [*command, package.requirement], env=env, stdout=output, stderr=output
        )
    if done.returncode:
        raise CorpusError(f"does not build, see {log}")


def wheel_in(folder: Path, package: Package) -> Path:
    if not (wheels := list(folder.glob(f"*-{package.version}-*.whl"))):
        raise CorpusError(f"{folder} holds no wheel of version {package.version}")
    return max(wheels, key=os.path.getmtime)


def check(package: Package, wheel: Path, targets: Sequence[str]) -> None:
    """Refuse a wheel whose build has quietly left the GPU out."""
    shown = subprocess.run(["hipbuild", "inspect", "--json", wheel], stdout=subprocess.PIPE)
    if not shown.stdout:
        raise CorpusError(f"hipbuild cannot inspect {wheel}")
    found = json.loads(shown.stdout)
    present = {kernel["target"] for kernel in found["kernels"]}
    if not package.kernels:
        if not found["calls"]:
            raise CorpusError(f"expected: {ONLY_CALLS}")
    elif missing := [target for target in targets if target not in present]:
        raise CorpusError(f"the wheel holds no {' or '.join(missing)} kernel")
