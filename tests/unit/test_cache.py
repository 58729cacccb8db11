"""The cache folder."""

import os
import pwd
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support import hipbuild, write

from hipbuild import HipBuildError, settings
from hipbuild.cache import Cache, ledger
from hipbuild.settings import Settings

HOLDER = """
import sys
from hipbuild import cache, files, settings
store = cache.Cache.open(settings.Settings(cache_dir=sys.argv[1]))
with store.in_use():
    files.write(store.entry("folders", "held") / "data", bytes(5000))
    print(flush=True)
    sys.stdin.read()
"""


def opened(folder, limit=Settings.cache_size):
    return Cache.open(Settings(cache_dir=str(folder), cache_size=limit))


def filled(folder):
    cache = opened(folder)
    for age, name in enumerate(["new", "middle", "old"]):
        cache.save("area", name, bytes(1000))
        os.utime(cache.root / "area" / name, (0, 1000 - age))
    return cache


def names(cache):
    return {entry.path.name for entry in cache.entries()}


def size(cache):
    return sum(entry.size for entry in cache.entries())


def account(cache):
    with ledger.opened(cache.root) as book:
        return book.total


def fill(cache, name, length):
    with cache.in_use():
        return write(cache.entry("folders", name), {"data": bytes(length)})


@contextmanager
def another_build(folder):
    command = [sys.executable, "-c", HOLDER, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as build:
        build.stdout.readline()
        yield build


@pytest.fixture
def counts(monkeypatch):
    """A list that grows whenever the whole cache is counted."""
    calls, entries = [], Cache.entries
    monkeypatch.setattr(Cache, "entries", lambda self: calls.append(1) or entries(self))
    return calls


def test_the_least_recently_used_go_first(tmp_path):
    cache = filled(tmp_path)
    assert cache.load("area", "old") == bytes(1000)
    cache.evict(2500)
    assert names(cache) == {"old", "new"}


def test_an_entry_that_cannot_fit_takes_no_others_with_it(tmp_path):
    filled(tmp_path)
    cache = opened(tmp_path, 4000)
    fill(cache, "huge", 5000)
    assert names(cache) == {"new", "middle", "old"}


@pytest.mark.parametrize("add", [fill, lambda cache, name, n: cache.save("area", name, bytes(n))])
def test_any_addition_keeps_the_limit_and_few_count_the_cache(tmp_path, counts, add):
    cache = opened(tmp_path, 100_000)
    for index in range(200):
        add(cache, str(index), 1000)
        assert account(cache) <= cache.limit
    assert len(counts) <= 12
    assert 85_000 < size(cache) == account(cache)


def test_hits_and_rewrites_neither_count_the_cache_nor_add_to_it(tmp_path, counts):
    cache = filled(tmp_path)
    fill(cache, "folder", 1000)
    counts.clear()
    for length in (1000, 3000, 10):
        fill(cache, "folder", length)
        cache.save("area", "new", bytes(length))
        assert cache.load("area", "old")
    assert counts == []
    assert account(cache) == size(cache)


def test_the_account_holds_under_concurrent_use(tmp_path):
    def work(index):
        cache = opened(tmp_path, 30_000)
        cache.save("area", str(index % 40), bytes(500))
        with cache.in_use():
            assert (fill(cache, str(index), 1000) / "data").exists()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(120)))
    cache = opened(tmp_path)
    assert size(cache) <= account(cache) <= 30_000


def test_a_running_build_keeps_only_its_own_folders(tmp_path):
    cache = filled(tmp_path)
    with another_build(tmp_path):
        cache.evict(0)
        assert names(cache) == {"held"}
        output = hipbuild("cache", "clean", "--all", env={"HIPBUILD_CACHE_DIR": tmp_path}).stdout
        assert "that a running build is using" in output
        assert names(cache) == {"held"}
    assert cache.clean().removed == 5000


