"""`hipbuild run`: any command, which may be an installer, or start one."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from packaging.utils import canonicalize_name

from hipbuild import codeobjects, process
from hipbuild.errors import diagnostic, say
from hipbuild.pip import installers, isolation, verdict
from hipbuild.pip.output import Backend
from hipbuild.run import building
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
    is_installer = bool(_INSTALLER.fullmatch(program.removeprefix("-m ")))
    installer = installers.for_command(command)
    with (
        building(settings, command=command) as build,
        tempfile.TemporaryDirectory(prefix="pip-work-") as folder,
    ):
        work = Path(folder)
        variables = installers.environment(build) | installers.uv_on_path(build)
        variables |= isolation.header_path(build, projects)
        if build.toolkit:
            build_trees.retarget(build.toolkit, command)
            variables[installers.RECORDS] = folder
        if projects and (is_front_end or is_installer) and _NO_ISOLATION.isdisjoint(command):
            quiet = Backend(None, is_verbose=False, is_silent=True)
            variables = isolation.provide(variables, projects, work, installer, quiet)
            # Unlike pip and uv, this tool has no variable for it.
            command = [*command, "--no-isolation"] if is_front_end else command
        elif build.toolkit and isolation.installed_torch():
            # This stops any isolated build that asks for torch, and the error quotes it.
            (work / "no-torch.txt").write_text("torch==0+install.this.package.with.hipbuild.pip\n")
            variables |= installers.constrained(variables, work / "no-torch.txt")
        with installer.launching(command, variables) as (words, variables):
            # Open files are passed on for the sake of make's job server.
            process.call(words, env=variables, close_fds=False)
        if build.toolkit:
            _report(work, build.toolkit.settings.arch)


def _report(records: Path, targets: Sequence[str]) -> None:
    """Say what the installer will not: that a package came without GPU code."""
    built = set()
    for wheel in sorted(records.glob("built-*/*.whl")):
        built.add(canonicalize_name(wheel.name.partition("-")[0]))
        source = wheel.with_name("source")
        expected = verdict.expectation(sorted(source.rglob("*.cu")), source)
        if fault := verdict.judge(wheel, codeobjects.survey(wheel), expected, targets):
            say(diagnostic("", "warning", fault, verdict.ADVICE))
    if (asked := records / installers.ASKED_FOR).exists():
        names = sorted(set(map(canonicalize_name, asked.read_text().split())) - built)
        if names or not built:
            say(
                f"hipbuild: the installer did not build {', '.join(names) or 'any package'}, "
                "but took what is published or installed.\n"
                "  `hipbuild pip install` builds a package for AMD GPUs from its source."
            )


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
    if url := re.search(r"\bfile:/\S*", path):
        inside = re.search(r"[#&]subdirectory=([^&]*)", url[0])
        path = os.path.join(unquote(urlsplit(url[0]).path), inside[1] if inside else "")
    elif not os.path.isdir(path):
        path = re.sub(r"(\[[^/]*\])?\s*(;.*)?$", "", path) if re.match(r"\.|.*/", path) else ""
    return Path(path).resolve() if os.path.isdir(path) else None
