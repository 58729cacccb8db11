"""The cache folder."""

import os
import stat
import tempfile

from support import hipbuild

from hipbuild.cache import Cache
from hipbuild.settings import Settings


def filled(folder):
    cache = Cache.open(Settings(cache_dir=str(folder)))
    for age, name in enumerate(["new", "middle", "old"]):
        cache.save("area", name, bytes(1000))
        os.utime(cache.root / "area" / name, (0, 1000 - age))
    return cache


def names(cache):
    return {entry.path.name for entry in cache.entries()}


def test_the_least_recently_used_go_first(tmp_path):
    cache = filled(tmp_path)
    assert cache.load("area", "old") == bytes(1000)
    cache.evict(2500)
    assert names(cache) == {"old", "new"}


def test_nothing_is_evicted_under_a_running_build(tmp_path):
    cache = filled(tmp_path)
    with cache.in_use():
        cache.evict(0)
    assert len(names(cache)) == 3


def test_it_is_private(tmp_path):
    assert stat.S_IMODE(filled(tmp_path).root.stat().st_mode) == 0o700


def test_an_unusable_folder_gives_a_warning_and_a_spare(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert len(names(filled(tmp_path / "file" / "cache"))) == 3
    assert "cannot write to the cache in" in capsys.readouterr().err


def test_clean_removes_only_what_hipbuild_wrote(tmp_path):
    cache = filled(tmp_path)
    (tmp_path / "mine.txt").touch()
    env = {"HIPBUILD_CACHE_DIR": tmp_path}
    assert "area" in hipbuild("cache", "info", env=env).stdout
    hipbuild("cache", "clean", env=env)
    assert (names(cache), (tmp_path / "mine.txt").exists()) == (set(), True)
