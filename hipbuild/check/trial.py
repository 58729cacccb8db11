"""Running a project's build as a trial, in a copy from which nothing is kept."""

from __future__ import annotations

import dataclasses
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import hipbuild
from hipbuild import files, process
from hipbuild.driver import TRIAL
from hipbuild.driver.trial.state import MARK, Note, Trial
from hipbuild.errors import HipBuildError, say
from hipbuild.pip.mirror import Mirror
from hipbuild.pip.output import masked
from hipbuild.rocm import installation
from hipbuild.settings import Settings, read_toml
from hipbuild.toolkit import commands

_SHOWN_LINES = 30
_COMPILER = re.compile(r"([\w.]+-)*(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?")
_COMPILER_CACHES = ("ccache", "sccache", "buildcache", "distcc", "icecc")
_COMPILING_BACKEND = re.compile(r"scikit|meson|cmake|maturin|hipbuild")
_CACHE_VARIABLES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "TORCH_EXTENSIONS_DIR", "SKBUILD_BUILD_DIR")
_HOME = str(Path(hipbuild.__file__).absolute().parent.parent)
_HIPBUILD = f"import sys; sys.path[0] = {_HOME!r}; from hipbuild.cli import main; sys.exit(main())"
_HOST_COMPILER = (
    f"import sys; sys.path.append({_HOME!r}); from hipbuild.driver.trial.host import main; main()"
)
_REFUSED = "It was kept from changing {}. A trial can write only by relative paths, and in TMPDIR."
_PLACEHOLDER = f"""
#include <stdio.h>
#include <stdlib.h>
__attribute__((weak)) int main(void) {{
  char path[4096];
  snprintf(path, sizeof path, "%s/was-run", getenv("{TRIAL}"));
  fopen(path, "w");
  fputs("{MARK}\\n", stderr);
  return 1;
}}
"""


class Outcome(NamedTuple):
    notes: list[Note]
    #: The end of the build's output, if it failed.
    failure: str
    trial: Trial
    mirror_root: str


def run(
    project: Path, command: Sequence[str], settings: Settings, folder: Path, is_verbose: bool
) -> Outcome:
    """Build in `folder`, with the given command or else with the project's usual one."""
    rocm = installation.require(settings)
    private = dataclasses.replace(settings, backend="rocm", rocm_path=str(rocm.root))
    outcome = _attempt(project, command, private, Trial(folder / "1"), is_verbose)
    if outcome.failure and outcome.trial.was_run.exists():
        say("hipbuild: the build runs a program of its own, so host code is now compiled in full")
        second = Trial(folder / "2")
        files.write(second.builds_host_code, b"")
        return _attempt(project, command, private, second, is_verbose)
    return outcome


def _attempt(
    project: Path, command: Sequence[str], settings: Settings, trial: Trial, is_verbose: bool
) -> Outcome:
    trial.temporary.mkdir(parents=True)
    (trial.folder / "project").symlink_to(project)
    mirror = Mirror(project, trial.mirror, is_sealed=True)
    _check_build_folders(command, mirror.project, trial)
    make = ["gcc", "-fPIC", "-x", "c", "-c", "-", "-o", str(trial.placeholder)]
    with process.start(make, stdin=subprocess.PIPE) as child:
        child.communicate(_PLACEHOLDER.encode())
    settings = dataclasses.replace(settings, cache_dir=str(trial.folder / "cache"))
    variables = _environment(trial, settings) | {"PWD": str(mirror.project)}
    last: deque[str] = deque(maxlen=_SHOWN_LINES)
    for words in [command] if command else _usual_commands(project, trial):
        start = [sys.executable, "-c", _HIPBUILD, "run", "--"]
        options = {"cwd": mirror.project, "env": variables, **process.CAPTURED}
        with (
            mirror.watching() as enter,
            process.start([*start, *words], preexec_fn=enter, **options) as child,
        ):
            for line in child.stdout or ():
                last.append(masked(os.fsdecode(line).rstrip().replace(mirror.root, "")))
                if is_verbose:
                    say(last[-1])
        if child.returncode:
            refused = (_REFUSED.format(path) for path in mirror.refused()[-1:])
            ending = "\n".join([*last, *refused]) or f"Its status is {child.returncode}."
            return Outcome(trial.notes(), ending, trial, mirror.root)
    return Outcome(trial.notes(), "", trial, mirror.root)


