"""`hipbuild run`: any command, which may be an installer at work on a PyTorch extension."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hipbuild import process
from hipbuild.pip import isolation, source
from hipbuild.run import Build, building
from hipbuild.settings import Settings
from hipbuild.toolkit import build_trees

_INSTALLER = re.compile(r"pip[\d.]*|uv|pyproject-build|build")
_NO_ISOLATION = ("--no-build-isolation", "--no-isolation", "-n")


def run(command: Sequence[str], settings: Settings) -> None:
    with building(settings) as build, tempfile.TemporaryDirectory(prefix="pip-work-") as work:
        if build.toolkit:
            build_trees.retarget(build.toolkit, command)
        # Open files are passed on for the sake of make's job server.
        process.call(command, env=_environment(build, command, Path(work)), close_fds=False)


def _environment(build: Build, command: Sequence[str], work: Path) -> dict[str, str]:
    variables = build.for_installer(command)
    if not isolation.installed_torch():
        return variables
    is_installer = _INSTALLER.fullmatch(_program(command))
    named = [folder for word in command[1:] if (folder := _folder(word))]
    implied = [] if named or _program(command).startswith("pip") else [Path.cwd()]
    projects = list(filter(isolation.uses_torch, dict.fromkeys([*named, *implied])))
    if projects and is_installer and not any(word in _NO_ISOLATION for word in command):
        return isolation.environment(build, projects, work, index_options=[])
    if build.toolkit:
        _forbid_fetching_torch(variables, work)
    return variables | isolation.header_path(build, projects)


def _program(command: Sequence[str]) -> str:
    return command[2] if command[1:2] == ["-m"] and command[2:] else os.path.basename(command[0])


def _folder(word: str) -> Path | None:
    path = re.sub(r"^-[BCSe](?=.)|^--editable=", "", word)
    return Path(path).resolve() if os.path.isdir(path) else source.local_folder(path)


def _forbid_fetching_torch(variables: dict[str, str], work: Path) -> None:
    """Stop an isolated build that asks for torch. pip's error quotes the constraint."""
    constraint = work / "no-torch.txt"
    constraint.write_text("torch==0+install.this.package.with.hipbuild.pip\n")
    for name in variables.keys() & {"PIP_BUILD_CONSTRAINT", "UV_BUILD_CONSTRAINT"}:
        variables[name] += f" {constraint.as_uri()}"
