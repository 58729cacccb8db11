"""pip's arguments mean what they mean to pip, and their secrets stay secret."""

import hashlib
import http.server
import sys
import threading
from functools import partial

import pytest
from projects import OFFLINE, hollow_wheel, install, installed, project, release, sdist
from support import run, snapshot, write

TRUE, FALSE = 'os_name == "posix"', 'os_name == "nt"'
pytestmark = pytest.mark.core

EXTRA = "Provides-Extra: x\nRequires-Dist: {}; extra == 'x'\n"
# Shows whether the toolkit was in view, and leaves a mark where it ran.
BUILT = "out[INFO + '.txt'] = str(['CUDACXX' in os.environ, config_settings]); open('mark', 'w')"


def reports(site):
    return {path.name.split("-")[0]: path.read_text() for path in site.glob("*.txt")}


def like_pip(top, *arguments, env=None):
    """Install with both, check that they agree, and return which packages hipbuild built."""
    before = snapshot(top / "in")
    install(top, "--allow-no-gpu-code", *arguments, env=env)
    assert snapshot(top / "in") == before
    command = [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--target", "theirs"]
    run(*command, *arguments, cwd=top, env={**OFFLINE, "CUDACXX": None, **(env or {})})
    assert installed(top / "site") == installed(top / "theirs")
    ours = reports(top / "site")
    assert {n: text.replace("True", "False") for n, text in ours.items()} == reports(top / "theirs")
    return sorted(name for name, text in ours.items() if "True" in text)


def test_the_command_line(tmp_path):
    top = tmp_path / "in"
    for name in ("a", "b", "c", "c/inner", "d", "e"):
        project(top / name, BUILT, more=EXTRA.format(f"for_{name[-1]}"))
        hollow_wheel(top / "index", f"for_{name[-1]}")
    sdist(top / "index", top / "e")
    hollow_wheel(top / "index", "e")
    arguments = [
        f"./in/a[x] ; {TRUE}",
        f"./in/b ; {FALSE}",
        f"b @ {top.as_uri()}/b ; {FALSE}",
        f"absent ; {FALSE}",
        f"inner[x] @ {top.as_uri()}/c#subdirectory=inner",
        f"{top.as_uri()}/d#egg=d",
        f"e[x]>=1 ; {TRUE}",
        *("--no-bin=e", "-fin/index", "-C", "key=a value"),
    ]
    assert like_pip(tmp_path, *arguments) == ["a", "d", "e", "inner"]
    assert "for_a-1.0" in installed(tmp_path / "site")


def test_requirements_and_constraints_files(tmp_path):
    top = tmp_path / "in"
    for name in ("local", "redirected"):
        project(top / name, BUILT)
    for version in ("1.0", "2.0"):
        source = project(tmp_path / "gpu", BUILT, {"k.cu": ""}, version=version)
        sdist(top / "deploy/sdists", source, version)
        hollow_wheel(top / "deploy/more/wheels", "plain", version)
    files = {
        "r.txt": "-f sdists\r\n-r more/r.txt # why\r\n-c more/pins.txt\r\n".encode("utf-16"),
        "more/r.txt": b"\xef\xbb\xbfgpu \\\n --config-settings=k=v\nplain\n-r latin.txt\n",
        "more/latin.txt": b"# coding: latin-1\n# \xe9\n./${WHERE}/local\nredirected\n",
        "more/pins.txt": "--find-links wheels\ngpu<2\nplain<2\n-c places.txt",
        "more/places.txt": f"redirected @ {top.as_uri()}/redirected",
    }
    write(top / "deploy", files)
    built = like_pip(tmp_path, "-r", "in/deploy/r.txt", env={"WHERE": "in"})
    assert built == ["gpu", "local", "redirected"]
    assert {"gpu-1.0", "plain-1.0"} <= set(installed(tmp_path / "site"))


def test_a_hash_is_that_of_the_source(tmp_path):
    archive = sdist(tmp_path / "in", project(tmp_path / "gpu", BUILT, {"k.cu": ""}))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    lines = {"good": digest, "bad": digest[::-1]}
    write(tmp_path, {name: f"gpu==1.0 --hash=sha256:{value}" for name, value in lines.items()})
    result = install(tmp_path, "-f", "in", "-r", "bad", check=False)
    assert "DO NOT MATCH THE HASHES" in result.stderr
    assert like_pip(tmp_path, "-f", "in", "-r", "good") == ["gpu"]


def test_a_repository_with_a_subdirectory(tmp_path):
    project(tmp_path / "in/sub", BUILT)
    release(tmp_path / "in", "v1")
    assert like_pip(tmp_path, f"git+{tmp_path.as_uri()}/in#egg=sub&subdirectory=sub") == ["sub"]
    origins = {path.read_text() for path in tmp_path.glob("*/sub-1.0.dist-info/direct_url.json")}
    assert len(origins) == 1


def test_a_project_with_only_setup_py_is_built_through_pep_517(tmp_path):
    setup = """import sys, setuptools
assert "setuptools.build_meta" in sys.modules
setuptools.setup(name="old", version="1", py_modules=[])"""
    install(tmp_path, "--no-build-isolation", write(tmp_path / "old", {"setup.py": setup}))
    assert installed(tmp_path / "site") == ["old-1"]


@pytest.fixture
def server(tmp_path):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def test_secrets_in_urls_are_masked(tmp_path, server):
    sdist(tmp_path / "www", project(tmp_path / "gpu", files={"k.cu": ""}))
    write(tmp_path, {"r.txt": f"gpu @ http://user:${{TOKEN}}@{server}/gpu-1.0.tar.gz"})
    for arguments, shown in (
        (["--allow-no-gpu-code", "-r", "r.txt"], f"http://user:****@{server}/gpu"),
        ([f"http://made-up@{server}/missing.tar.gz"], f"http://****@{server}/missing"),
    ):
        result = install(tmp_path, *arguments, env={"TOKEN": "made-up"}, check=False)
        assert shown in result.stderr
        assert "made-up" not in result.stdout + result.stderr
    assert "made-up" not in (tmp_path / "site/gpu-1.0.dist-info/direct_url.json").read_text()