def _check_build_folders(command: Sequence[str], copy: Path, trial: Trial) -> None:
    with files.inside(copy):
        trees = commands.folders(command)
    if outside := [tree for tree in trees if not tree.resolve().is_relative_to(trial.folder)]:
        raise HipBuildError(
            f"the build folder {outside[0]} would be left with objects that are of no use",
            "With --compile, name it by a relative path. It is then made in a copy.",
        )


def _usual_commands(project: Path, trial: Trial) -> list[list[str]]:
    pyproject, tree = project / "pyproject.toml", str(trial.folder / "build")
    system = read_toml(pyproject).get("build-system", {}) if pyproject.is_file() else {}
    wheel = [sys.executable, "-m", "pip", "wheel", "--verbose", "--no-deps", "-w", tree, "."]
    if (project / "setup.py").is_file() or _COMPILING_BACKEND.search(str(system)):
        return [wheel]
    if (project / "CMakeLists.txt").is_file():
        options = shlex.split(os.environ.get("CMAKE_ARGS", ""))
        return [["cmake", "-S", ".", "-B", tree, *options], ["cmake", "--build", tree]]
    if (project / "meson.build").is_file():
        return [["meson", "setup", tree], ["meson", "compile", "-C", tree]]
    if any((project / name).is_file() for name in ("GNUmakefile", "makefile", "Makefile")):
        return [["make"]]
    if system:
        return [wheel]
    raise HipBuildError(
        f"{project} has no setup.py, pyproject.toml, CMakeLists.txt, meson.build or Makefile",
        "Give the command that builds it: hipbuild check --compile PATH -- COMMAND...",
    )


def _environment(trial: Trial, settings: Settings) -> dict[str, str]:
    """No cache may learn of a placeholder, so each is turned off or moved into the trial."""
    programs = trial.folder / "bin"
    for name, path in _compilers():
        files.update(programs / name, _before(path), 0o700)
    for name in filter(shutil.which, _COMPILER_CACHES):
        script = '#!/bin/sh\ncase $1 in -*) ;; *) exec "$@" ;; esac\n'
        files.update(programs / name, script.encode(), 0o700)
    variables = {name: text for name, text in os.environ.items() if name not in _CACHE_VARIABLES}
    for name in ("CC", "CXX"):
        first, *rest = variables.get(name, "").split() or [""]
        if os.path.isabs(first) and _COMPILER.fullmatch(os.path.basename(first)):
            own = programs / name / os.path.basename(first)
            files.update(own, _before(first), 0o700)
            variables[name] = " ".join([str(own), *rest])
    variables.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(settings.jobs or process.default_jobs()))
    return {
        **variables,
        **settings.as_environment(),
        TRIAL: str(trial.folder),
        "PATH": f"{programs}:{os.environ.get('PATH', os.defpath)}",
        "TMPDIR": str(trial.temporary),
        "XDG_CACHE_HOME": str(trial.folder / "caches"),
        "CCACHE_DISABLE": "1",
        "HIPBUILD_LAUNCHER": "none",
    }


def _compilers() -> Iterator[tuple[str, str]]:
    """Yield the host compilers on PATH. Of two with one name, the one that is found comes last."""
    for folder in filter(os.path.isdir, reversed(os.get_exec_path())):
        for name in filter(_COMPILER.fullmatch, os.listdir(folder)):
            path = os.path.abspath(os.path.join(folder, name))
            is_cache = os.path.basename(os.path.realpath(path)) in _COMPILER_CACHES
            if os.access(path, os.X_OK) and not is_cache:
                yield name, path


def _before(compiler: str) -> bytes:
    trying = [sys.executable, "-I", "-S", "-c", _HOST_COMPILER]
    lines = [
        "#!/bin/sh",
        f'[ -n "${TRIAL}" ] || exec {shlex.quote(compiler)} "$@"',
        f'exec {shlex.join([*trying, compiler])} "$@"\n',
    ]
    return os.fsencode("\n".join(lines))
