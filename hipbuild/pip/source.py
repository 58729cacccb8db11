"""Getting a private copy of a package's source, without running any of it."""

from __future__ import annotations

import os
import re
import shutil
import stat
from pathlib import Path
from urllib.parse import unquote, urlsplit

from packaging.requirements import InvalidRequirement, Requirement

from hipbuild import process, sources
from hipbuild.errors import HipBuildError
from hipbuild.pip.arguments import PIP, Arguments

_EXTRAS = re.compile(r"(.*?)(\[[\w\s,.-]*\])?", re.DOTALL)
_LARGE_FILE = 16 * 1024**2
# pip cannot fetch a source without asking it for its metadata, so the question is cut short.
_STOP_BUILD_BACKEND = """\
import os
if os.getcwd().startswith(os.path.realpath(os.environ["TMPDIR"])):
    if os.path.exists("pyproject.toml") or os.path.exists("setup.py"):
        with open(os.path.join(os.environ["TMPDIR"], "unpacked"), "wb") as file:
            file.write(os.getcwdb())
        os._exit(1)
"""


def extras(text: str) -> str:
    """Return the `[...]` of a requirement or a path, or nothing."""
    if requirement := _parse(text):
        return f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    return _split_extras(text)[1]


def local_folder(text: str) -> Path | None:
    """Return the project folder that a requirement means, by pip's rules."""
    requirement = _parse(text)
    place = requirement.url or "" if requirement else _split_extras(text)[0]
    if place.startswith("file:"):
        place = unquote(urlsplit(place).path)
    is_path = "/" in place or place.startswith(".")
    return Path(place).resolve() if is_path and os.path.isdir(place) else None


def copy(folder: Path, work: Path) -> Path:
    """Copy a project, so that its build neither writes to it nor reuses earlier products.

    The folders above the copy hold links, so that paths through `..` still lead somewhere.
    """
    if not any((folder / name).exists() for name in ("pyproject.toml", "setup.py")):
        raise HipBuildError(f"{folder} has neither pyproject.toml nor setup.py")
    mirror = work / "mirror"
    for above in reversed(folder.parents):
        twin = mirror / above.relative_to("/")
        twin.mkdir()
        for entry in above.iterdir() if os.access(above, os.R_OK) else ():
            if entry != folder and entry not in folder.parents:
                (twin / entry.name).symlink_to(entry)
    _copy_tree(folder, mirror / folder.relative_to("/"), work.parent.resolve())
    return mirror / folder.relative_to("/")


def _copy_tree(source: Path, target: Path, skip: Path) -> None:
    target.mkdir()
    for entry in source.iterdir():
        twin, status = target / entry.name, entry.lstat()
        if entry.is_symlink():
            twin.symlink_to(entry.readlink())
        elif status.st_size > _LARGE_FILE or _is_history(entry):
            twin.symlink_to(entry)
        elif entry.is_file():
            shutil.copy2(entry, twin)
            twin.chmod(status.st_mode | stat.S_IWUSR)
        elif entry.is_dir() and entry != skip and not sources.is_generated(entry):
            _copy_tree(entry, twin, skip)


def _is_history(entry: Path) -> bool:
    """Only a repository's folders are shared, since even `git describe` rewrites its index."""
    return entry.parent.name in (".git", ".hg") and entry.is_dir()


def fetch(text: str, arguments: Arguments, work: Path) -> Path | None:
    """Have pip find, download and unpack a source; return None if a marker excludes it."""
    if _split_extras(text)[0].endswith(".whl"):
        raise HipBuildError(f"{text} is already built", "Name its source, or install it with pip.")
    scratch = work / "download"
    scratch.mkdir()
    (work / "sitecustomize.py").write_text(_STOP_BUILD_BACKEND)
    requirement = _parse(text)
    command = [
        *PIP,
        "download",
        *arguments.words_for("download", without=["--build-constraint", "--quiet"]),
        *("--no-deps", "--no-clean", "--no-build-isolation", f"--dest={scratch}"),
        *([f"--no-binary={requirement.name}"] if requirement else []),
        text,
    ]
    environment = {**os.environ, "TMPDIR": str(scratch), "PYTHONPATH": str(work)}
    status, output = process.capture(command, env=environment)
    if (scratch / "unpacked").exists():
        return Path(os.fsdecode((scratch / "unpacked").read_bytes()))
    if status == 0:
        return None
    complaints = [line for line in output.splitlines() if re.match(r"\s*(ERROR|error|fatal)", line)]
    advice = "hipbuild needs an sdist, a repository or a folder; a package's wheels are no use."
    raise HipBuildError(
        f"pip cannot get the source of {text}",
        "\n".join([*(complaints or output.splitlines()[-5:]), advice]),
    )


def _split_extras(text: str) -> tuple[str, str]:
    match = _EXTRAS.fullmatch(text)
    return (match[1], match[2] or "") if match else (text, "")


def _parse(text: str) -> Requirement | None:
    try:
        return None if os.path.isfile(_split_extras(text)[0]) and "." in text else Requirement(text)
    except InvalidRequirement:
        return None
