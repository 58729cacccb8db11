"""Unpacks a source distribution: `python -m corpus.sdist NAME==VERSION FOLDER`.

`pip download` would run its setup.py, which for most CUDA packages needs a toolkit.
"""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from hipbuild.errors import HipBuildError
from hipbuild.pip import internals


class _Unpacked(HipBuildError):
    """Stops pip before it builds anything."""


def unpack(requirement: str, folder: Path) -> None:
    def fetch(pip: internals.Pip) -> NoReturn:
        if not pip.fetch(next(pip.packages()), folder):
            sys.exit(f"{requirement} has no source distribution")
        raise _Unpacked(requirement)

    with suppress(_Unpacked):
        internals.run("install", ["--dry-run", "--no-deps", requirement], fetch, fetch)


if __name__ == "__main__":
    unpack(sys.argv[1], Path(sys.argv[2]).absolute())
