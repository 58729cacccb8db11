"""Finding ROCm, wherever it was installed from."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hipbuild.errors import HipBuildError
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
        return min((self.root / "lib").glob(f"lib{name}.so.*"), default=None)

    def run_paths(self) -> list[str]:
        """Return the folders that a program must be told to find ROCm's libraries in."""
        runtime = self.library("amdhip64")
        return [str(runtime.parent)] if runtime and not self.is_system else []


def find(settings: Settings) -> Installation | None:
    """Return the first installation that has a compiler and headers."""
    if settings.rocm_path:
        root = Path(settings.rocm_path)
        if found := _inspect(root, "the setting rocm-path"):
            return found
        missing = _VERSION_HEADER if (root / "bin/hipcc").exists() else "bin/hipcc"
        raise HipBuildError(
            f"rocm-path is {root}, which is not a ROCm installation: it has no {missing}",
            "Set HIPBUILD_ROCM_PATH to the folder that holds bin/hipcc, or unset it.",
        )
    return next(filter(None, (_inspect(*candidate) for candidate in _candidates())), None)


def require(settings: Settings) -> Installation:
    if found := find(settings):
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
            yield Path(os.environ[variable]).absolute(), variable
    for package in ("_rocm_sdk_devel", "_rocm_sdk_core"):
        spec = importlib.util.find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or ():
            yield Path(folder), f"the package {package}"
    if hipcc := shutil.which("hipcc"):
        yield Path(hipcc).resolve().parent.parent, "hipcc on PATH"
        yield Path(hipcc).parent.resolve().parent, "hipcc on PATH"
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
