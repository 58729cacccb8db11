"""One package's part of the --keep folder. Each product is keyed by all that it is made from."""

from __future__ import annotations

import dataclasses
import re
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from corpus import building, layers, machine, running, sources
from corpus.machine import Device
from corpus.packages import Package
from corpus.plans import Plan, Suite
from corpus.results import Run
from corpus.steps import call, forget, kept, tree_digest
from hipbuild import files
from hipbuild.toolkit.version import own_version

_RUNNER = ("running.py", "sources.py")


def built(package: Package, targets: Sequence[str], keep: Path) -> Path:
    """Return a package's wheel."""
    home = keep.absolute() / package.name

    def make(folder: Path) -> None:
        building.build(package, targets, folder, home / "build.log")

    key = package.version, package.env, package.pip, targets, own_version(), machine.versions()
    return building.wheel_in(kept(home / "wheel", key, make), package)


class Workspace:
    def __init__(self, package: Package, plan: Plan, wheels: Sequence[Path], keep: Path) -> None:
        self._package, self._plan, self._wheels = package, plan, wheels
        self._home = keep.absolute() / package.name
        self._versions = machine.versions()
        self._installed = [*map(files.content_digest, wheels)], plan.requires, self._versions

    def install(self) -> Path:
        """Return a Python that has the wheels and what the tests require."""

        def make(folder: Path) -> None:
            layers.create(folder)
            torch = self._versions["torch"]
            (folder / "pins.txt").write_text("" if torch == "none" else f"torch=={torch}\n")
            pip = ["-m", "pip", "install", "--no-compile", f"--constraint={folder / 'pins.txt'}"]
            call(folder / "bin/python", *pip, *self._wheels, *self._plan.requires)
            # pip does nothing if the outer environment has this version, which may be any build.
            if len([*folder.glob("lib/*/*/*.dist-info/direct_url.json")]) < len(self._wheels):
                call(folder / "bin/python", *pip, "--no-deps", "--ignore-installed", *self._wheels)

        key = self._installed, sys.prefix, str(self._home)
        return kept(self._home / "venv", key, make) / "bin/python"

    def test(self, python: Path, suite: Suite, device: Device) -> Run:
        def make(folder: Path) -> None:
            sources.lay_out(self._package, self._plan, suite, self._home, folder / "tests")

        names = [*suite.add, *([*suite.tests, *suite.data] if suite.source == "ours" else [])]
        key = [
            self._installed,
            dataclasses.asdict(suite) | {"note": None},
            [_digest(self._plan.folder / name) for name in names],
            [_digest(path) for path in (running.PLUGINS, *map(Path(__file__).with_name, _RUNNER))],
            device.simulator and tree_digest(device.simulator.parent / "src"),
            self._package.group == "torch" and _standin(),
            suite.exec and own_version(),
        ]
        words = f"{device.name} {'' if device.simulator else 'real'} {suite.title}".lower()
        folder = kept(self._home / "-".join(re.findall(r"\w+", words)), key, make)
        journal = running.run(suite, device, python, folder)
        if any(result.test == running.OUTSIDE for result in journal.results):
            forget(folder)  # The fault may be this machine's, so the next run tries again.
        return Run(suite, device, journal)


def _digest(path: Path) -> str:
    return files.content_digest(path) if path.is_file() else tree_digest(path, "corpus.toml")


def _standin() -> str:
    """Return what rocm-torch-standin says that it has installed."""
    stamp = Path(str(metadata.distribution("torch").locate_file("torch/standin.stamp")))
    return stamp.read_text() if stamp.is_file() else ""
