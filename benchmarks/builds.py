"""Whole builds, beside setuptools and bare hipcc."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ARCH, HIPBUILD, Result, medians, run, with_empty_caches
from hipbuild import hipify

SMALL = """\
#include <cuda_runtime.h>
__global__ void saxpy(float a, const float* x, float* y) { y[threadIdx.x] += a * x[threadIdx.x]; }
cudaError_t launch(float a, const float* x, float* y) {
  saxpy<<<1, 256>>>(a, x, y);
  return cudaGetLastError();
}
"""


def rebuild(folder: Path) -> Iterator[Result]:
    env = with_empty_caches(folder)
    sample = shutil.copytree(Path(__file__).parent.parent / "sample_extension", folder / "sample")

    def setup(*arguments: str) -> str:
        return run(sys.executable, "setup.py", *arguments, cwd=sample, env=env)

    def unchanged() -> None:
        assert "no work to do" in setup("build_ext", "--inplace"), "a compiler was started"

    setup("build_ext", "--inplace")
    ours, peer = medians([unchanged, lambda: setup("--version")], rounds=9)
    details = f"rebuild {ours}; setup.py --version {peer}"
    yield Result("Rebuild with no change, extra seconds", details, ours.wall - peer.wall, 0.3)


def small_file(folder: Path) -> Iterator[Result]:
    (folder / "bare.hip").write_text(hipify(SMALL))
    env = with_empty_caches(folder)
    serial = iter(range(1000))

    def through_driver(nvcc: str) -> None:
        # A new text each time, so that it is translated and misses the object cache.
        (folder / "small.cu").write_text(f"{SMALL}// {next(serial)}\n")
        run(nvcc, "-O3", "-c", "small.cu", cwd=folder, env=env)

    def bare() -> None:
        run("hipcc", f"--offload-arch={ARCH}", "-O3", "-c", "bare.hip", cwd=folder, env=env)

    find = (*HIPBUILD, "run", "--", "printenv", "CUDACXX")
    plain, default = (run(*find, env={**env, "HIPBUILD_PCH": on}).strip() for on in ("0", "1"))
    actions = [lambda: through_driver(plain), lambda: through_driver(default), bare]
    first, later, peer = medians(actions, rounds=9)
    for what, ours in (("with no precompiled header", first), ("by default", later)):
        details = f"driver {ours}; hipcc {peer}"
        yield Result(f"One small file {what}, times hipcc's CPU", details, ours.cpu / peer.cpu, 1.1)