def test_what_a_killed_build_wrote_is_counted(tmp_path, counts):
    cache = filled(tmp_path)
    with another_build(tmp_path) as build:
        build.send_signal(signal.SIGKILL)
    counts.clear()
    with cache.in_use():
        assert counts == []
    assert account(cache) == size(cache) > 8000


def test_files_deleted_by_hand_cost_no_other_entry(tmp_path):
    filled(tmp_path)
    cache = opened(tmp_path, 3500)
    (cache.root / "area/new").unlink()
    cache.save("area", "another", bytes(1000))
    assert names(cache) == {"another", "middle", "old"}
    assert account(cache) == size(cache)


def test_a_damaged_account_is_made_again(tmp_path):
    cache = filled(tmp_path)
    (cache.root / "account").write_bytes(b"damaged")
    fill(cache, "folder", 10)
    assert account(cache) == size(cache)


def test_what_trees_may_name_is_kept_while_it_can_work(tmp_path):
    cache, env = opened(tmp_path / "cache"), {"HIPBUILD_CACHE_DIR": tmp_path / "cache"}
    cache.keep(fill(cache, "works", 10), sys.executable)
    cache.keep(fill(cache, "orphan", 10), tmp_path / "deleted/python")
    cache.evict(0)
    assert "clean --all" in hipbuild("cache", "clean", env=env).stdout
    assert names(cache) == {"works"}
    hipbuild("cache", "clean", "--all", env=env)
    assert names(cache) == set()


def test_it_is_private(tmp_path):
    assert stat.S_IMODE(filled(tmp_path).root.stat().st_mode) == 0o700


def test_an_unusable_folder_gives_a_warning_and_a_spare(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert len(names(filled(tmp_path / "file" / "cache"))) == 3
    assert "cannot write to the cache in" in capsys.readouterr().err


@pytest.fixture
def spare(tmp_path, monkeypatch):
    """The cache's place for a user with no home, who is at work in `project`."""
    monkeypatch.chdir(write(tmp_path / "project", {"main.cu": ""}))
    for name in ("HOME", "XDG_CACHE_HOME", "HIPBUILD_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"hipbuild-{os.getuid()}"


@pytest.mark.parametrize("variables", [{}, {"XDG_CACHE_HOME": "relative"}, {"HOME": "relative"}])
def test_with_no_home_nothing_is_made_in_the_project(spare, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Cache.open(settings.load()).folder == spare
    assert stat.S_IMODE(spare.stat().st_mode) == 0o700
    assert os.listdir() == ["main.cu"]
    with pytest.raises(HipBuildError, match="there is no home folder for ~"):
        settings.load({"cache_dir": "~/cache"})


@pytest.mark.parametrize("is_link", [False, True])
def test_a_spare_that_others_could_write_to_is_refused(spare, tmp_path, is_link):
    if is_link:
        spare.symlink_to(tmp_path / "project")
    else:
        spare.mkdir()
        spare.chmod(0o777)
    with pytest.raises(HipBuildError, match=r"not a private folder[\s\S]*HIPBUILD_CACHE_DIR"):
        Cache.open(Settings())


def test_clean_removes_only_what_hipbuild_wrote(tmp_path):
    cache = filled(tmp_path)
    (tmp_path / "mine.txt").touch()
    env = {"HIPBUILD_CACHE_DIR": tmp_path}
    assert "area" in hipbuild("cache", "info", env=env).stdout
    hipbuild("cache", "clean", env=env)
    assert (names(cache), (tmp_path / "mine.txt").exists()) == (set(), True)


def test_only_cleaning_everything_removes_another_versions_cache(tmp_path):
    old, foreign = tmp_path / "layout-1/toolkits", tmp_path / "layout-of-a-paper"
    for folder in (old, foreign):
        folder.mkdir(parents=True)
    Cache(tmp_path).clean()
    assert old.exists()
    Cache(tmp_path).clean(kept_too=True)
    assert (old.parent.exists(), foreign.exists()) == (False, True)
