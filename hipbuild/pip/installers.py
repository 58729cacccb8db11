"""What a build needs of pip and uv when they run as programs, behind one interface."""

from __future__ import annotations

import importlib.util
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

import hipbuild
from hipbuild import ownwheel, process
from hipbuild.errors import say
from hipbuild.pip.output import masked
from hipbuild.run import Build
from hipbuild.toolkit.standin import own_version

_STARTUP_HOOK = Path(hipbuild.__file__).absolute().parent / "torch" / "site"
# The parts of uv's cache that hold only what was downloaded. All others may hold what it built.
_UV_DOWNLOADS = re.compile(r"(?:archive|wheels|simple|flat-index|git|interpreter|python)-v\d+")
_UV_CACHE_OPTION = "--cache-dir"

Launch = tuple[list[str], dict[str, str]]


class Installer(Protocol):
    def add_missing(self, requirements: Sequence[str], folder: Path) -> None:
        """Install in `folder` what this environment lacks, without fetching another torch."""

    def launching(self, command: Sequence[str]) -> AbstractContextManager[Launch]:
        """Yield the command and the variables with which it keeps its cache of downloads."""


def for_command(command: Sequence[str]) -> Installer:
    if os.path.basename(command[0]) == "uv":
        return Uv(command[:1])
    if list(command[1:3]) == ["-m", "uv"]:
        return Uv(command[:3])
    return Pip([])


def environment(build: Build) -> dict[str, str]:
    """Return the variables for a command that may start either installer, in any way."""
    version = build.toolkit.version if build.toolkit else own_version()
    path = ":".join(filter(None, [str(_STARTUP_HOOK), build.environment.get("PYTHONPATH")]))
    variables = {
        "HipBuild_DIR": hipbuild.cmake_dir(),
        **build.environment,
        **ownwheel.environment(build.cache, version),
        "PYTHONPATH": path,
        "PIP_USE_PEP517": "1",
        # Neither keys the wheels that it builds by their environment. This beats --cache-dir.
        "UV_NO_CACHE": "1",
    }
    if "PIP_NO_CACHE_DIR" not in variables:
        # The start-up hook lifts this in each pip whose cache of wheels it can turn off alone.
        variables |= {"PIP_NO_CACHE_DIR": "1", "_HIPBUILD_PIP_DOWNLOADS": "1"}
    return variables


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

    def launching(self, command: Sequence[str]) -> AbstractContextManager[Launch]:
        return nullcontext((list(command), {}))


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
    def launching(self, command: Sequence[str]) -> Iterator[Launch]:
        """Give uv a cache for one run, in which only the downloads are links to its own."""
        words, option = list(command), []
        for index, word in enumerate(words):
            if word.partition("=")[0] == _UV_CACHE_OPTION:
                span = slice(index, index + (1 if "=" in word else 2))
                option, words[span] = words[span], []
                break
        status, text = process.capture([*self._program, "cache", "dir", "--color=never", *option])
        cache = Path(text.rstrip("\n").rpartition("\n")[2]).absolute()
        is_unwanted = "UV_NO_CACHE" in os.environ or not {"-n", "--no-cache"}.isdisjoint(words)
        if status or is_unwanted or "cache" in words[:4] or not _is_writable(cache):
            yield list(command), {}
            return
        # It is inside uv's own, because uv moves files from one part to another.
        with tempfile.TemporaryDirectory(prefix=".tmp-", dir=cache) as view:
            for part in filter(_UV_DOWNLOADS.fullmatch, os.listdir(cache)):
                Path(view, part).symlink_to(cache / part)
            try:
                yield words, {"UV_CACHE_DIR": view, "UV_NO_CACHE": "0"}
            finally:
                for part in filter(_UV_DOWNLOADS.fullmatch, os.listdir(view)):
                    with suppress(OSError):
                        if not (cache / part).exists():
                            Path(view, part).rename(cache / part)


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
