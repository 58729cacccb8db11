"""Whole builds, beside torch's builder, setuptools and bare hipcc."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ARCH, HIPBUILD, Result, medians, run, timed, with_empty_caches
from hipbuild import codeobjects, hipify

# Twelve files in six modules, and one of the few packages that torch's builder can build.
TORCH_PACKAGE = "torch-spline-conv==1.2.2"
SMALL = """\
#include <cuda_runtime.h>
__global__ void saxpy(float a, const float* x, float* y) { y[threadIdx.x] += a * x[threadIdx.x]; }
cudaError_t launch(float a, const float* x, float* y) {
  saxpy<<<1, 256>>>(a, x, y);
  return cudaGetLastError();
}
"""


def torch_package(folder: Path) -> Iterator[Result]:
    env = {**with_empty_caches(folder), "FORCE_CUDA": "1"}

    def wheel(name: str, *command: str) -> None:
        run(*command, "--no-deps", "-w", folder / name, TORCH_PACKAGE, env=env)
        assert codeobjects.read_file(next((folder / name).iterdir())), f"{name} made no GPU code"

    cold = timed(lambda: wheel("cold", *HIPBUILD, "pip", "wheel"))
    warm = timed(lambda: wheel("warm", *HIPBUILD, "pip", "wheel"))
    plain = (sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-cache-dir")
    peer = timed(lambda: wheel("peer", *plain, "--no-binary", TORCH_PACKAGE.partition("=")[0]))
    for what, ours, limit in (("Cold", cold, 0.5), ("Repeated", warm, 0.1)):
        details = f"hipbuild {ours}; torch's builder {peer}"
        yield Result(f"{what} torch wheel, share of CPU time", details, ours.cpu / peer.cpu, limit)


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
