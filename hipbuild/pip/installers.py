"""What a build needs of pip and uv when they run as programs, behind one interface."""

from __future__ import annotations

import importlib.util
import itertools
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

import hipbuild
from hipbuild import files, ownwheel, process
from hipbuild.errors import say
from hipbuild.pip.output import masked
from hipbuild.run import Build
from hipbuild.toolkit import version

#: Names a folder where installers leave each wheel that they build, and what they were asked for.
RECORDS = "_HIPBUILD_BUILT"
ASKED_FOR = "asked-for"

_PACKAGE = Path(hipbuild.__file__).absolute().parent
_STARTUP_HOOK = _PACKAGE / "torch" / "site"
# Each says that an installer's whole cache is off only because hipbuild turned it off.
_MARKS = {"PIP_NO_CACHE_DIR": "_HIPBUILD_PIP_DOWNLOADS", "UV_NO_CACHE": "_HIPBUILD_UV_DOWNLOADS"}
# The parts of uv's cache that hold only what was downloaded. All others may hold what it built.
_UV_DOWNLOADS = re.compile(r"(?:archive|wheels|simple|flat-index|git|interpreter|python)-v\d+")
_UV_CACHE_OPTION = "--cache-dir"

Launch = tuple[list[str], dict[str, str]]


class Installer(Protocol):
    def add_missing(self, requirements: Sequence[str], folder: Path) -> None:
        """Install in `folder` what this environment lacks, without fetching another torch."""

    def launching(
        self, command: Sequence[str], variables: Mapping[str, str]
    ) -> AbstractContextManager[Launch]:
        """Yield a command and an environment with which it may keep its cache of downloads."""


def for_command(command: Sequence[str]) -> Installer:
    if os.path.basename(command[0]) == "uv":
        return Uv([shutil.which(command[0]) or command[0]])
    if list(command[1:3]) == ["-m", "uv"]:
        return Uv(command[:3])
    return Pip([])


def environment(build: Build) -> dict[str, str]:
    """Return the variables for a command that may start either installer, in any way."""
    path = ":".join(filter(None, [str(_STARTUP_HOOK), build.environment.get("PYTHONPATH")]))
    variables = {
        "HipBuild_DIR": hipbuild.cmake_dir(),
        **build.environment,
        **ownwheel.environment(build.cache, version.remembered(build.cache)),
        "PYTHONPATH": path,
        "PIP_USE_PEP517": "1",
    }
    # Neither keys the wheels that it builds by their environment, and these beat --cache-dir. The
    # start-up hook and `Uv.launching` lift them wherever they can keep out those wheels alone.
    for ban, mark in _MARKS.items():
        if variables.get(ban, "0").lower() in ("", "0", "false", "no", "off"):
            variables |= {ban: "1", mark: "1"}
    return variables


def uv_on_path(build: Build) -> dict[str, str]:
    """Lead a script's `uv` through `Uv.launching`."""
    if _MARKS["UV_NO_CACHE"] in os.environ or not (uv := shutil.which("uv")):
        return {}
    start = f"import sys; sys.path.insert(0, {str(_PACKAGE.parent)!r}); import runpy; "
    start += "runpy.run_module('hipbuild.pip', run_name='__main__')"
    script = (
        f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", start, os.path.abspath(uv)])} "$@"\n'
    )
    folder = build.cache.entry("launchers", files.digest(script))
    files.update(folder / "uv", os.fsencode(script), 0o700)
    return {"PATH": f"{folder}:{build.environment['PATH']}"}


def constrained(variables: Mapping[str, str], constraint: Path) -> dict[str, str]:
    """Add a file of constraints on the requirements of isolated builds."""
    names = ("UV_BUILD_CONSTRAINT", ownwheel.BUILD_CONSTRAINTS)
    return {name: f"{variables[name]} {constraint.as_uri()}" for name in names}


def without_isolation() -> dict[str, str]:
    # pip reads its variable the wrong way round.
    return {"PIP_NO_BUILD_ISOLATION": "0", "UV_NO_BUILD_ISOLATION": "1"}


