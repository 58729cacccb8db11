"""Making the copy of a git repository stand alone, and show no change that the original lacks."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

# A copy keeps a file's size and date, but not the rest of what the index remembers.
_SETTINGS = b"\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n\tfsmonitor = false\n"
_ABSOLUTE = re.compile(rb'^(gitdir: |\s*(?:worktree|hooksPath) *= *"?|)(?=/)', re.M | re.I)


def top(folder: Path) -> Path | None:
    return next((path for path in (folder, *folder.parents) if (path / ".git").exists()), None)


def tracked(folder: str | Path, *arguments: str) -> list[str]:
    return _git(folder, "ls-files", "-z", *arguments).split("\0")[:-1]


def contents(repository: Path) -> list[Path]:
    """Return all that git reads to describe a checkout."""
    if not (repository / ".git").exists():
        return []
    stores = _git(repository, "rev-parse", "--git-common-dir").splitlines()
    return [repository / name for name in (".git", *stores, *tracked(repository))]


def borrow_objects(folder: str, twin: str) -> bool:
    """If this is a store of history, have git read the original and add only to the copy."""
    if not (folder.endswith("/objects") and _is_in_store(folder)):
        return False
    os.mkdir(f"{twin}/info")
    Path(twin, "info/alternates").write_bytes(os.fsencode(folder) + b"\n")
    return True


def is_adapted(path: str) -> bool:
    names = ("/config", "/config.worktree", "/gitdir", "/commondir")
    return path.endswith("/.git") or (path.endswith(names) and _is_in_store(path))


def adapt(twin: Path, root: str) -> None:
    """Keep the paths in one of git's own files inside the mirror."""
    text = _ABSOLUTE.sub(lambda start: start[0] + os.fsencode(root), twin.read_bytes())
    twin.write_bytes(text + _SETTINGS if twin.name == "config" else text)


def hide_changes(
    checkout: str, copy_of: Callable[[str], str], is_outdated: Callable[[str], bool]
) -> None:
    """Have the copy's index overlook the links and the dates that the mirror alters."""

    def is_altered(mode: str, path: str) -> bool:
        if mode.startswith("120000"):
            return os.path.islink(path) and os.path.isabs(os.readlink(path))
        return is_outdated(path)

    entries = (line.split("\t", 1) for line in tracked(checkout, "--stage"))
    if altered := {name for mode, name in entries if is_altered(mode, f"{checkout}/{name}")}:
        index = _git(checkout, "rev-parse", "--git-path", "index").rstrip("\n")
        _git(
            checkout,
            *("update-index", "--no-split-index", "--assume-unchanged", "-z", "--stdin"),
            text="\0".join(altered.difference(tracked(checkout, "--modified"))),
            GIT_INDEX_FILE=copy_of(os.path.join(checkout, index)),
        )


def _is_in_store(path: str) -> bool:
    folder = os.path.dirname(path)
    marks = ("refs", "commondir")
    return os.path.isfile(f"{folder}/HEAD") and any(os.path.exists(f"{folder}/{m}") for m in marks)


def _git(folder: str | Path, *arguments: str, text: str = "", **variables: str) -> str:
    """Return git's answer, which is empty without git or outside a repository."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", *arguments]
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=inherited | variables,
            input=os.fsencode(text),
            capture_output=True,
        )
    except OSError:
        return ""
    return os.fsdecode(result.stdout)
