"""Where kernels run: on this machine's AMD GPU or on the simulator.

`python -m corpus.machine` prints the targets of the GPUs that can be used, for the Makefile.
"""

from __future__ import annotations

import getpass
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import hipbuild
from corpus import SIMULATED, TESTS
from hipbuild.rocm import targets

SIMULATOR = TESTS / "simulator" / "run"
_DRIVER = Path("/dev/kfd")


@dataclass(frozen=True)
class Device:
    #: What code must be built for. A machine may have GPUs of several kinds.
    targets: tuple[str, ...]
    #: The simulator's command; none for a real GPU.
    simulator: Path | None = None

    @property
    def name(self) -> str:
        return "+".join(self.targets)

    @property
    def launcher(self) -> list[str]:
        return [str(self.simulator), self.name] if self.simulator else []


def usable_gpus() -> list[targets.Gpu]:
    """A container can see GPUs that it was not given."""
    return targets.gpus() if os.access(_DRIVER, os.R_OK | os.W_OK) else []


def devices(asked: Sequence[str] | None, simulator: Path | None = None) -> list[Device]:
    """Return the real GPU if there is one, unless targets or a simulator are asked for."""
    if not asked and not simulator and (gpus := usable_gpus()):
        return [Device(tuple(dict.fromkeys(gpu.target for gpu in gpus)))]
    return [Device((target,), simulator or SIMULATOR) for target in asked or SIMULATED]


def versions() -> dict[str, str]:
    from hipbuild import settings
    from hipbuild.rocm import installation

    rocm, torch = installation.find(settings.load({})), "none"
    with suppress(metadata.PackageNotFoundError):
        torch = metadata.version("torch")
    return {
        "ROCm": ".".join(map(str, rocm.version)) if rocm else "none",
        "hipbuild": hipbuild.__version__,
        "torch": torch,
        "Python": platform.python_version(),
    }


def report(title: str, lines: Sequence[str]) -> str:
    """Return results from a real GPU, with nothing in them that tells whose it is."""
    gpus = usable_gpus()
    facts = {
        "GPU": ", ".join(targets.described(gpu.hardware) for gpu in gpus),
        "Target": ", ".join(gpu.target for gpu in gpus),
        **versions(),
        "Commit": _commit(),
    }
    head = [f"{name}: {value}" for name, value in facts.items()]
    rule = f"----- {title}: please send us this report -----"
    return "\n".join(["", rule, *head, "", *map(_anonymous, lines), "-" * len(rule)])


def _commit() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
        return subprocess.check_output(
            command, cwd=TESTS, text=True, stderr=subprocess.PIPE
        ).strip()
    return "unknown"


def _anonymous(line: str) -> str:
    """Cut each absolute path to its last part, and drop the names of the user and the machine."""
    if len(home := os.path.expanduser("~")) > 1:
        line = line.replace(home, "/~")  # It may have spaces.
    line = re.sub(r"""(?<![\w.])((?:-[IL])?)/(?:[^\s/'"`:]*/)+""", r"\1.../", line)
    names = {platform.node(), platform.node().partition(".")[0]}
    with suppress(KeyError, OSError):
        names.add(getpass.getuser())
    for name in sorted(filter(None, names), key=len, reverse=True):
        line = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", "NAME", line)
    return line


if __name__ == "__main__":
    print(*(gpu.target for gpu in usable_gpus()))