class Pip:
    def __init__(self, index_options: Sequence[str]) -> None:
        self._index_options = index_options

    def add_missing(self, requirements: Sequence[str], folder: Path) -> None:
        if not importlib.util.find_spec("pip"):
            Uv(["uv"]).add_missing(requirements, folder)
            return
        constraint, report = folder.with_name("torch.txt"), folder.with_name("report.json")
        constraint.write_text(f"torch=={metadata.version('torch')}\n")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        install += self._index_options
        # With --target pip ignores what is installed, and would fetch torch for whatever needs it.
        plan = ["--dry-run", f"--report={report}", f"--constraint={constraint}"]
        process.call([*install, *plan, *requirements])
        missing = [_pinned(item) for item in json.loads(report.read_bytes())["install"]]
        present = {f"{d.name}=={d.version}" for d in metadata.distributions(path=[str(folder)])}
        if missing := [text for text in missing if text not in present]:
            _announce(missing)
            process.call([*install, "--no-deps", "--upgrade", f"--target={folder}", *missing])

    def launching(
        self, command: Sequence[str], variables: Mapping[str, str]
    ) -> AbstractContextManager[Launch]:
        return nullcontext((list(command), dict(variables)))


class Uv:
    def __init__(self, program: Sequence[str]) -> None:
        self._program = list(program)

    def add_missing(self, requirements: Sequence[str], folder: Path) -> None:
        install = [*self._program, "pip", "install", "--python", sys.executable]
        plan = [*install, "--dry-run", "--system", "--break-system-packages", "--color=never"]
        constraint = folder.with_name("torch.txt")
        constraint.write_text(f"torch=={metadata.version('torch')}\n")
        plan += ["--constraint", constraint.as_uri(), *requirements]
        status, text = process.capture(plan)
        if status:
            process.call(plan)
        if missing := re.findall(r"^ \+ (.+)", text, re.MULTILINE):
            _announce(missing)
            process.call([*install, "--quiet", "--no-deps", f"--target={folder}", *missing])

    @contextmanager
    def launching(self, command: Sequence[str], variables: Mapping[str, str]) -> Iterator[Launch]:
        """Give uv a cache for one run, in which only the downloads are links to its own."""
        command = [*self._program, *command[len(self._program) :]]
        if RECORDS in variables and not {"install", "sync", "add"}.isdisjoint(command):
            Path(variables[RECORDS], ASKED_FOR).touch()
        words, option = list(command), []
        for index, word in enumerate(words):
            if word.partition("=")[0] == _UV_CACHE_OPTION:
                span = slice(index, index + (1 if "=" in word else 2))
                option, words[span] = words[span], []
                break
        is_wanted = _MARKS["UV_NO_CACHE"] in variables and {"-n", "--no-cache"}.isdisjoint(words)
        cached = {**variables, "UV_NO_CACHE": "0"}
        if is_wanted and "cache" in words[: len(self._program) + 1]:
            yield command, cached
            return
        status, text = process.capture([*self._program, "cache", "dir", *option], env=cached)
        cache = Path(re.sub(r"\x1b\[\d*m", "", text).rstrip("\n").rpartition("\n")[2]).absolute()
        if status or not is_wanted or not _is_writable(cache):
            yield command, dict(variables)
            return
        with _view_of(cache) as view:
            yield words, cached | {"UV_CACHE_DIR": str(view)}


@contextmanager
def _view_of(cache: Path) -> Iterator[Path]:
    """It lies inside uv's cache, since uv renames across parts, and lasts, since uv links to it."""
    for number in itertools.count():
        view = cache / "hipbuild" / str(number)
        with files.locked(view.with_suffix(".lock"), wait=False) as is_free:
            if is_free:
                view.mkdir(exist_ok=True)
                _keep_only_downloads(view, cache)
                try:
                    yield view
                finally:
                    _keep_only_downloads(view, cache)
                return


def _keep_only_downloads(view: Path, cache: Path) -> None:
    for part in view.iterdir():
        if not part.is_dir():
            part.unlink()
        elif part.is_symlink():
            continue
        elif _UV_DOWNLOADS.fullmatch(part.name) and not (cache / part.name).exists():
            part.rename(cache / part.name)
        else:
            shutil.rmtree(part)
    for name in filter(_UV_DOWNLOADS.fullmatch, os.listdir(cache)):
        if not (view / name).exists():
            (view / name).symlink_to(cache / name)


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def _announce(requirements: Sequence[str]) -> None:
    say(masked(f"hipbuild: fetching build requirements: {', '.join(requirements)}"))


def _pinned(item: Mapping[str, Any]) -> str:
    """Return the requirement for one entry of pip's report."""
    name, origin = item["metadata"]["name"], item["download_info"]
    if not item["is_direct"]:
        return f"{name}=={item['metadata']['version']}"
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"{name} @ {url}{inside}"
