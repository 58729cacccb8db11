"""The work behind CMake's `find_package(HipBuild)`, which runs `main` at every configure."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hipbuild import components, files, settings
from hipbuild.errors import HipBuildError, diagnostic, exit_status, say
from hipbuild.rocm import backend
from hipbuild.settings import Rank
from hipbuild.toolkit import build_trees, characters, patches
from hipbuild.toolkit.standin import Toolkit, read_json

_RESULTS = "CMakeFiles/HipBuildResults.cmake"
# The options with which a build runs CMake again.
_REGENERATING = {b"--regenerate-during-build", b"--check-build-system"}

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
    memory = build / build_trees.ENVIRONMENT
    remembered = _variables(memory)
    for name in _REMEMBERED:
        os.environ.pop(name, None)
    os.environ.update(remembered)

    candidates = (path / "pyproject.toml" for path in (source, *source.parents))
    pyproject = next(filter(Path.is_file, candidates), None)
    arguments = {name: given.get(settings.variable(name)) for name in settings.FIELDS}
    chosen = settings.load(arguments, pyproject.parent if pyproject else source)
    _warn_of_overruled(given)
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
        taken = build_trees.owned_by(build, Toolkit.containing(enabled)) if enabled else None
        if not taken or taken.settings.route == "port":
            chosen = chosen.naming_hipbuild()
        toolkit = Toolkit(chosen, None if taken else build / build_trees.OWN_TOOLKIT)
        if taken and taken.digest != toolkit.digest:
            raise HipBuildError("CUDA is already enabled with other settings", _COME_FIRST)
        characters.check_for_build_tools(toolkit.root, toolkit.is_fixed)
        patches.warn_if_untested(toolkit.rocm)
        remembered.setdefault("ROCM_PATH", str(toolkit.rocm.root))
        results = _describe(toolkit, Path(enabled) if enabled else toolkit.nvcc)
    files.update(memory, json.dumps(remembered, indent=1, sort_keys=True).encode())
    return {**results, "PYPROJECT": pyproject or ""}


def _variables(memory: Path) -> dict[str, str]:
    """Return the tree's variables: those that it remembers, and those that this run gives it."""
    present = {name: os.environ[name] for name in _REMEMBERED & os.environ.keys()}
    if not (remembered := read_json(memory)):
        return present
    if _is_regenerating():
        # A build does this in whatever shell it runs, whose variables are not meant for the tree.
        running = settings.of_running_build()
        asked = [name for name, rank in running.ranks.items() if rank == Rank.ASKED]
        return remembered | {settings.variable(name): running.text(name) for name in asked}
    for name in settings.FIELDS:
        if settings.rank_of_variable(name) < Rank.ASKED:
            present.pop(settings.variable(name), None)
    return remembered | present


def _is_regenerating() -> bool:
    """CMake has no variable for this."""
    with suppress(OSError):
        words = Path(f"/proc/{os.getppid()}/cmdline").read_bytes().split(b"\0")
        return not _REGENERATING.isdisjoint(words)
    return False


def _warn_of_overruled(variables: Mapping[str, str]) -> None:
    running = settings.of_running_build()
    for name, rank in running.ranks.items():
        variable = settings.variable(name)
        if rank == Rank.ASKED and variables.get(variable, "") not in ("", running.text(name)):
            cause = f"{variable} stays {variables[variable]}, because the CMake variable is set"
            remedy = f"To change it, configure with -D{variable}={running.text(name)}."
            say(diagnostic("", "warning", cause, remedy))


def _describe(toolkit: Toolkit, nvcc: Path) -> Results:
    missing = (
        f"CUDA::{one.links[0]} needs {one.package}"
        for one in components.ALL
        if one.rocm_library and not toolkit.rocm.library(one.rocm_library)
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
