"""The record of what a program asked for, with small programs in the place of compilers."""

import os
import shutil
import subprocess
import sys

import pytest
from support import write

from hipbuild.cache import Cache
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record
from hipbuild.record.observer import Observer
from hipbuild.settings import Settings


@pytest.fixture
def cache():
    return Cache.open(Settings())


@pytest.fixture
def observe(cache, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"file": "1", "folder/file": "1", "other": "1"}))
    (tmp_path / "link").symlink_to("file")

    def observe(*command, **options):
        observer = Observer(cache, "gcc", tmp_path_factory.mktemp("scratch"))
        environment = observer.watch(command, os.environ)
        subprocess.run(command, env=environment, capture_output=True, **options)
        return observer.seen().record()

    return observe


def relink(folder):
    (folder / "link").unlink()
    (folder / "link").symlink_to("other")


@pytest.mark.parametrize(
    ("script", "change"),
    [
        ("cat file", {"file": "2"}),
        ("cd folder; cat file", {"folder/file": "2"}),
        ("cat missing", {"missing": ""}),
        ("test -e missing/below", {"missing/below": ""}),
        ("ls folder", {"folder/new": ""}),
        ("readlink link", relink),
        ("test -e file", lambda folder: (folder / "file").unlink()),
    ],
)
def test_a_change_to_what_was_asked_is_noticed(observe, cache, tmp_path, script, change):
    record = observe("sh", "-c", script)
    write(tmp_path, {"unrelated": ""})
    os.utime(tmp_path / "file")
    assert Present(cache).holds(record)
    change(tmp_path) if callable(change) else write(tmp_path, change)
    assert not Present(cache).holds(record)


def test_variables_count_if_they_are_used_and_are_not_given_away(observe, cache, tmp_path):
    (write(tmp_path, {"tool": '#!/bin/sh\necho "${TOKEN}"\n'}) / "tool").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOKEN", "made-up-secret")
        record = observe("./tool")
        assert Present(cache, {**os.environ, "UNUSED": "1"}).holds(record)
    assert "made-up-secret" not in repr(record)
    assert list(Present(cache).changes(record)) == [f"{facts.VARIABLE}TOKEN"]


def test_another_program_of_the_name_on_path_is_noticed(observe, cache, tmp_path):
    record = observe("sh", "-c", "cat file")
    path = {**os.environ, "PATH": f"{tmp_path}/folder:{os.environ['PATH']}"}
    assert Present(cache, path).holds(record)
    shutil.copy(shutil.which("cat"), tmp_path / "folder")
    assert not Present(cache, path).holds(record)


@pytest.mark.parametrize(
    ("script", "gap"),
    [
        ("date", "the date or the time"),
        ("env -i /bin/cat file", "what cat reads cannot be observed"),
        ("echo | cat /dev/stdin", "the pipe /dev/stdin"),
        ("cat file; rm file", "file changed during the build"),
    ],
)
def test_gaps(observe, cache, script, gap):
    record = observe("sh", "-c", script)
    assert (gap in record.gap, Present(cache).holds(record)) == (True, False)


def test_a_library_still_finds_its_plugins_by_its_own_run_path(observe, tmp_path):
    host = '#include <dlfcn.h>\nint main() { return !dlopen("plugin.so", RTLD_NOW); }'
    write(tmp_path, {"host.c": host, "plugin.c": "int x;"})
    subprocess.run(["gcc", "-shared", "plugin.c", "-o", "folder/plugin.so"], check=True)
    subprocess.run(["gcc", "host.c", "-ldl", "-Wl,-rpath,$ORIGIN/folder"], check=True)
    assert "plugin.so is named without its folder" in observe("./a.out", check=True).gap


def test_a_program_gets_its_usual_answers(observe):
    code = """
import errno, os
os.close(os.open("new", os.O_CREAT | os.O_WRONLY, 0o400))
assert os.stat("new").st_mode & 0o777 == 0o400
try:
    os.stat("file/below")
except OSError as error:
    raise SystemExit(error.errno != errno.ENOTDIR)
raise SystemExit(1)
"""
    assert f"{facts.PRESENCE}file/below" in observe(sys.executable, "-c", code, check=True).facts


def test_moving_takes_the_innermost_folder_and_whole_names():
    record = Record({"c/a/x": "1", "c/a/b/x": "2", "c/ab/x": "3", "vCPATH": "/a/b:/c", "vX": "/a"})
    assert record.moved({"/a": ".", "/a/b": "<b>"}).facts == {
        "c./x": "1",
        "c<b>/x": "2",
        "c/ab/x": "3",
        "vCPATH": "<b>:/c",
        "vX": "/a",
    }


def test_records_that_contradict_each_other_have_a_gap():
    assert Record({"cx": "1"}).plus(Record({"cx": "2"})).gap == "x changed during the build"
