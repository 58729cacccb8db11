"""Build the sample, run it on the AMD GPU or else on the simulator, and compare it with NumPy."""

import subprocess
import sys
from pathlib import Path

from hipbuild import cli, settings
from hipbuild.errors import exit_status
from hipbuild.rocm import installation, targets

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "sample_extension"


def main() -> int:
    gpus = targets.present()
    simulated = "gfx942" if installation.require(settings.load()).version[0] >= 6 else "gfx90a"
    arch = ";".join(gpus) or simulated
    if status := cli.main(["pip", "install", "--quiet", f"--arch={arch}", str(SAMPLE)]):
        return status
    print(f"Running on {arch}" + ("" if gpus else ", simulated: there is no AMD GPU"), flush=True)
    wrapper = [] if gpus else [str(ROOT / "tests/simulator/run"), arch]
    return subprocess.call([*wrapper, sys.executable, SAMPLE / "demo.py"])


if __name__ == "__main__":
    sys.exit(exit_status(main))
