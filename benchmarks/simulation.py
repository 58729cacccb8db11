"""How many instructions the simulator executes in a second."""

import functools
import json
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Result, medians, run

WORKLOADS = ("product", "reduction", "functions", "divergence")
TARGETS = ("gfx942", "gfx1100")
SIMULATOR = Path(__file__).parents[1] / "tests" / "simulator" / "run"


def throughput(folder: Path) -> Iterator[Result]:
    program, counts = folder / "workloads", folder / "counts"
    source = Path(__file__).with_name("workloads.hip")
    env = {**os.environ, "HIP_PLATFORM": "amd", "HIPBUILD_SIMULATOR_COUNTS": str(counts)}
    run("hipcc", "-O3", *(f"--offload-arch={t}" for t in TARGETS), source, "-o", program, env=env)
    for target in TARGETS:
        commands = [(SIMULATOR, target, program, name) for name in WORKLOADS]
        counts.write_text("")
        for command in commands:
            run(*command, env=env)
        executed = sum(json.loads(line)["total"] for line in counts.read_text().splitlines())
        times = medians([functools.partial(run, *command) for command in commands], rounds=3)
        yield Result(
            f"Simulated {target}, millions of instructions a second",
            "; ".join(f"{name} {time}" for name, time in zip(WORKLOADS, times, strict=True)),
            executed / sum(time.wall for time in times) / 1e6,
            20,
            is_floor=True,
        )
