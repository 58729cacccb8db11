"""Where the cache is, and making sure that nobody else can write there."""

from __future__ import annotations

import errno
import os
import stat
import tempfile
from pathlib import Path

from hipbuild.errors import HipBuildError
from hipbuild.settings import Settings

REMEDY = "Set HIPBUILD_CACHE_DIR to a folder of your own."


def folder(settings: Settings) -> Path:
    if settings.cache_dir:
        return Path(settings.cache_dir).absolute()
    # A relative one would lie in the project. So does `~` when the user has no home.
    bases = (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"))
    base = next(filter(os.path.isabs, bases), None)
    return Path(base, "hipbuild") if base else spare()


def spare() -> Path:
    """Return the folder for a user who has no other."""
    temporary = tempfile.gettempdir()
    # That function's last resort is the current folder.
    if temporary == os.getcwd() and temporary not in ("/tmp", os.environ.get("TMPDIR")):
        raise HipBuildError("there is no home or temporary folder to hold the cache", REMEDY)
    return Path(temporary, _spare_name())


def prepare(root: Path) -> None:
    """Make a cache's own folder. It holds programs that hipbuild runs, so it must be private."""
    if root.parent.name == _spare_name():
        # Anybody can have taken this name first, or made it a link.
        root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = root.parent.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o022:
            raise PermissionError(errno.EPERM, "it is not a private folder")
        _check_owner(status)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    _check_owner(root.stat())


def _spare_name() -> str:
    return f"hipbuild-{os.getuid()}"


def _check_owner(status: os.stat_result) -> None:
    if status.st_uid != os.getuid():
        raise PermissionError(errno.EPERM, "it belongs to another user")
