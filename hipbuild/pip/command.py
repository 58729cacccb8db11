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

_INSTALLER = re.compile(r"pip[\d.]*|uv")
_BUILD_FRONT_ENDS = ("-m build", "pyproject-build")
_NO_ISOLATION = {"--no-build-isolation", "--no-isolation", "-n"}


def run(command: Sequence[str], settings: Settings) -> None:
    projects = _torch_projects(command)
    if projects:
        settings = isolation.with_backend(settings, projects[0])
    program = _program(command)
    is_front_end = program in _BUILD_FRONT_ENDS
    isolates = is_front_end or _INSTALLER.fullmatch(program.removeprefix("-m "))
    with building(settings) as build, tempfile.TemporaryDirectory(prefix="pip-work-") as work:
        if build.toolkit:
            build_trees.retarget(build.toolkit, command)
        if projects and isolates and _NO_ISOLATION.isdisjoint(command):
            variables = isolation.environment(build, projects, Path(work), index_options=[])
            # Unlike pip and uv, this tool has no variable for it.
            command = [*command, "--no-isolation"] if is_front_end else command
        else:
            variables = build.for_installer(command) | isolation.header_path(build, projects)
            if build.toolkit and isolation.installed_torch():
                variables |= _forbidding_torch(build, Path(work))
        # Open files are passed on for the sake of make's job server.
        process.call(command, env=variables, close_fds=False)


def _torch_projects(command: Sequence[str]) -> list[Path]:
    """Return those among the folders that a command names, or else the current one."""
    if not isolation.installed_torch():
        return []
    named = [folder for word in command[1:] if (folder := _folder(word))]
    is_pip = any(re.fullmatch(r"pip[\d.]*", os.path.basename(word)) for word in command[:3])
    folders = named if named or is_pip else [Path.cwd()]
    return list(filter(isolation.uses_torch, dict.fromkeys(folders)))


def _program(command: Sequence[str]) -> str:
    return " ".join(command[1:3]) if "-m" in command[1:2] else os.path.basename(command[0])


def _folder(word: str) -> Path | None:
    path = re.sub(r"^-[BCSe](?=.)|^--editable=", "", word)
    return Path(path).resolve() if os.path.isdir(path) else source.local_folder(path)


def _forbidding_torch(build: Build, work: Path) -> dict[str, str]:
    """Stop any isolated build that asks for torch. pip's error quotes the constraint."""
    constraint = work / "no-torch.txt"
    constraint.write_text("torch==0+install.this.package.with.hipbuild.pip\n")
    variables = build.for_installer(["pip"])
    names = variables.keys() & {"PIP_BUILD_CONSTRAINT", "UV_BUILD_CONSTRAINT"}
    extended = {name: f"{variables[name]} {constraint.as_uri()}" for name in names}
    # pip before 26.2 gets it from site/sitecustomize.py.
    return extended | {"_HIPBUILD_BUILD_CONSTRAINT": constraint.as_uri()}
