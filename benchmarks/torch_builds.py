"""Packages that were written for torch's builder, built by it and by hipbuild."""

import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.measure import HIPBUILD, Result, Time, run, timed, with_empty_caches
from hipbuild import codeobjects

PACKAGES = Path(__file__).with_name("packages")
# Twelve files in six modules, and one of the few on PyPI that torch's builder can build.
PUBLISHED = "torch-spline-conv==1.2.2"
OURS = (*HIPBUILD, "pip", "wheel")
PEER = (sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-cache-dir")


def small_packages(folder: Path) -> Iterator[Result]:
    env = with_empty_caches(folder)

    def copy(package: str, place: str) -> Path:
        return shutil.copytree(PACKAGES / package, folder / place / package)

    def wheel(command: tuple[str, ...], package: str, place: str) -> Time:
        return _wheel(command, copy(package, place), folder / place / "wheels", env)

    def after_an_edit(place: str, *launcher: str) -> Time:
        project = copy("norms", place)
        command = (*launcher, sys.executable, "setup.py", "build_ext", "--inplace")
        run(*command, cwd=project, env=env)
        before = next(project.glob("*.so")).read_bytes()
        source = project / "csrc/rms_norm_gpu.cu"
        source.write_text(source.read_text().replace("kThreads = 256", "kThreads = 128"))
        time = timed(lambda: run(*command, cwd=project, env=env))
        assert next(project.glob("*.so")).read_bytes() != before, "the edit was not built"
        return time

    first, peer = wheel(OURS, "norms", "first"), wheel(PEER, "norms", "peer-first")
    yield _share("A small torch package, with empty caches", first, peer, 0.6)
    second = wheel(OURS, "rotary", "second"), wheel(PEER, "rotary", "peer-second")
    yield _share("Another, with other flags and sources", *second, 0.25)
    edited = after_an_edit("edited", *HIPBUILD, "run", "--"), after_an_edit("peer-edited")
    yield _share("The first, in place after an edit of its .cu file", *edited, 0.25)
    yield _share("The first again, from a new folder", wheel(OURS, "norms", "again"), peer, 0.05)


def published_package(folder: Path) -> Iterator[Result]:
    env = {**with_empty_caches(folder), "FORCE_CUDA": "1"}
    name = PUBLISHED.partition("=")[0]
    cold, warm = (_wheel(OURS, PUBLISHED, folder / place, env) for place in ("cold", "warm"))
    peer = _wheel((*PEER, "--no-binary", name), PUBLISHED, folder / "peer", env)
    yield _share(f"{name}, with empty caches", cold, peer, 0.33)
    yield _share(f"{name} again, from a new folder", warm, peer, 0.05)


def _wheel(command: tuple[str, ...], package: object, output: Path, env: Mapping[str, str]) -> Time:
    time = timed(lambda: run(*command, "--no-deps", "-w", output, package, env=env))
    assert codeobjects.read_file(next(output.iterdir())), f"{output} has no GPU code"
    return time


def _share(what: str, ours: Time, peer: Time, limit: float) -> Result:
    details = f"hipbuild {ours}; torch's builder {peer}"
    return Result(f"{what}, share of CPU time", details, ours.cpu / peer.cpu, limit)
