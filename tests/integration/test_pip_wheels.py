"""`hipbuild pip` with wheels that it made earlier, and with builds that fail."""

import http.server
import threading
import zipfile
from functools import partial

import pytest
from projects import hollow_wheel, install, installed, project, sdist
from support import ARCHS, ROCM_MAJOR, write

FOR_ANOTHER = {"targets": [ARCHS[1]]}


def refusal(top, *arguments):
    result = install(top, *arguments, check=False)
    assert (result.returncode, installed(top / "site")) == (1, [])
    return result.stderr


def test_a_wheel_that_is_named_by_its_path(tmp_path):
    assert "cannot get the source" in refusal(tmp_path, hollow_wheel(tmp_path, "foreign"))
    wheel = hollow_wheel(tmp_path, "gpu", record=FOR_ANOTHER)
    assert f"{wheel.name} does not fit: it is for {ARCHS[1]}" in refusal(tmp_path, wheel)
    assert "warning: gpu-1.0" in install(tmp_path, "--allow-mismatch", wheel).stderr
    assert str(wheel) in (tmp_path / "site/gpu-1.0.dist-info/direct_url.json").read_text()


@pytest.mark.core
def test_a_wheel_that_is_found_by_name_and_the_torch_that_comes_with_it(tmp_path):
    index = tmp_path / "index"
    for version in ("2.8.0", "2.9.0"):
        files = {"torch/version.py": f"hip: Optional[str] = '{ROCM_MAJOR}.1.5'"}
        hollow_wheel(index, "torch", version, files=files)
    hollow_wheel(index, "gpu", "1.0+a", more="Requires-Dist: torch\n", record={"torch": "2.8.1"})
    assert "the torch 2.9.0 that pip is about to install" in refusal(tmp_path, "-f", index, "gpu")
    write(tmp_path, {"pins.txt": "torch<2.9"})
    assert install(tmp_path, "-f", index, "-c", "pins.txt", "gpu").stderr.count("hipbuild:") == 0
    assert installed(tmp_path / "site") == ["gpu-1.0+a", "torch-2.8.0"]


@pytest.mark.core
def test_a_dependency_from_an_index_that_serves_metadata_alone(tmp_path):
    wheel = hollow_wheel(tmp_path / "www/gpu", "gpu", record=FOR_ANOTHER)
    about = zipfile.Path(wheel, "gpu-1.0.dist-info/METADATA").read_text()
    link = f'<!DOCTYPE html><a href="{wheel.name}" data-core-metadata="true">gpu</a>'
    write(wheel.parent, {"index.html": link, f"{wheel.name}.metadata": about})
    top = hollow_wheel(tmp_path, "top", more="Requires-Dist: gpu\n", record={})
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{httpd.server_port}"
        env = {"PIP_NO_INDEX": None, "PIP_INDEX_URL": url, "PIP_EXTRA_INDEX_URL": None}
        result = install(tmp_path, "--no-cache-dir", top, env=env, check=False)
        httpd.shutdown()
    assert f"{wheel.name} does not fit" in result.stderr
    assert installed(tmp_path / "site") == []


def test_a_failure_ends_with_its_first_error(tmp_path):
    files = {"probe.cu": "#error harmless", "k.cu": "int a = first;\nint b = second;"}
    source = project(tmp_path / "p", "os.system('nvcc -c probe.cu'); sh('nvcc -c k.cu')", files)
    whole, _, ending = refusal(tmp_path, source).partition(f"{source} does not build")
    assert all(word in whole for word in ("hipbuild: p [0:", "harmless", "second", "Traceback"))
    assert "k.cu:1:9: error: use of undeclared identifier 'first'" in ending.splitlines()[1]
    assert "check --compile" in ending.splitlines()[-1]


@pytest.mark.core
def test_so_does_that_of_a_dependency(tmp_path):
    sdist(tmp_path / "index", project(tmp_path / "needed", "raise OSError('no foo')"))
    top = hollow_wheel(tmp_path, "top", more="Requires-Dist: needed\n", record={})
    assert refusal(tmp_path, "-f", "index", top).endswith(": OSError: no foo\n")
