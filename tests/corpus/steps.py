"""Steps whose products are kept, so that a run can resume."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from corpus import TESTS, CorpusError
from hipbuild import files


def kept(folder: Path, key: object, make: Callable[[Path], object]) -> Path:
    """Fill an empty folder with `make`, unless that was finished before for the same key."""
    stamp, digest = folder / ".key", files.digest(key)
    if not stamp.is_file() or stamp.read_text() != digest:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make(folder)
        stamp.write_text(digest)
    return folder


def forget(folder: Path) -> None:
    (folder / ".key").unlink()


def tree_digest(folder: Path, *ignored: str) -> str:
    """Digest a folder's files, but for those that match a pattern."""
    found = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    found = [path for path in found if not any(map(path.match, ("*.pyc", *ignored)))]
    return files.digest([(str(p.relative_to(folder)), files.content_digest(p)) for p in found])


def call(*command: str | Path, cwd: Path | None = None) -> str:
    """Run a command, which may be one of this package's modules, and return its output."""
    words = list(map(str, command))
    path = os.pathsep.join(filter(None, [str(TESTS), os.environ.get("PYTHONPATH")]))
    env = {**os.environ, "PYTHONPATH": path}
    try:
        done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    except OSError as error:
        raise CorpusError(str(error)) from None
    if done.returncode:
        raise CorpusError(f"`{shlex.join(words)}` failed: {done.stderr.strip()[-1000:]}")
    return done.stdout
