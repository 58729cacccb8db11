"""Building a PyTorch extension against the installed torch, with its other build requirements.

An isolated build would fetch torch for CUDA, or have no torch at all.
"""

from __future__ import annotations

import dataclasses
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import pyproject_hooks
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from hipbuild import settings, sources
from hipbuild.components.torch import headers as torch_headers
from hipbuild.errors import HipBuildError, ToolFailed, diagnostic, say
from hipbuild.pip import installers
from hipbuild.pip.output import Backend, masked
from hipbuild.run import Build

# site/sitecustomize.py puts this folder on the path of every Python but pip.
_REQUIREMENTS = "_HIPBUILD_REQUIREMENTS"
_BUILD_FILES = ("setup.py", "CMakeLists.txt", "CMakeCache.txt", "Makefile", "meson.build")
_LEGACY = {"requires": ["setuptools"], "build-backend": "setuptools.build_meta:__legacy__"}


def installed_torch() -> Path | None:
    """Return torch's include folder, without importing torch."""
    spec = importlib.util.find_spec("torch")
    return Path(spec.origin).with_name("include") if spec and spec.origin else None


def uses_torch(project: Path) -> bool:
    """Whether a project is to be built against the installed torch."""
    if any(_name(text) == "torch" for text in _build_system(project).get("requires", ())):
        return True
    paths = filter(Path.is_file, (project / name for name in _BUILD_FILES))
    mentioned = any(re.search(rb"(?i)\btorch(\b|_dir)", path.read_bytes()) for path in paths)
    return mentioned and installed_torch() is not None


def with_backend(chosen: settings.Settings, project: Path) -> settings.Settings:
    """Let torch for CUDA choose NVIDIA's toolkit, unless the settings speak of AMD."""
    include = installed_torch()
    is_open = chosen.backend == "auto" and not chosen.arch and not chosen.rocm_path
    if is_open and include and torch_headers.is_for_cuda(include) and uses_torch(project):
        return dataclasses.replace(chosen, backend="cuda")
    return chosen


def provide(
    variables: Mapping[str, str],
    projects: Sequence[Path],
    work: Path,
    installer: installers.Installer,
    backend: Backend,
) -> dict[str, str]:
    """Install the projects' missing build requirements in `work`, and add what shows them."""
    if not installed_torch():
        raise HipBuildError(
            "this package is built against PyTorch, which is not installed",
            "First install the PyTorch that it will run with, for ROCm:\n"
            "https://pytorch.org/get-started/locally/",
        )
    folder = work / "requirements"
    shown = {_REQUIREMENTS: str(folder), "PATH": f"{folder}/bin:{variables['PATH']}"}
    variables = {**variables, **shown, **installers.without_isolation()}
    for project in projects:
        if system := _build_system(project):
            _add(system.get("requires", ()), folder, installer)
            if _may_ask_for_more(project, system):
                _add(_asked_by_backend(project, system, variables, backend), folder, installer)
    return variables


def header_path(build: Build, projects: Sequence[Path]) -> dict[str, str]:
    """Show CUDA's and torch's CUDA headers to a host compiler that CMake or make runs itself."""
    include, toolkit = installed_torch(), build.toolkit
    is_driven = any((p / name).is_file() for p in projects for name in _BUILD_FILES[1:])
    if not (toolkit and include and is_driven and torch_headers.is_for_rocm(include)):
        return {}
    ours = torch_headers.folder(toolkit.cache, include, toolkit.version), toolkit.include
    return {"CPATH": ":".join(filter(None, [*map(str, ours), os.environ.get("CPATH")]))}


def _build_system(project: Path) -> Mapping[str, Any]:
    pyproject = project / "pyproject.toml"
    table = settings.read_toml(pyproject).get("build-system", {}) if pyproject.is_file() else {}
    return _LEGACY | table if table or (project / "setup.py").is_file() else {}


def _name(text: str) -> str:
    try:
        return canonicalize_name(Requirement(text).name)
    except InvalidRequirement:
        return ""  # pip will report it.


def _may_ask_for_more(project: Path, system: Mapping[str, Any]) -> bool:
    """setuptools asks only for `setup_requires`, but runs setup.py to see, which imports torch."""
    if system["build-backend"].partition(":")[0] != "setuptools.build_meta":
        return True
    paths = sources.walk_all(project, (".py", ".cfg"))
    return any(re.search(rb"setup[-_]requires", path.read_bytes()) for path in paths)


def _asked_by_backend(
    project: Path, system: Mapping[str, Any], variables: Mapping[str, str], runner: Backend
) -> Sequence[str]:
    """Return requirements such as `setup_requires`. A failure is left to the build to report."""

    def run(cmd: Sequence[str], cwd: str | None = None, extra_environ: Any = None) -> None:
        runner(cmd, cwd, {**variables, **extra_environ})

    backend = pyproject_hooks.BuildBackendHookCaller(
        str(project), system["build-backend"], system.get("backend-path"), run, sys.executable
    )
    try:
        return backend.get_requires_for_build_wheel()
    except (ToolFailed, pyproject_hooks.BackendUnavailable):
        return []


def _add(requirements: Iterable[str], folder: Path, installer: installers.Installer) -> None:
    version = metadata.version("torch")
    wanted = []
    for text in requirements:
        if _name(text) not in ("torch", "hipbuild"):
            wanted.append(text)
        elif _name(text) == "torch" and not _admits(Requirement(text), version):
            cause = f"the package asks for {text}, but is built with the installed torch {version}"
            say(diagnostic("", "warning", masked(cause)))
    if not all(map(_is_installed, wanted)):
        folder.mkdir(exist_ok=True)
        installer.add_missing(wanted, folder)


def _is_installed(text: str) -> bool:
    """Spare the installer's start-up for a plain requirement that is met."""
    try:
        requirement = Requirement(text)
        version = metadata.version(requirement.name)
    except (InvalidRequirement, metadata.PackageNotFoundError):
        return False
    return not (requirement.url or requirement.extras) and _admits(requirement, version)


def _admits(requirement: Requirement, version: str) -> bool:
    applies = not requirement.marker or requirement.marker.evaluate()
    return not applies or requirement.specifier.contains(version, prereleases=True)
