"""How hipbuild's own work grows with ten times the input. No compiler is timed."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.builds import SMALL
from benchmarks.measure import Result, medians, run, with_empty_caches
from hipbuild import HipBuildError, codeobjects, translators
from hipbuild.nvcc.parse import parse
from hipbuild.settings import Settings

# Does all that a build does before a compiler starts, and prints the peak memory of that.
SETUP = """
import glob, resource
from setuptools import setup
from hipbuild import BuildExtension, CUDAExtension
from hipbuild.build.runner import Runner
Runner.each = lambda *arguments: None
module = CUDAExtension("m", glob.glob("*.cu"), include_dirs=["."])
setup(name="m", ext_modules=[module], cmdclass={"build_ext": BuildExtension})
print("peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def _many_files(count: int) -> dict[str, str]:
    sources = {f"{n}.cu": f'#include "common.h"\n{SMALL}// {n}' for n in range(count)}
    return {**sources, "common.h": SMALL}


def _many_headers(count: int) -> dict[str, str]:
    headers = {f"{n}.h": f'{SMALL}#include "{n + 1}.h"\n' for n in range(count)}
    return {**headers, "main.cu": '#include "0.h"\n'}


def _large_file(count: int) -> dict[str, str]:
    return {"main.cu": SMALL * count * 10}


def projects(folder: Path) -> Iterator[Result]:
    for what, make in (("files", _many_files), ("headers", _many_headers), ("size", _large_file)):
        outputs: list[str] = []
        actions = []
        for count in (500, 5000):
            project = folder / f"{what}-{count}"
            project.mkdir()
            for name, text in {**make(count), "setup.py": SETUP}.items():
                (project / name).write_text(text)
            actions.append(functools.partial(_plan, project, outputs))
        small, large = medians(actions, rounds=1)
        yield Result(
            f"Ten times the {what}, times the CPU",
            f"{small}; then {large}",
            large.cpu / small.cpu,
            12,
        )
        if what == "files":
            peak = float(outputs[-1].rpartition("peak")[2].split()[0])
            yield Result("Memory at 5,000 files, in MB", "the peak of setup.py", peak, 200)


def _plan(project: Path, outputs: list[str]) -> None:
    outputs.append(
        run(sys.executable, "setup.py", "build_ext", cwd=project, env=with_empty_caches(project))
    )


def hostile_input(folder: Path) -> Iterator[Result]:
    """Repeat an unfinished construct, which makes a careless parser quadratic."""
    translate = translators.for_build(Settings()).translate
    unfinished = [
        *(
            b'"',
            b"'",
            b"/*",
            b"//\\\n",
            b'R"x(',
            b"1'",
            b"\\\n",
            b" ",
            b"#define X \\\n",
            b"#if A\n",
        ),
        *(b"#include <", b"k<<<", b"k<< <1>> ", b"<", b"operator<<<T>", b"asm(", b'asm("a'),
        *(b"__shared__ ", b"warpSize ", b"while(atomicCAS(", b"cudaFree ", b"__global__ f("),
    ]
    readers: list[tuple[str, Callable[[bytes], object], list[bytes]]] = [
        ("tokenizer and rules", translate, unfinished),
        ("option parser", lambda text: parse([f"-D{text.decode()}"]), [b'"', b'\\"', b",", b'"\\']),
        ("code-object reader", codeobjects.read, [b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB\1\0\0\0"]),
    ]
    for name, reader, pieces in readers:
        ratios = {}
        for piece in pieces:
            actions = [functools.partial(_read, reader, piece * count) for count in (1000, 10000)]
            small, large = medians(actions, rounds=3)
            ratios[piece] = large.cpu / max(small.cpu, 1e-3)
        worst = max(ratios, key=ratios.__getitem__)
        # Linear is 10 and quadratic 100; times this short are too noisy for a closer limit.
        yield Result(f"Ten times the hostile input, {name}", f"worst: {worst!r}", ratios[worst], 25)


def _read(reader: Callable[[bytes], object], data: bytes) -> None:
    with contextlib.suppress(HipBuildError):
        reader(data)
