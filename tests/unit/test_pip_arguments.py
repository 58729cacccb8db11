"""Telling packages from pip's options."""

import pytest
from support import run, snapshot, write

from hipbuild import HipBuildError
from hipbuild.pip import source
from hipbuild.pip.arguments import Arguments, Wanted


def test_options_go_only_to_the_commands_that_know_them():
    words = ["-vU", "a==1", "-t", "my dir", "-C", "x=y z", "--no-deps", "-e", ".", "b[c]"]
    arguments = Arguments("install", words)
    assert set(arguments.wanted) == {Wanted("a==1"), Wanted("b[c]"), Wanted(".", editable=True)}
    assert arguments.words_for("wheel") == ["--verbose", "--config-settings=x=y z", "--no-deps"]
    assert "--target=my dir" in arguments.words_for("install")


def test_requirements_files(tmp_path):
    listed = b"\xef\xbb\xbfa \\\r\n  >=1  # why\r\n--no-index\r\n-r more.txt\r\n-c pins.txt\r\n"
    write(tmp_path, {"r.txt": listed, "more.txt": "b; os_name == 'posix'"})
    arguments = Arguments("install", ["-r", str(tmp_path / "r.txt")])
    assert [(item.text.split(), item.listed) for item in arguments.wanted] == [
        (["a", ">=1"], True),
        (["b;", "os_name", "==", "'posix'"], True),
    ]
    assert arguments.words_for("install") == ["--no-index", f"--constraint={tmp_path}/pins.txt"]


@pytest.mark.parametrize(
    ("text", "message"), [("-r r.txt", "include each other"), ("a --hash=sha256:0", "hashes")]
)
def test_bad_requirements_files(tmp_path, text, message):
    with pytest.raises(HipBuildError, match=message):
        Arguments("install", ["-r", str(write(tmp_path, {"r.txt": text}) / "r.txt")])


def test_folders_and_extras(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"my pkg/setup.py": "", "name/setup.py": ""}))
    for text in ("./my pkg", "my pkg/[x]", f"a @ {(tmp_path / 'my pkg').as_uri()}"):
        assert source.local_folder(text) == tmp_path / "my pkg"
    assert source.local_folder("name") is None
    assert [source.extras(text) for text in ("a[y,x]>=1", ".[x]", "a")] == ["[x,y]", "[x]", ""]


def test_a_copy_reaches_its_siblings_and_leaves_products_behind(tmp_path):
    names = ["p/setup.py", "p/build/lib.linux/old.so", "p/build/script.sh", "p/env/pyvenv.cfg"]
    write(tmp_path / "repo", {**dict.fromkeys(names, ""), "common/k.cu": "kernel"})
    (tmp_path / "work/0").mkdir(parents=True)
    copy = source.copy(tmp_path / "repo/p", tmp_path / "work/0")
    copied = {str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file()}
    assert copied == {"setup.py", "build/script.sh"}
    assert (copy / "../common/k.cu").read_text() == "kernel"


def test_git_in_the_copy_of_a_project_leaves_the_original_alone(tmp_path):
    project = write(tmp_path / "project", {"setup.py": ""})
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "first"], ["tag", "v1"]):
        run("git", *identity, *command, cwd=project)
    before = snapshot(project)
    work = write(tmp_path / "scratch", {"work/mark": ""}) / "work"
    copy = source.copy(project, work)
    assert run("git", "describe", "--tags", "--dirty", cwd=copy).stdout == "v1\n"
    run("git", "status", cwd=copy)
    assert snapshot(project) == before
