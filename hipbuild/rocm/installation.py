"""Finding ROCm, wherever it was installed from."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hipbuild.errors import HipBuildError
from hipbuild.rocm import wheels
from hipbuild.settings import Settings

_LIBRARY_FOLDERS = (f"lib/{os.uname().machine}-linux-gnu", "lib64", "lib")
_VERSION_HEADER = "include/hip/hip_version.h"
_OPT = Path("/opt")


class Installation(NamedTuple):
    root: Path
    version: tuple[int, int, int]
    found_by: str

    @property
    def hipcc(self) -> Path:
        return self.root / "bin" / "hipcc"

    @property
    def include(self) -> Path:
        return self.root / "include"

    @property
    def is_system(self) -> bool:
        """Whether compilers and the dynamic loader find its files unaided."""
        return self.root == Path("/usr")

    @property
    def name(self) -> str:
        return f"ROCm {self.version[0]}.{self.version[1]}"

    def library(self, name: str) -> Path | None:
        """Find a shared library by link name. AMD's wheels have only the numbered files."""
        for folder in (self.root / name for name in _LIBRARY_FOLDERS):
            if (plain := folder / f"lib{name}.so").exists():
                return plain
        # Their links lead nowhere if the wheel of libraries is not installed.
        return min(filter(Path.exists, (self.root / "lib").glob(f"lib{name}.so.*")), default=None)

    def run_paths(self) -> list[str]:
        """Return the folders that a program must be told to find ROCm's libraries in."""
        runtime = self.library("amdhip64")
        return [str(runtime.parent)] if runtime and not self.is_system else []


def find(settings: Settings) -> Installation | None:
    """Return the first installation that has a compiler and headers. This changes nothing."""
    if settings.rocm_path:
        root = Path(settings.rocm_path)
        root = next(wheels.roots(root.parent), root) if wheels.is_packed(root) else root
        if found := _inspect(root, "the setting rocm-path"):
            return found
        missing = _VERSION_HEADER if (root / "bin/hipcc").exists() else "bin/hipcc"
        raise HipBuildError(
            f"rocm-path is {root}, which is not a ROCm installation: it has no {missing}",
            "Set HIPBUILD_ROCM_PATH to the folder that holds bin/hipcc, or unset it.",
        )
    return next(filter(None, (_inspect(*candidate) for candidate in _candidates())), None)


def needs_unpacking(rocm: Installation, settings: Settings) -> bool:
    """Whether it is the core of AMD's wheels, standing in for the whole until that is unpacked."""
    return wheels.is_packed(rocm.root) and settings.rocm_path != str(rocm.root)


def require(settings: Settings) -> Installation:
    """Return the installation, ready to build with."""
    found = find(settings)
    if found and needs_unpacking(found, settings):
        return _inspect(wheels.unpack(found.root), found.found_by) or found
    if found:
        return found
    tried = "".join(
        f"\n{root} (from {why}) lacks hipcc or HIP's headers." for root, why in _candidates()
    )
    raise HipBuildError(
        "ROCm was not found",
        "Install it (on Debian or Ubuntu: apt install hipcc), or set HIPBUILD_ROCM_PATH to the\n"
        f"folder that holds bin/hipcc.{tried}",
    )


def _candidates() -> Iterator[tuple[Path, str]]:
    for variable in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        if os.environ.get(variable):
            root = Path(os.environ[variable]).absolute()
            for named in wheels.roots(root.parent) if wheels.is_packed(root) else [root]:
                yield named, variable
    for site in filter(os.path.isabs, sys.path):
        yield from ((root, f"the package {root.name}") for root in wheels.roots(Path(site)))
    if hipcc := shutil.which("hipcc"):
        yield Path(hipcc).resolve().parent.parent, "hipcc on PATH"
        yield Path(hipcc).parent.resolve().parent, "hipcc on PATH"
        # In a Python environment it is a script that starts the one in the wheels.
        for packages in sorted(Path(hipcc).resolve().parent.parent.glob("lib/python*/*-packages")):
            yield from ((root, "hipcc on PATH") for root in wheels.roots(packages))
    # The unnumbered folder is the one that the administrator chose; then the newest.
    for root in sorted(_OPT.glob("rocm*"), key=_preference, reverse=True):
        yield root, "its place in /opt"


def _preference(root: Path) -> tuple[bool, list[int]]:
    return root.name == "rocm", [int(number) for number in re.findall(r"\d+", root.name)]


def _inspect(root: Path, found_by: str) -> Installation | None:
    header = root / _VERSION_HEADER
    if not ((root / "bin/hipcc").is_file() and header.is_file()):
        return None
    numbers = dict(re.findall(rb"define\s+HIP_VERSION_(\w+)\s+(\d+)", header.read_bytes()))
    major, minor, patch = (int(numbers.get(part, 0)) for part in (b"MAJOR", b"MINOR", b"PATCH"))
    return Installation(root, (major, minor, patch), found_by)
