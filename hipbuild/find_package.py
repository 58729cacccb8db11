"""The work behind CMake's `find_package(HipBuild)`, which runs `main` at every configure."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hipbuild import files, settings
from hipbuild.errors import HipBuildError, exit_status
from hipbuild.rocm import backend
from hipbuild.toolkit.libraries import LIBRARIES
from hipbuild.toolkit.standin import Toolkit

_RESULTS = "CMakeFiles/HipBuildResults.cmake"
_ENVIRONMENT = "CMakeFiles/HipBuildEnvironment.json"
# CMake ignores a compiler's library folders when they are inside CMakeFiles.
_TOOLKIT = "_hipbuild"

_REMEMBERED = {
    *map(settings.variable, settings.FIELDS),
    *(other for field in settings.FIELDS.values() for other in field.metadata["others"]),
    *("ROCM_PATH", "ROCM_HOME", "HIP_PATH"),
}
_COME_FIRST = (
    "Put find_package(HipBuild) before the project() or enable_language() that names CUDA,\n"
    "and configure in a new build folder."
)

Results = Mapping[str, str | Path | Sequence[str]]


def main() -> int:
    """Take the source and build folders, the enabled CUDA compiler, and CMake's variables."""
    source, build, enabled, variables = sys.argv[1:]

    def run() -> int:
        given = dict(line.partition("=")[::2] for line in variables.splitlines())
        results = _configure(Path(source), Path(build), enabled, given)
        files.update(Path(build, _RESULTS), os.fsencode("".join(_as_cmake(results))))
        return 0

    return exit_status(run)


def _configure(source: Path, build: Path, enabled: str, given: Mapping[str, str]) -> Results:
    # `cmake --build` configures again in whatever shell it runs, and must find the same settings.
    memory = build / _ENVIRONMENT
    remembered = json.loads(memory.read_bytes()) if memory.exists() else {}
    remembered |= {name: os.environ[name] for name in _REMEMBERED & os.environ.keys()}
    os.environ.update(remembered)

    candidates = (path / "pyproject.toml" for path in (source, *source.parents))
    pyproject = next(filter(Path.is_file, candidates), None)
    arguments = {name: given.get(settings.variable(name)) for name in settings.FIELDS}
    chosen = settings.load(arguments, pyproject.parent if pyproject else source)
    is_standin = bool(enabled) and (Path(enabled).parent.parent / backend.MANIFEST).exists()
    if backend.choose(chosen) == "cuda":
        results: Results = {"BACKEND": "cuda", "NVCC": backend.find_nvcc() or ""}
    elif enabled and not is_standin:
        raise HipBuildError(
            f"CUDA is already enabled with {enabled}, which cannot compile for AMD GPUs",
            f"{_COME_FIRST} To build for NVIDIA, set HIPBUILD_BACKEND=cuda.",
        )
    else:
        # Under `hipbuild run`, an earlier project() has already taken the toolkit in the cache.
        toolkit = (
            Toolkit(chosen) if enabled else Toolkit(chosen.naming_hipbuild(), build / _TOOLKIT)
        )
        if enabled and Toolkit.containing(enabled).settings.route == "port":
            toolkit = Toolkit(chosen.naming_hipbuild())
        if enabled and Toolkit.containing(enabled).digest != toolkit.digest:
            raise HipBuildError("CUDA is already enabled with other settings", _COME_FIRST)
        remembered.setdefault("ROCM_PATH", str(toolkit.rocm.root))
        results = _describe(toolkit, Path(enabled) if enabled else toolkit.nvcc)
    files.update(memory, json.dumps(remembered, indent=1, sort_keys=True).encode())
    return {**results, "PYPROJECT": pyproject or "", "CACHE_SIZE": str(chosen.cache_size)}


def _describe(toolkit: Toolkit, nvcc: Path) -> Results:
    missing = (
        f"CUDA::{name} needs {library.package}"
        for name, library in LIBRARIES.items()
        if library.rocm and library.headers and not toolkit.rocm.library(library.rocm)
    )
    return {
        "BACKEND": "rocm",
        "NVCC": nvcc,
        "TOOLKIT": nvcc.parent.parent,
        # For a toolkit that was made before the project had named hipbuild.
        "SWITCH": "HIPBUILD_WITH_ROCM" if toolkit.settings.route == "auto" else "",
        "TARGETS": toolkit.settings.arch,
        "ROCM": toolkit.rocm.name,
        "RUN_PATHS": toolkit.rocm.run_paths(),
        "MISSING": list(missing),
    }


def _as_cmake(results: Results) -> Iterator[str]:
    for name, value in results.items():
        text = str(value) if isinstance(value, str | Path) else ";".join(value)
        quoted = text.translate({ord(special): f"\\{special}" for special in '\\"$@'})
        yield f'set(_hipbuild_{name} "{quoted}")\n'
