"""The digest of hipbuild's own files is remembered, and never stale."""

import os
import time

import pytest
from support import write

from hipbuild.cache import Cache
from hipbuild.toolkit import version


def edit_keeping_size_and_date(folder):
    dates = (folder / "part/b.h").stat()
    write(folder, {"part/b.h": "3"})
    os.utime(folder / "part/b.h", ns=(dates.st_atime_ns, dates.st_mtime_ns))


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setattr(version, "_PACKAGE", tmp_path / "package")
    folder = write(tmp_path / "package", {"a.py": "1", "part/b.h": "2"})
    time.sleep(0.05)  # A stamp is trusted only once the clock has moved on.
    return folder


@pytest.mark.parametrize(
    "change",
    [
        edit_keeping_size_and_date,
        lambda folder: write(folder, {"part/new/c.h": ""}),
        lambda folder: (folder / "a.py").unlink(),
    ],
)
def test_any_change_gives_another_version(package, tmp_path, change):
    cache = Cache(tmp_path / "cache")
    before = version.remembered(cache)
    change(package)
    assert before != version.remembered(cache) == version.own_version()


def test_unchanged_files_are_not_digested_again(package, tmp_path, monkeypatch):
    cache = Cache(tmp_path / "cache")
    before = version.remembered(cache)
    monkeypatch.delattr(version, "own_version")
    assert version.remembered(cache) == before
