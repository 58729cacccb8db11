"""python -m benchmarks [NAME...]: measure, and exit with 1 if a target is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    builds,
    matrices,
    programs,
    scaling,
    simulation,
    textures,
    torch_builds,
    translation,
)

BENCHMARKS = {
    "small": torch_builds.small_packages,
    "torch": torch_builds.published_package,
    "rebuild": builds.rebuild,
    "driver": builds.small_file,
    "nvrtc": programs.compilation,
    "translate": translation.throughput,
    "scaling": scaling.projects,
    "linearity": scaling.hostile_input,
    "simulator": simulation.throughput,
    "wmma": matrices.wmma,
    "cutlass": matrices.cutlass,
    "textures": textures.reads,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    missed = 0
    for name in names:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            for result in BENCHMARKS[name](Path(folder)):
                print(result, flush=True)
                missed += not result.is_met
    return int(missed > 0)


sys.exit(main())
