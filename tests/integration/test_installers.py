"""pip and uv under `hipbuild run`: their caches, and builds with uv."""

import http.server
import shlex
import shutil
import sys
import threading

import pytest
from projects import OFFLINE, hollow_wheel, project, sdist
from support import ARCH, ARCHS, TESTS, hipbuild, run, simulate

PIP, UV = [sys.executable, "-m", "pip"], [sys.executable, "-m", "uv"]
ROUTES = {
    "pip in a script": (PIP, True),
    "uv": (["uv", "pip"], False),
    "uv in a script": (["uv", "pip"], True),
    "uv off PATH in a script": ([*UV, "pip"], True),
}


@pytest.fixture
def env(tmp_path):
    caches = {"PIP_CACHE_DIR": tmp_path / "cache", "UV_CACHE_DIR": tmp_path / "cache"}
    return {**OFFLINE, **caches, "UV_PYTHON": sys.executable}


@pytest.mark.parametrize("route", ROUTES)
def test_no_built_wheel_passes_through_a_cache(tmp_path, env, route):
    program, is_script = ROUTES[route]
    source = project(tmp_path / "p", "out['arch'] = os.environ.get('HIPBUILD_ARCH', 'none')")
    sdist(tmp_path / "index", source)

    def install(arch):
        shutil.rmtree(tmp_path / "site", ignore_errors=True)
        command = [*program, "install", "--cache-dir", "named", "--no-index", "-f", "index"]
        command += ["--target=site", "p"]
        command = ["sh", "-c", shlex.join(command)] if is_script else command
        start = [sys.executable, "-m", "hipbuild", "run", "--"] if arch else []
        run(*start, *command, cwd=tmp_path, env={**env, "HIPBUILD_ARCH": arch})
        return (tmp_path / "site/arch").read_text()

    assert [install(arch) for arch in (ARCHS[0], None, ARCHS[1])] == [ARCHS[0], "none", ARCHS[1]]
    assert any(tmp_path.glob("named/**/p-1.0-*.whl"))


@pytest.mark.parametrize("route", ["pip in a script", "uv", "uv in a script"])
def test_downloads_are_still_cached(tmp_path, env, route):
    program, is_script = ROUTES[route]
    downloads = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path / "www")

        def end_headers(self):
            downloads.append(self.command)
            self.send_header("Cache-Control", "max-age=3600, immutable")
            super().end_headers()

    hollow_wheel(tmp_path / "www", "plain")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/plain-1.0-py3-none-any.whl"
        command = [*program, "install", "--no-index", "--trusted-host=127.0.0.1", url]
        ours = [*command, "--target=ours", *(["--link-mode=symlink"] if "uv" in program else [])]
        ours = ["sh", "-c", shlex.join(ours)] if is_script else ours
        hipbuild("run", "--", *ours, cwd=tmp_path, env=env)
        downloads.clear()
        run(*command, "--target=theirs", cwd=tmp_path, env=env)
        server.shutdown()
    assert downloads == []
    assert (tmp_path / "theirs/plain.py").read_text() == (tmp_path / "ours/plain.py").read_text()


def test_uv_builds_and_installs(tmp_path, env):
    source = shutil.copytree(TESTS / "packages/handwritten", tmp_path / "source")
    options = ["--offline", "--no-build-isolation"]
    hipbuild("run", "--arch", ARCHS[1], "--", *UV, "build", *options, "--wheel", source, env=env)
    assert f": {ARCHS[1]}, 1 kernel" in hipbuild("inspect", *source.glob("dist/*.whl")).stdout
    run(sys.executable, "setup.py", "sdist", cwd=source, env={"CPU_ONLY": "1"})
    (archive,) = source.glob("dist/*.tar.gz")
    command = [*UV, "pip", "install", *options, "--no-deps", "--target", tmp_path / "site", archive]
    assert "no AMD GPU" not in hipbuild("run", "--", *command, env=env).stderr
    code = "import handwritten; print(handwritten.answer)"
    assert simulate(ARCH, sys.executable, "-c", code, cwd=tmp_path / "site") == "42\n"
