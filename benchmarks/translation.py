"""The translator's speed on real CUDA, beside torch's hipify and hipify-perl."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import Result, Time, median, run, timed, unpack
from hipbuild import sources, translators
from hipbuild.settings import Settings

PACKAGES = (
    "causal-conv1d==1.7.0",
    "gpunufft==0.10.8",
    "gsplat==1.5.3",
    "imate==0.29.11",
    "lightgbm==4.7.0",
    "nerfacc==0.5.3",
    "pycudwt==1.0.2",
)
USES_CUDA = re.compile(rb"\bcuda[A-Z_]|__global__|__device__|__CUDA_ARCH__|USE_CUDA")
# torch's hipify can loop until memory is gone.
CAPPED = ("timeout", "600", "prlimit", f"--as={8 << 30}")
# Prints its own time, which leaves out importing torch.
TORCH_HIPIFY = """
import sys, time
from torch.utils.hipify.hipify_python import hipify
cpu, wall = time.process_time(), time.monotonic()
hipify(sys.argv[1], output_directory=sys.argv[1], is_pytorch_extension=True, show_progress=False)
print("took", time.process_time() - cpu, time.monotonic() - wall)
"""


def throughput(folder: Path) -> Iterator[Result]:
    everything = (
        path.read_text(errors="replace").encode()
        for index, package in enumerate(PACKAGES)
        for path in sources.walk(unpack(package, folder / str(index)))
    )
    texts = [text for text in everything if USES_CUDA.search(text)]
    megabytes = sum(map(len, texts)) / 1e6

    # In turns, so that a change in the machine's load affects both alike.
    rounds = [_ours_and_torch(_write(texts, folder / f"round{index}")) for index in range(9)]
    ours, torch = map(median, zip(*rounds, strict=True))
    paths = _write(texts, folder / "perl")
    perl = timed(lambda: run(*CAPPED, "hipify-perl", "-quiet-warnings", "-inplace", *paths))
    for name, peer, floor in (("torch's hipify", torch, 5), ("hipify-perl", perl, 40)):
        details = (
            f"{megabytes:.1f} MB in {len(paths)} files: hipbuild {ours} "
            f"({megabytes / ours.cpu:.1f} MB/s); {name} {peer} ({megabytes / peer.cpu:.2f} MB/s)"
        )
        yield Result(
            f"Translation, times as fast as {name}", details, peer.cpu / ours.cpu, floor, True
        )


def _write(texts: Sequence[bytes], folder: Path) -> list[Path]:
    folder.mkdir()
    paths = [folder / f"{index}.cu" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text)
    return paths


def _ours_and_torch(paths: Sequence[Path]) -> tuple[Time, Time]:
    def translate() -> None:
        translator = translators.for_build(Settings())
        for path in paths:
            path.with_suffix(".ours").write_bytes(translator.translate(path.read_bytes()).text)

    ours = timed(translate)
    printed = run(*CAPPED, sys.executable, "-c", TORCH_HIPIFY, paths[0].parent)
    return ours, Time(*map(float, printed.rpartition("took")[2].split()[:2]))
